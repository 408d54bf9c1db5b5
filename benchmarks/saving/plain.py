"""Fine-tuning and scoring in plain transformers. Nothing here imports Riffle."""

import json
import random
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from sacrebleu import CHRF
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, get_linear_schedule_with_warmup

MODEL = "google-t5/t5-small"
LANGUAGES = {"de": "German", "fr": "French", "af": "Afrikaans"}
BATCH = 8

Pair = tuple[str, str]


def read_part(track: Path, part: str) -> list[Pair]:
    with (track / f"{part}.jsonl").open(encoding="utf-8") as lines:
        return [(row["source"], row["target"]) for row in map(json.loads, lines)]


def language_of(track: Path) -> str:
    """A track's folder is named like ui-de."""
    return track.name.rsplit("-", 1)[1]


def corpus_chrf(outputs: Sequence[str], pairs: Sequence[Pair]) -> float:
    return CHRF(word_order=2).corpus_score(outputs, [[target for _, target in pairs]]).score


def first_words(pairs: Sequence[Pair], words: int) -> list[Pair]:
    """The longest run of pairs, from the first, whose sources have at most this many words."""
    totals = accumulate(len(source.split()) for source, _ in pairs)
    return list(pairs[: sum(total <= words for total in totals)])


class PlainModel:
    def __init__(self, location: str, language: str) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        capabilities = torch.cpu.get_capabilities()
        self.bf16 = self.device == "cuda" or any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
        self.tokenizer: Any = AutoTokenizer.from_pretrained(location)
        self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(location).to(self.device)
        self.prefix = f"translate English to {LANGUAGES[language]}: "

    def fine_tune(self, pairs: Sequence[Pair], rate: float, epochs: int, seed: int) -> None:
        """The defaults of transformers' Trainer: AdamW, a rate that falls to zero, clipping at 1."""
        torch.manual_seed(seed)
        chance = random.Random(seed)
        orders = [chance.sample(pairs, len(pairs)) for _ in range(epochs)]
        batches = [order[start : start + BATCH] for order in orders for start in range(0, len(order), BATCH)]
        optimizer = torch.optim.AdamW(self.model.parameters(), lr=rate, weight_decay=0.0, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, 0, len(batches))
        self.model.train()
        for batch in batches:
            with torch.autocast(self.device, torch.bfloat16, enabled=self.bf16):
                loss = self.loss(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self.model.eval()

    def loss(self, batch: Sequence[Pair]) -> torch.Tensor:
        """A padded batch's loss, without the work on padding: T5's positions are relative, so one row can hold all."""
        inputs = self._encode([source for source, _ in batch], text_target=[target for _, target in batch])
        in_source, in_target = inputs["attention_mask"].bool(), inputs["labels"] != self.tokenizer.pad_token_id
        source_of, target_of = in_source.nonzero()[:, 0], in_target.nonzero()[:, 0]

        def mask(allowed: torch.Tensor) -> torch.Tensor:
            return torch.where(allowed, 0.0, -torch.inf)[None, None]

        encoded = self.model.encoder(inputs["input_ids"][in_source][None], mask(source_of[:, None] == source_of))
        return self.model(
            encoder_outputs=encoded,
            attention_mask=mask(target_of[:, None] == source_of),
            decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(inputs["labels"])[in_target][None],
            decoder_attention_mask=mask((target_of[:, None] == target_of).tril()),
            labels=inputs["labels"][in_target][None],
            use_cache=False,
        ).loss

    def translate(self, sources: Sequence[str]) -> list[str]:
        """Greedy translations, in the order of the sources."""
        ordered, outputs = sorted(sources, key=len), []
        for start in range(0, len(ordered), 32):
            inputs = self._encode(ordered[start : start + 32])
            longest = 3 * inputs["input_ids"].shape[1]
            tokens = self.model.generate(**inputs, num_beams=1, do_sample=False, max_new_tokens=longest)
            outputs += self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        by_source = dict(zip(ordered, outputs, strict=True))
        return [by_source[source] for source in sources]

    def chrf(self, pairs: Sequence[Pair]) -> float:
        return corpus_chrf(self.translate([source for source, _ in pairs]), pairs)

    def _encode(self, sources: list[str], **targets: list[str]) -> Any:
        texts = [self.prefix + source for source in sources]
        return self.tokenizer(texts, **targets, padding=True, return_tensors="pt").to(self.device)
