"""The devices that this machine can train and decode on."""

import gc
from functools import cache
from typing import Literal

import torch
from torch.backends import python_native

from .errors import ModelError

_OUT_OF_MEMORY = (
    "out of memory",  # MPS, and CUDA outside torch's own allocator
    "Invalid buffer size",  # MPS, for one tensor that is too large
    "_ALLOC_FAILED",  # cuBLAS and cuDNN
    "can't allocate memory",  # the CPU
)


def available_devices(kind: Literal["auto", "cpu", "cuda", "mps"] = "auto") -> list[str]:
    """With `auto`, every CUDA device, or else Apple's GPU, or else the CPU."""
    if kind in ("auto", "cuda") and torch.cuda.is_available():
        return [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if kind in ("auto", "mps") and torch.backends.mps.is_available():
        return ["mps"]
    if kind in ("auto", "cpu"):
        return ["cpu"]
    raise ModelError(
        f"RIFFLE_DEVICE is {kind}, but torch {torch.__version__} finds no such device. "
        "Check the driver and the build of torch, or unset it."
    )


@cache
def prepare_device(device: str) -> None:
    """Choose kernels that suit Riffle's work, and raise ModelError if the device cannot run them."""
    if device.startswith("cuda"):
        # cuDNN's attention makes a new plan for each shape, and almost every batch here has another.
        torch.backends.cuda.enable_cudnn_sdp(False)
        # torch hands some products to Triton, which fails on a machine without a C compiler (pytorch#196977).
        # Every decode's first step has such a product, and so have rotary positions.
        for language in python_native.all_dsls:  # pyright: ignore[reportAttributeAccessIssue]
            getattr(python_native, language).enabled = False
    try:
        _run_kernels(device)
    except Exception as error:  # A driver, a compiler and torch each raise their own kind.
        cause = str(error).strip().partition("\n")[0]
        fix = "Free its memory" if is_out_of_memory(error) else "Install a build of torch that supports it"
        raise ModelError(
            f"torch {torch.__version__} cannot compute on {device} ({cause}). {fix}, or set RIFFLE_DEVICE=cpu."
        ) from error


def _run_kernels(device: str) -> None:
    column = torch.ones(2, 8, 1, device=device)
    square = (column @ column.mT)[None]
    if torch.nn.functional.scaled_dot_product_attention(square, square, square).mean().round().item() != 1:
        raise ArithmeticError("a test of attention gave a wrong result")


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA's allocator raises torch.OutOfMemoryError. The others raise a plain RuntimeError."""
    is_worded_so = isinstance(error, RuntimeError) and any(words in str(error) for words in _OUT_OF_MEMORY)
    return is_worded_so or isinstance(error, torch.OutOfMemoryError | MemoryError)


def release_gpu_memory() -> None:
    """torch keeps what a process has freed, where no other process can use it."""
    on_cuda, on_mps = torch.cuda.is_initialized(), torch.backends.mps.is_available()
    if on_cuda or on_mps:
        gc.collect()
        (torch.cuda if on_cuda else torch.mps).empty_cache()


def halve_threads() -> None:
    """For work beside a training. Threads wait for each other at every step, so those without a core slow them all."""
    torch.set_num_threads(max(1, torch.get_num_threads() // 2))


def supports_bf16(device: str | torch.device) -> bool:
    """Whether the hardware itself computes in bfloat16. torch also emulates it, more slowly than float32."""
    device = torch.device(device)
    if device.type == "cuda":
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "cpu":
        capabilities = torch.cpu.get_capabilities()
        return any(capabilities.get(name, False) for name in ("avx512_bf16", "amx_bf16", "bf16"))
    return False
