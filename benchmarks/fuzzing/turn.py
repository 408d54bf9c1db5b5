"""One parser's turn under atheris, in a process of its own: `python -m benchmarks.fuzzing.turn WORK PARSER SECONDS`."""

import os
import signal
import sys
from collections.abc import Callable
from hashlib import sha1
from pathlib import Path
from time import process_time

import atheris

from benchmarks.recording import record

HANG_SECONDS, LONGEST_INPUT = 5, 2048
SECOND_FILE = b"\n====\n"
SENTENCES = ["Wash your hands.", "Café %s is {open}.", "It is short.", "One. Two.", "Go on", "No"]
Check = Callable[[bytes], None]


def text_check(name: str) -> tuple[Check, list[bytes]]:
    """An input is a source and its translation, with a bar between them."""
    with atheris.instrument_imports(include=["riffle"]):
        from benchmarks.fuzzing.texts import PARSERS, SEEDS

    def check(data: bytes) -> None:
        source, _, translation = data.decode(errors="ignore").partition("|")
        PARSERS[name](source, translation)

    return check, [seed.encode() for seed in SEEDS]


def file_check(suffix: str, work: Path) -> tuple[Check, list[bytes]]:
    with atheris.instrument_imports(include=["riffle"]):
        from benchmarks.fuzzing.files import BUILT_IN, read_and_deliver

        BUILT_IN[suffix].load()
    from tests.support.samples import sample

    def check(data: bytes) -> None:
        content, has_second, target = data.partition(SECOND_FILE)
        read_and_deliver(work / f"en{suffix}", content, target if has_second else None)

    plain = sample(work, suffix, SENTENCES).read_bytes()
    cases = (Path(__file__).parents[2] / "tests/cases").rglob(f"*{suffix}")
    seeds = [plain, *(path.read_bytes() for path in cases)]
    if BUILT_IN[suffix].takes_target_file:
        seeds += [seed + SECOND_FILE + seed.replace(b"\nen:", b"\nru:").replace(b'"en"', b'"ru"') for seed in seeds]
    return check, seeds


def main() -> None:
    work, name, seconds = Path(sys.argv[1]), sys.argv[2], float(sys.argv[3])
    (corpus := work / "corpus" / name.lstrip(".")).mkdir(parents=True, exist_ok=True)
    atheris.enabled_hooks.add("str")
    check, seeds = file_check(name, work) if name.startswith(".") else text_check(name)
    for seed in seeds:
        (corpus / sha1(seed).hexdigest()).write_bytes(seed)
    started, runs = process_time(), 0

    def finish(failure: str | None) -> None:
        spent, kept = round(process_time() - started, 1), len(list(corpus.iterdir()))
        record("fuzzing", {"parser": name, "cpu_seconds": spent, "runs": runs, "corpus": kept, "failure": failure})

    def hang(*_: object) -> None:
        raise TimeoutError(f"over {HANG_SECONDS} s of CPU")

    def run(data: bytes) -> None:
        nonlocal runs
        runs += 1
        # libFuzzer's own limits are on the wall clock, which a busy machine stretches.
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
        try:
            check(data)
        except Exception as error:
            finish(type(error).__name__)
            raise
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if process_time() - started >= seconds:
            finish(None)
            os._exit(0)

    signal.signal(signal.SIGVTALRM, hang)
    flags = [f"-max_len={LONGEST_INPUT}", f"-artifact_prefix={work}/{corpus.name}-", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
