"""How quickly the API's status and the dashboard's pages answer on a large project, while its model trains.

    python -m benchmarks.serving /tmp/importing/txt-1000000 CORPORA/tracks/ui-de

It works on a copy of the workspace that `benchmarks.importing` left, and adds the track's pairs to it.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np

from benchmarks.importing import RIFFLE
from benchmarks.recording import record

PAGES = ["", "/rounds", "/translations", "/team", "/batches", "/model", "/files", "/settings"]


def riffle(*arguments: object) -> str:
    return subprocess.run([*RIFFLE, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def p95(http: httpx.Client, path: str, requests: int) -> int:
    """In milliseconds."""
    seconds = []
    for _ in range(requests):
        seconds.append(http.get(path).raise_for_status().elapsed.total_seconds())
        time.sleep(0.03)
    return round(1000 * np.percentile(seconds, 95))


def is_training(http: httpx.Client) -> bool:
    return http.get("/api/v1/projects/big").json()["activity"].startswith("Training")


def measure(http: httpx.Client) -> dict[str, object]:
    # A short training first, so that the pages have a curve and candidates to show.
    while "batch export" not in http.get("/api/v1/projects/big").json()["activity"]:
        time.sleep(1)
    riffle("project", "set", "big", "epochs=1000", 'spelling={"’": "\'"}')
    riffle("project", "train", "big")
    while not is_training(http):
        time.sleep(1)
    row = {"status_p95_ms": p95(http, "/api/v1/projects/big", 300)}
    pages = {page or "/": p95(http, f"/projects/big{page}", 40) for page in PAGES}
    return row | {"pages_p95_ms": pages, "still_training": is_training(http)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("track", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RIFFLE_HOME"] = str(shutil.copytree(arguments.workspace, Path(folder, "home")))
        riffle("add", "big", arguments.track / "dev.jsonl", "--as", "dev")
        pairs = (arguments.track / "pool.jsonl").read_text("utf-8").splitlines(keepends=True)[:100]
        (labeled := Path(folder, "labeled.jsonl")).write_text("".join(pairs), "utf-8")
        riffle("add", "big", labeled, "--as", "labeled")
        riffle("project", "set", "big", "epochs=1", "learning_rate=1e-3", "shuffles=2")
        riffle("project", "start", "big")
        headers = {"Authorization": f"Bearer {riffle('token', 'create', 'benchmark').strip()}"}
        with subprocess.Popen([*RIFFLE, "serve", "--port", "0", "--no-studio"], stdout=subprocess.PIPE) as server:
            try:
                login = server.stdout.readline().decode().split()[1]
                with httpx.Client(base_url=login.partition("/login")[0], headers=headers, trust_env=False) as http:
                    http.get(login)
                    pool = http.get("/api/v1/projects/big").json()["pool"]["segments"]
                    record("serving", {"pool": pool} | measure(http))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
