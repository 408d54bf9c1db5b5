import json
from pathlib import Path

import pytest

from tests.support.projects import DEV, POOL, TEST, as_flags, write_corpus

QUICK = {"learning_rate": 1e-2, "epochs": 1, "max_new_tokens": 6, "hold_back_junk": False, "dropout_passes": 2}
QUICK |= {"always_promote": True, "check_collapse": False}


@pytest.fixture
def data(riffle, tiny_t5):
    """The arguments that simulate and study share, but for --out."""
    pool, dev, test = (
        write_corpus(Path(f"{n}.jsonl"), part) for n, part in (("pool", POOL), ("dev", DEV), ("test", TEST))
    )
    model = ["--source-lang", "en", "--target-lang", "de", "--model", tiny_t5]
    return [pool, "--dev", dev, "--test", test, *model, *as_flags(QUICK)]


@pytest.fixture
def rows():
    return lambda out="out": [json.loads(line) for line in Path(out, "results.jsonl").read_text().splitlines()]


@pytest.fixture
def jobs(monkeypatch):
    """The jobs that have run. With `stop_at` set, the job of that number is cut short."""
    from riffle.server.jobs import runner

    class Jobs(list):
        stop_at = None

        def named(self, name):
            return [vars(job) for job in self if job.name == name]

    seen, call = Jobs(), runner.call

    def watched(assignment, *callbacks):
        result = call(assignment, *callbacks)
        if len(seen) == seen.stop_at:
            seen.stop_at = None
            raise KeyboardInterrupt
        seen.append(assignment.job)
        return result

    monkeypatch.setattr(runner, "call", watched)
    return seen
