import pytest
import torch

from riffle.training.devices import available_devices


@pytest.mark.parametrize(
    ("gpus", "apple", "expected"), [(0, False, ["cpu"]), (0, True, ["mps"]), (2, False, ["cuda:0", "cuda:1"])]
)
def test_every_gpu_is_used_and_the_cpu_only_without_one(monkeypatch, gpus, apple, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
    assert available_devices() == expected
