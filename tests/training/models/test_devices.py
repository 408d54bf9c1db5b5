import pytest
import torch
from torch.backends import python_native

from riffle.training import devices
from riffle.training.devices import available_devices, is_out_of_memory, prepare_device
from riffle.training.errors import ModelError


@pytest.mark.parametrize(
    ("gpus", "apple", "expected"), [(0, False, ["cpu"]), (0, True, ["mps"]), (2, False, ["cuda:0", "cuda:1"])]
)
def test_every_gpu_is_used_and_the_cpu_only_without_one(monkeypatch, gpus, apple, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
    assert available_devices() == expected
    assert available_devices("cpu") == ["cpu"]


def test_a_kind_of_device_that_is_asked_for_and_missing_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(ModelError, match="RIFFLE_DEVICE is cuda"):
        available_devices("cuda")


def test_cuda_uses_neither_cudnns_attention_nor_kernels_that_need_a_compiler(monkeypatch):
    monkeypatch.setattr(devices, "_run_kernels", lambda device: None)
    torch.backends.cuda.enable_cudnn_sdp(True)
    prepare_device.__wrapped__("cuda:0")
    assert not torch.backends.cuda.cudnn_sdp_enabled()
    assert not python_native.triton.enabled


def test_a_real_shortage_on_the_cpu_is_told_from_other_errors():
    with pytest.raises(RuntimeError) as too_large:
        torch.empty(2**60, dtype=torch.uint8)
    with pytest.raises(RuntimeError) as mismatched:
        torch.ones(2) @ torch.ones(3)
    assert (is_out_of_memory(too_large.value), is_out_of_memory(mismatched.value)) == (True, False)
