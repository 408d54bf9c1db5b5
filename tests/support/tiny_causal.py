"""Tiny random decoder-only models of the real classes, with a byte-level tokenizer."""

import json
from pathlib import Path

import tokenizers
import torch
import transformers

from tests.support.tiny_models import WORDS

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEMPLATE = (
    "{% for message in messages %}<|start|>{{ message.role }}\n{{ message.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
_SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
_LIKE_LLAMA = _SIZES | {"intermediate_size": 64, "num_key_value_heads": 2, "head_dim": 8}
ARCHITECTURES = {
    "llama": _LIKE_LLAMA,
    "gpt2": _SIZES,  # learned positions, Conv1D layers, and no chat template
    "gemma2": _LIKE_LLAMA | {"sliding_window": 24, "query_pre_attn_scalar": 8},  # a short window, and capped scores
    "bloom": _SIZES,  # ALiBi
    "lfm2": _LIKE_LLAMA | {"layer_types": ["conv", "full_attention"]},  # partly recurrent
    "mamba": {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4},
    "openai-gpt": _SIZES,  # no cache
}
_PROMPT_WORDS = "Translate this text from English to German. Reply with the translation only. user\nassistant\nGerman:"


def tiny_causal(kind, folder: Path, lively=False) -> Path:
    """A `lively` one has larger weights, so that its output depends on its input and ends at different lengths."""
    bpe = tokenizers.ByteLevelBPETokenizer()
    specials = ["<|text|>", "<|start|>", "<|end|>"]
    bpe.train_from_iterator([WORDS, _PROMPT_WORDS] * 5, vocab_size=400, special_tokens=specials, show_progress=False)
    tokenizer = transformers.GPT2Tokenizer(
        vocab=bpe.get_vocab(),
        merges=[tuple(pair) for pair in json.loads(bpe.to_str())["model"]["merges"]],
        extra_special_tokens=specials[1:],
        **dict.fromkeys(("bos_token", "eos_token", "unk_token"), specials[0]),
    )
    tokenizer.chat_template = None if kind == "gpt2" else TEMPLATE
    ids = {"bos_token_id": 0, "eos_token_id": 0, "pad_token_id": None, "tie_word_embeddings": not lively}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **ids, **ARCHITECTURES[kind])
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        model = transformers.AutoModelForCausalLM.from_config(config)
        for weight in model.parameters():
            if weight.dim() > 1:
                weight += (0.3 if lively else 0.1) * torch.randn_like(weight)
        if lively:
            model.get_output_embeddings().weight[[0, 2]] *= 2.5
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
