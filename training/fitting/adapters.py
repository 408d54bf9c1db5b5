"""When a run trains LoRA adapters (Hu et al. 2021) in place of all weights, and at what rate."""

from typing import Any

from torch import nn
from transformers.pytorch_utils import Conv1D

from ..models.embedding_rows import embedding_modules
from ..models.translator import Translator
from ..settings import TrainSettings

ADAPTER_RATE = 5e-4
"""Adapters start from zero, and need about ten times the rate that suits the weights of most families."""
_READ_DIRECTLY = tuple(f"{block}.{layer}" for block in ("mixer", "mamba") for layer in ("out_proj", "dt_proj"))


def adapter_rank(translator: Translator, settings: TrainSettings) -> int:
    """0 means that all weights are trained."""
    weights, has_cuda = translator.model.num_parameters(), translator.device.type == "cuda"
    return settings.adapter_rank(weights, translator.family.is_causal, has_cuda)


def usual_rate(translator: Translator, settings: TrainSettings) -> float:
    """Where the search for a learning rate starts."""
    rate = translator.family.learning_rate
    return max(rate, ADAPTER_RATE) if adapter_rank(translator, settings) else rate


def linear_layers(module: nn.Module) -> dict[str, Any]:
    """GPT-2 and its relatives call theirs Conv1D."""
    return {name: each for name, each in module.named_modules() if isinstance(each, nn.Linear | Conv1D)}


def add_adapters(model: Any, rank: int) -> Any:
    import peft  # Slow to import, and only this needs it.

    tables = {module.weight for module in embedding_modules(model)}
    layers = {name: layer for name, layer in linear_layers(model).items() if layer.weight not in tables}
    # Mamba's kernels read the weights of these two directly, so peft refuses them or they would learn nothing.
    names = [name for name in layers if not name.endswith(_READ_DIRECTLY)]
    is_transposed = any(isinstance(layer, Conv1D) for layer in layers.values())
    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=names, fan_in_fan_out=is_transposed)
    return peft.get_peft_model(model, config)


def has_adapters(model: Any) -> bool:
    return any(hasattr(module, "lora_A") for module in model.modules())
