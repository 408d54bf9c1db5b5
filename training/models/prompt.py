"""The text that a decoder-only model reads around a source. Importing this does not import torch."""

from dataclasses import dataclass
from typing import Any

from .languages import full_name_of

_SOURCE, _REPLY = "RIFFLE-SOURCE", "RIFFLE-REPLY"


@dataclass(frozen=True)
class Prompt:
    """It is saved with a checkpoint, as some chat templates print today's date and the model has learned one text."""

    before: str
    after: str
    reply_end: str | None = None
    """What a chat template puts after a reply. It is None for a model that only continues a text."""

    @property
    def is_chat(self) -> bool:
        return self.reply_end is not None


def prompt_for(tokenizer: Any, source_lang: str, target_lang: str) -> Prompt:
    """A user's turn in the model's chat template, or two labelled lines for a model that has none."""
    source, target = full_name_of(source_lang), full_name_of(target_lang)
    if tokenizer.chat_template:
        # Some templates refuse a system message, so the instruction is in the user's turn.
        instruction = f"Translate this text from {source} to {target}. Reply with the translation only."
        request = [{"role": "user", "content": f"{instruction}\n\n{_SOURCE}"}]
        options = {"tokenize": False, "enable_thinking": False}
        asked = tokenizer.apply_chat_template(request, add_generation_prompt=True, **options)
        answered = tokenizer.apply_chat_template([*request, {"role": "assistant", "content": _REPLY}], **options)
        before, _, after = asked.partition(_SOURCE)
        if after.strip():
            return Prompt(before, after, answered.partition(_REPLY)[2])
    starts_texts = tokenizer("a")["input_ids"][0] == tokenizer.bos_token_id
    start = tokenizer.bos_token if starts_texts else ""
    return Prompt(f"{start}Translate from {source} to {target}.\n{source}: ", f"\n{target}:")
