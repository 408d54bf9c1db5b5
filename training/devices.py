"""The devices that this machine can train and decode on."""

import torch

from .errors import ModelError


def available_devices() -> list[str]:
    """Every CUDA device, or else Apple's GPU, or else the CPU."""
    if torch.cuda.is_available():
        return [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    return ["mps" if torch.backends.mps.is_available() else "cpu"]


def choose_devices(wanted: str = "auto") -> list[str]:
    """The devices that a setting names: auto, cpu, mps, cuda (all of them), or a list such as cuda:0,cuda:2."""
    available = available_devices()
    chosen: list[str] = []
    for name in wanted.lower().replace(",", " ").split() or ["auto"]:
        found = ["cpu"] if name == "cpu" else [each for each in available if name in ("auto", each, each.split(":")[0])]
        if not found:
            choices = ", ".join(dict.fromkeys(["auto", "cpu", *available]))
            hint = " This build of torch has no CUDA." if name.startswith("cuda") and not torch.version.cuda else ""
            raise ModelError(f"There is no device {name} on this machine. Use one of: {choices}.{hint}")
        chosen += found
    return list(dict.fromkeys(chosen))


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
