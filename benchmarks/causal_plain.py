"""LoRA fine-tuning of a chat model in plain transformers and peft. Nothing here imports Riffle."""

import random
from collections.abc import Sequence
from typing import Any

import peft
import torch
import transformers

BATCH, DECODED_AT_ONCE = 8, 40


def plain_outputs(
    location: str,
    language: str,
    pairs: Sequence[tuple[str, str]],
    sources: Sequence[str],
    rate: float,
    epochs: int,
    seed: int,
) -> list[str]:
    """Train on the pairs, and translate the sources greedily."""
    torch.manual_seed(seed)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(location, padding_side="left")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model: Any = transformers.AutoModelForCausalLM.from_pretrained(location, dtype=torch.float32)
    model = peft.get_peft_model(model, peft.LoraConfig(r=16, lora_alpha=32, target_modules="all-linear"))
    model.to("cuda" if torch.cuda.is_available() else "cpu")

    def prompt(source: str) -> list[int]:
        request = f"Translate this text from English to {language}. Reply with the translation only.\n\n{source}"
        messages = [{"role": "user", "content": request}]
        return tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]

    examples = []
    for source, target in pairs:
        asked, reply = prompt(source), tokenizer(target + tokenizer.eos_token, add_special_tokens=False).input_ids
        examples.append({"input_ids": asked + reply, "labels": [-100] * len(asked) + reply})
    fine_tune(model, examples, rate, epochs, seed)
    model = model.merge_and_unload().eval()

    order, outputs = sorted(set(sources), key=lambda source: (len(prompt(source)), source)), {}
    for start in range(0, len(order), DECODED_AT_ONCE):
        batch = order[start : start + DECODED_AT_ONCE]
        inputs = tokenizer.pad({"input_ids": list(map(prompt, batch))}, return_tensors="pt").to(model.device)
        width = inputs.input_ids.shape[1]
        cap = 3 * (width - len(prompt(""))) + 24  # Riffle's default
        written = model.generate(**inputs, do_sample=False, max_new_tokens=cap)[:, width:]
        outputs.update(zip(batch, tokenizer.batch_decode(written, skip_special_tokens=True), strict=True))
    return [outputs[source].strip() for source in sources]


def fine_tune(model: Any, examples: list[dict[str, list[int]]], rate: float, epochs: int, seed: int) -> None:
    """The defaults of transformers' Trainer: AdamW, a rate that falls to zero, clipping at 1. No batch is padded."""
    chance, collate = random.Random(seed), transformers.DataCollatorWithFlattening()
    orders = [chance.sample(examples, len(examples)) for _ in range(epochs)]
    batches = [order[start : start + BATCH] for order in orders for start in range(0, len(order), BATCH)]
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=rate, weight_decay=0.0, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, 0, len(batches))
    model.train()
    for batch in batches:
        inputs = {name: values.to(model.device) for name, values in collate(batch).items()}
        model(**inputs, use_cache=False).loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
