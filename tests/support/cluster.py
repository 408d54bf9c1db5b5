"""A real Ray cluster of two nodes on loopback, which can see none of the tests' files."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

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
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "RAY_memory_monitor_refresh_ms": "0",
}


# Ray's own helper for several nodes on one machine. Each starts in its folder, with a GPU that is only a label.
NODES = """
import json, os, sys
from ray.cluster_utils import Cluster

cluster, raylets = Cluster(), []
for folder in sys.argv[1:]:
    os.chdir(folder)
    os.environ.update(TMPDIR=folder, NODE_LOG=f"{folder}/loads.log")
    head = {} if raylets else {"include_dashboard": False}
    node = cluster.add_node(num_cpus=1, num_gpus=1, object_store_memory=10**8, node_ip_address="127.0.0.1", **head)
    raylets.append(node.all_processes["raylet"][0].process.pid)
print(json.dumps([cluster.address, raylets]), flush=True)
sys.stdin.read()
"""


def family(pid):
    with suppress(psutil.NoSuchProcess):
        return [top := psutil.Process(pid), *top.children(recursive=True)]
    return []


def kill_family(pid):
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Node(NamedTuple):
    folder: Path
    pid: int

    def loads(self):
        """The process id and the GPU of each time that a model was read."""
        log = self.folder / "loads.log"
        return [line.split() for line in log.read_text().splitlines()] if log.exists() else []


class Nodes(NamedTuple):
    address: str
    nodes: list
    pid: int


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        for name, value in SETTINGS.items():
            patch.setenv(name, value)
        Path(home, "sitecustomize.py").write_text(FENCE)
        # Without this file, Ray asks the clouds' metadata addresses where it runs, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        folders = [Path(tempfile.mkdtemp(dir=home)) for _ in range(2)]
        own = {
            "HOME": home,
            "PYTHONPATH": home,
            "RAY_TMPDIR": home,
            "FENCED_FOLDER": str(tmp_path_factory.getbasetemp()),
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", NODES, *folders], env=os.environ | own, **pipes) as process:
            try:
                address, raylets = json.loads(process.stdout.readline())
                yield Nodes(address, list(map(Node, folders, raylets)), process.pid)
            finally:
                kill_family(process.pid)
