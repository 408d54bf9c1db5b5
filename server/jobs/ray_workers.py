"""Workers on a Ray cluster. The model travels through Ray's object store, so the machines need share no folder."""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import ray
import torch
from numpy.typing import NDArray
from ray.exceptions import RayError, RayTaskError

from ...training.models.spec import ModelSpec
from ...training.models.translator import Translator, load
from ...training.progress import Progress
from ...training.workers import Result
from ..environment import Cluster
from ..errors import USER_ERRORS, JobFailed
from .ray_progress import REPORT_SECONDS, own_relay, reporting

RETRIES = 5  # of a task whose worker or machine has died
CONNECT_SECONDS = 10


class RayWorkers:
    def __init__(self, cluster: Cluster, progress: Progress, translator: Translator) -> None:
        progress("sending the model to the cluster", 0, 0)
        needs, self.size = capacity(cluster)
        self._task: Any = ray.remote(num_cpus=needs["CPU"], num_gpus=needs["GPU"], max_retries=RETRIES)(_work_on_copy)
        self._progress = progress
        self._spec, self._device = translator.spec, "cuda" if needs["GPU"] else "cpu"
        with TemporaryDirectory() as folder:
            translator.save(saved := Path(folder, "model"))
            self._files = ray.put({path.name: np.fromfile(path, np.uint8) for path in saved.iterdir()})

    def each(self, works: Sequence[Callable[..., Result]]) -> Iterator[Result]:
        (relay := own_relay()).reset.remote()
        shared = self._files, self._spec, self._device
        # Only so far ahead, or the results of a large pool would fill the object store.
        tasks = (self._task.remote(*shared, work, relay, number) for number, work in enumerate(works))
        running = deque(islice(tasks, 2 * self.size))
        try:
            while running:
                while not ray.wait([running[0]], timeout=REPORT_SECONDS)[0]:
                    if news := ray.get(relay.read.remote()):
                        self._progress(*news)
                result: Any = ray.get(running.popleft())
                running.extend(islice(tasks, 1))
                yield result
        except RayTaskError as error:
            raise (error.cause if isinstance(error.cause, USER_ERRORS) else error) from None
        except RayError as error:
            raise JobFailed(f"The Ray cluster lost a task ({type(error).__name__}). Check `ray status`.") from error
        finally:
            for task in running:
                ray.cancel(task)


def capacity(cluster: Cluster) -> tuple[dict[str, float], int]:
    """What a task needs, and how many such tasks the cluster can run at once."""
    _connect(cluster.address)
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    gpus = float(any(node.get("GPU") for node in nodes)) if cluster.gpus is None else cluster.gpus
    needs = {"CPU": cluster.cpus, "GPU": gpus}
    size = sum(int(min(node.get(name, 0) / need for name, need in needs.items() if need)) for node in nodes)
    if not size:
        raise JobFailed(
            f"No machine of the Ray cluster has {cluster.cpus:g} cores and {gpus:g} GPUs. "
            "Add one, or lower RIFFLE_RAY_CPUS or RIFFLE_RAY_GPUS."
        )
    return needs, size


def _connect(address: str) -> None:
    if ray.is_initialized():
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        if (head := urlsplit(f"//{address}")).port:
            # Ray itself would try a silent address for many minutes.
            socket.create_connection((head.hostname, head.port), CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError) as error:
        raise JobFailed(
            f"The Ray cluster at {address} cannot be used: {error}. Check the address, which is HOST:PORT, and that "
            "this machine has joined the cluster with `ray start`."
        ) from None


def _work_on_copy(
    files: dict[str, NDArray[np.uint8]],
    spec: ModelSpec,
    device: str,
    work: Callable[..., Result],
    relay: Any,
    number: int,
) -> Result:
    with reporting(relay, number) as progress, TemporaryDirectory() as folder:
        for name, content in files.items():
            content.tofile(Path(folder, name))
        translator = load(replace(spec, location=folder), device if torch.cuda.is_available() else "cpu")
        return work(translator, progress=progress)
