"""The devices that this machine can train and decode on."""

import torch


def available_devices() -> list[str]:
    """Every CUDA device, or else Apple's GPU, or else the CPU."""
    if torch.cuda.is_available():
        return [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    return ["mps" if torch.backends.mps.is_available() else "cpu"]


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
