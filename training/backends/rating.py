"""The probabilities of given translations, by transformers' forward pass. Both back ends use it."""

from collections.abc import Iterator, Sequence
from functools import cache

import torch

from ..decoding.rated import RatedToken
from ..decoding.settings import DecodeSettings
from ..fitting.examples import IGNORED, Example
from ..models.translator import Translator
from ..results import Pair
from .batching import backing_off, decoding_dtype, example_batches, token_budget
from .generic.loss import padded_inputs
from .modes import inference

_LIKELIEST = 5


def rate(
    translator: Translator, pairs: Sequence[Pair], settings: DecodeSettings
) -> Iterator[tuple[int, list[RatedToken]]]:
    """Yields each pair's index and its translation's tokens, without the end token. One past the limit is left out."""
    sources = translator.encode_sources([source for source, _ in pairs])
    targets = translator.encode_targets([target for _, target in pairs])
    examples = [Example.of(translator, *sides) for sides in zip(sources, targets, strict=True)]
    bf16 = decoding_dtype(settings.decode_precision, translator.device) == torch.bfloat16
    anchor = translator.encode_targets(["a"])[0][:-1]

    @cache
    def text_of(token: int) -> str:
        # A tokenizer drops the space before a text's first word.
        before, after = translator.texts_of([anchor, [*anchor, token]])
        return after[len(before) :]

    def tokens_of(index: int, logits: torch.Tensor, labels: torch.Tensor) -> list[RatedToken]:
        logits, labels = logits[labels != IGNORED][:-1].float(), labels[labels != IGNORED][:-1]
        own = logits.gather(1, labels[:, None])[:, 0] - logits.logsumexp(1)
        tokens, position, translation = [], 0, pairs[index][1]
        for label, value, best in zip(
            labels.tolist(), own.tolist(), logits.topk(_LIKELIEST).indices.tolist(), strict=True
        ):
            text = text_of(label).strip()
            if (start := translation.find(text, position)) < 0:
                start, text = position, ""
            position = start + len(text)
            tokens.append(RatedToken(start, text, value, tuple(map(text_of, best))))
        return tokens

    def run(indices: list[int], budget: int) -> Iterator[tuple[int, list[RatedToken]]]:
        # The pass holds scores for the whole vocabulary at every position.
        for batch in example_batches(fitting, indices, budget // 8):
            inputs, labels = padded_inputs(translator, [fitting[index] for index in batch])
            with inference(translator.model, bf16):
                logits = translator.model(**inputs, use_cache=False).logits
            yield from ((index, tokens_of(kept[index], logits[row], labels[row])) for row, index in enumerate(batch))

    kept = [at for at, one in enumerate(examples) if max(len(one.source), len(one.labels)) <= translator.max_tokens]
    fitting = [examples[index] for index in kept]
    budget = token_budget(settings.decode_batch_tokens, translator.device)
    return ((kept[index], tokens) for index, tokens in backing_off(run, len(fitting), budget))
