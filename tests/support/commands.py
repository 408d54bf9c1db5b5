"""The `riffle` command: in this process for speed, or as a server of its own."""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import httpx
import psutil
import pytest

from riffle.server.cli import main

WAIT_SECONDS = 300


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def riffle(tmp_path, monkeypatch, capsys):
    """riffle(*arguments) runs in tmp_path, on the workspace `home`, and must exit with `status`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RIFFLE_HOME", str(tmp_path / "home"))
    for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY", "RIFFLE_URL", "RIFFLE_NOTIFY_URL"):
        monkeypatch.delenv(name, raising=False)

    # `riffle serve` points the log at this test's stderr.
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["riffle", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        outcome = Outcome(ended.value.code or 0, *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run


def has_ended(process):
    """An orphan stays a zombie where nothing reaps it, as in some containers."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(probe, pause=0.2):
    """The probe's first true value."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return found


class Served:
    """`riffle serve` on a free loopback port, and its API for the project shop."""

    def __init__(self, token, *flags, module="riffle.server", stderr=None, **environment):
        command = [sys.executable, "-m", module, "serve", "--port", "0", *flags]
        environment = os.environ | {"RIFFLE_POLL_SECONDS": "1"} | environment
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True)
        self.login_url = self.process.stdout.readline().split()[1]
        self.url = self.login_url.partition("/login")[0]
        self.http = httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False)

    def get(self, path=""):
        return self.http.get(f"{self.url}/api/v1/projects/shop{path}").raise_for_status().json()

    def await_round(self, number):
        """Until its batch is published, and then its status."""
        return eventually(lambda: (now := self.get())["round"] == number and now["step"] == "translating" and now)

    def children(self):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.process.pid).children(recursive=True)
        return []

    def stop(self):
        self.process.terminate()
        self.process.wait(60)
        self.process.stdout.close()


@pytest.fixture
def serve_riffle(riffle):
    token, servers = riffle("token", "create", "tests").out.strip(), []

    def start(*flags, **environment):
        servers.append(Served(token, *flags, **environment))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
