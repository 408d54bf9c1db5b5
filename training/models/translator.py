"""A loaded model with its tokenizer, set up for one direction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import langcodes
import torch
import transformers

from .spec import ModelSpec, write_spec


@dataclass(frozen=True)
class Family:
    name: str
    learning_rate: float


class Translator:
    def __init__(self, model: Any, tokenizer: Any, spec: ModelSpec) -> None:
        self.model, self.tokenizer, self.spec = model, tokenizer, spec
        self.family = Family("t5", 5e-4)
        self.max_tokens = 512
        self.eos_id: int = tokenizer.eos_token_id
        self.pad_id: int = tokenizer.pad_token_id
        self.decoder_prefix: tuple[int, ...] = (model.config.decoder_start_token_id,)
        source, target = (langcodes.get(tag).language_name() for tag in (spec.source_lang, spec.target_lang))
        self.source_prefix = f"translate {source} to {target}: "

    @property
    def device(self) -> torch.device:
        return self.model.device

    def encode_sources(self, texts: Sequence[str]) -> list[list[int]]:
        return self.encode_targets([self.source_prefix + text for text in texts])

    def encode_targets(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(texts), verbose=False)["input_ids"] if texts else []

    def texts_of(self, rows: Sequence[Sequence[int]]) -> list[str]:
        return [self.tokenizer.decode(r, skip_special_tokens=True, clean_up_tokenization_spaces=False) for r in rows]

    def add_missing_characters(self, texts: Iterable[str]) -> list[str]:
        return []

    def save(self, folder: Path) -> None:
        partial = folder.with_name(folder.name + ".partial")
        self.model.save_pretrained(partial)
        self.tokenizer.save_pretrained(partial)
        write_spec(self.spec, partial)
        partial.rename(folder)


def load(spec: ModelSpec, device: str = "cpu") -> Translator:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(spec.location, dtype=torch.float32)
    return Translator(model.to(device).eval(), transformers.AutoTokenizer.from_pretrained(spec.location), spec)
