import pytest
import torch

from riffle.training.devices import choose_devices
from riffle.training.errors import ModelError


def pretend(monkeypatch, gpus=0, apple=False):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)


@pytest.mark.parametrize(
    ("machine", "wanted", "expected"),
    [
        ({}, "auto", ["cpu"]),
        ({"apple": True}, "auto", ["mps"]),
        ({"apple": True}, "cpu", ["cpu"]),
        ({"gpus": 2}, "auto", ["cuda:0", "cuda:1"]),
        ({"gpus": 2}, "CUDA", ["cuda:0", "cuda:1"]),
        ({"gpus": 3}, "cuda:2, cuda:0,cuda:2", ["cuda:2", "cuda:0"]),
    ],
)
def test_choice(monkeypatch, machine, wanted, expected):
    pretend(monkeypatch, **machine)
    assert choose_devices(wanted) == expected


@pytest.mark.parametrize("wanted", ["cuda:1", "mps", "gpu"])
def test_a_device_that_is_absent_is_refused_with_the_choices(monkeypatch, wanted):
    pretend(monkeypatch, gpus=1)
    with pytest.raises(ModelError, match=f"no device {wanted} .* auto, cpu, cuda:0"):
        choose_devices(wanted)
