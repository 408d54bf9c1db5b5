"""A real Ray cluster of two nodes on loopback, which can see none of the tests' files."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.commands import eventually

# Runs in every Python process of a node.
FENCE = """
import os, sys

def fence(event, arguments):
    if event == "open" and str(arguments[0]).startswith(os.environ["FENCED_FOLDER"]):
        raise PermissionError(f"a node shares no folder with the server: {arguments[0]}")
    if event == "open" and str(arguments[0]).endswith("/config.json"):
        with open(os.environ["NODE_LOG"], "a") as log:
            print(os.getpid(), os.environ.get("CUDA_VISIBLE_DEVICES"), file=log)
    if event in ("socket.connect", "socket.getaddrinfo"):
        place = arguments[1] if event == "socket.connect" else arguments
        if isinstance(place, tuple) and place[0] not in ("127.0.0.1", "::1", "localhost", None):
            raise PermissionError(f"the tests stay on loopback: {place[0]}")

sys.addaudithook(fence)
"""
# With the first, Ray keeps to loopback on any system.
SETTINGS = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_memory_monitor_refresh_ms": "0",
}


class Node:
    def __init__(self, folder, fenced, *arguments):
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(FENCE)
        # Without this file, Ray asks the clouds' metadata addresses where it runs, even with usage statistics off.
        (folder / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        self.log = folder / "loads.log"
        own = dict.fromkeys(("HOME", "TMPDIR", "PYTHONPATH"), str(folder))
        environment = os.environ | SETTINGS | own | {"FENCED_FOLDER": str(fenced), "NODE_LOG": str(self.log)}
        # The GPU is only a label here, which shows that tasks ask for one.
        size = ["--num-cpus=1", "--num-gpus=1", f"--object-store-memory={10**8}", "--node-ip-address=127.0.0.1"]
        command = [
            Path(sys.executable).with_name("ray"),
            "start",
            "--block",
            "--disable-usage-stats",
            *size,
            *arguments,
        ]
        with (output := folder / "output.log").open("w") as file:
            self.process = subprocess.Popen(
                command, env=environment | {"PYTHONUNBUFFERED": "1"}, cwd=folder, stdout=file, stderr=file
            )
        eventually(lambda: "--block" in output.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, output.read_text()

    def loads(self):
        """The process id and the GPU of each time that a model was read."""
        return [line.split() for line in self.log.read_text().splitlines()] if self.log.exists() else []

    def processes(self):
        with suppress(psutil.NoSuchProcess):
            return [top := psutil.Process(self.process.pid), *top.children(recursive=True)]
        return []

    def kill(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address, and the two nodes."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with ExitStack() as stack:
        patch, address = stack.enter_context(pytest.MonkeyPatch.context()), f"127.0.0.1:{port}"
        for name, value in SETTINGS.items():
            patch.setenv(name, value)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        fenced = tmp_path_factory.getbasetemp()
        head = Node(
            folder / "a", fenced, "--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={folder}/r"
        )
        stack.callback(head.kill)
        other = Node(folder / "b", fenced, f"--address={address}")
        stack.callback(other.kill)
        yield address, [head, other]
