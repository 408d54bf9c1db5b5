"""What this machine has, and what a model takes of it. Nothing here imports torch."""

import os
import platform
import subprocess
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import psutil

from ...training.models.weight_files import ModelSize
from ...training.settings import TrainSettings

PROCESS_BYTES = 700 * 10**6
BYTES_FOR_A_WEIGHT, BYTES_FOR_A_FROZEN_WEIGHT = 24, 10
"""The peak of a round that trains all weights, and of one that trains adapters."""

_CGROUP = Path("/sys/fs/cgroup")
_SIDE, _PRODUCTS = 64, 1000
"""Matrices of this size are multiplied on one thread."""


def memory_bytes() -> int:
    """That of the GPU, if CUDA has one. A container's limit counts."""
    if has_cuda():
        return _cuda_bytes()
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(total, int((_CGROUP / "memory.max").read_text()))
    return total


def cores() -> int:
    count = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    with suppress(AttributeError):  # macOS has no affinity.
        count = min(count, len(os.sched_getaffinity(0)))
    with suppress(OSError, ValueError):
        quota, period = map(int, (_CGROUP / "cpu.max").read_text().split())
        count = min(count, max(1, quota // period))
    return count


def has_cuda() -> bool:
    return os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1") and _cuda_bytes() > 0


def has_gpu() -> bool:
    return has_cuda() or (platform.system(), platform.machine()) == ("Darwin", "arm64")


@cache
def core_speed() -> float:
    """Operations a second in a matrix product. It goes by CPU time, so other work on the machine does not count."""
    matrix, times = np.ones((_SIDE, _SIDE), np.float32), []
    for _ in range(5):
        started = time.thread_time()
        for _ in range(_PRODUCTS):
            np.dot(matrix, matrix)
        times.append(time.thread_time() - started)
    return 2 * _SIDE**3 * _PRODUCTS / max(min(times), 1e-4)


def training_bytes(size: ModelSize, is_causal: bool, settings: TrainSettings) -> int:
    has_adapters = settings.adapter_rank(size.weights, is_causal, has_cuda())
    return PROCESS_BYTES + size.weights * (BYTES_FOR_A_FROZEN_WEIGHT if has_adapters else BYTES_FOR_A_WEIGHT)


@cache
def _cuda_bytes() -> int:
    query = ["nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    try:
        return 2**20 * int(subprocess.run(query, capture_output=True, timeout=10, check=True).stdout.split()[0])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        return 0
