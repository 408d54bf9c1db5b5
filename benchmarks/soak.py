"""Whether a server's memory, open files and disk stay flat over many rounds, with a tiny model and Label Studio.

python -m benchmarks.soak --rounds 100
"""

import argparse
import tempfile
from pathlib import Path

import psutil

from benchmarks.recording import record
from riffle.integration.studio.local import LocalStudio
from riffle.server.actions import projects
from tests.support.commands import Served, eventually
from tests.support.kills import sentences
from tests.support.projects import Office
from tests.support.studio import Api
from tests.support.tiny_models import tiny_model
from tests.support.witness import Witness

SETTINGS = {"strategy": "token-entropy", "round_sentences": 4, "shuffles": 2, "reserve_share": 0.5}


def usage(server: Served, home: Path) -> dict[str, float]:
    web, row = psutil.Process(server.process.pid), {}
    for name, processes in (("server", [web]), ("worker", server.children())):
        row[f"{name}_mb"] = round(sum(process.memory_info().rss for process in processes) / 1e6)
        row[f"{name}_open_files"] = sum(process.num_fds() for process in processes)
    for name in ("checkpoints", "signals", "riffle.db"):
        files = (path for path in (home / name, *(home / name).rglob("*")) if path.is_file())
        row[f"{name}_mb"] = round(sum(path.stat().st_size for path in files) / 1e6, 2)
    return row | {"server_threads": web.num_threads()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=100)
    last = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name, LocalStudio(Path(name, "studio")) as studio:
        pool = sentences(10 * last)
        shop = Office(Path(name), tiny_model("t5", Path(name, "model")), SETTINGS).stock(pool)
        projects.start(shop.db, shop.project)
        own = {"LABEL_STUDIO_URL": studio.url, "LABEL_STUDIO_API_KEY": studio.api_key}
        server, witness = (
            Served("unused", RIFFLE_HOME=str(shop.workspace.home), **own),
            Witness(shop.workspace, Api(studio)),
        )
        try:
            for number in range(1, last + 2):
                eventually(lambda number=number: shop.status.round == number and "translators" in shop.project.reason)
                if number > 1 and (number - 1) % 10 == 0:
                    record("soak", {"rounds": number - 1} | usage(server, shop.workspace.home))
                if number <= last:
                    witness.translate()
            witness.check_at_rest()
        finally:
            server.stop()


if __name__ == "__main__":
    main()
