"""The probabilities of given translations, token by token."""

from collections.abc import Iterator, Sequence
from functools import cache

from torch import Tensor
from torch.nn import functional

from ..decoding.rated import RatedToken
from ..fitting.examples import Example
from ..models.translator import Translator
from ..results import Pair
from .tokens import GreedyDecoder

_LIKELIEST, _GROUP = 5, 128


def rate(
    translator: Translator, decoder: GreedyDecoder, pairs: Sequence[Pair]
) -> Iterator[tuple[int, list[RatedToken]]]:
    """Yields each pair's index and its translation's tokens, without the end token. One past the limit is left out."""
    sources = translator.encode_sources([source for source, _ in pairs])
    targets = translator.encode_targets([target for _, target in pairs])
    examples = [Example.of(translator, *sides) for sides in zip(sources, targets, strict=True)]
    kept = [at for at, one in enumerate(examples) if max(len(one.source), len(one.labels)) <= translator.max_tokens]
    anchor = translator.encode_targets(["a"])[0][:-1]

    @cache
    def text_of(token: int) -> str:
        # A tokenizer drops the space before a text's first word.
        before, after = translator.texts_of([anchor, [*anchor, token]])
        return after[len(before) :]

    for at, logits in decoder.logits([examples[index] for index in kept]):
        translation, labels = pairs[kept[at]][1], targets[kept[at]][:-1]
        logits = logits[len(translator.decoder_prefix) - 1 : -1]
        own = logits[range(len(labels)), labels] - logits.logsumexp(1)
        tokens, position = [], 0
        for label, value, likeliest in zip(labels, own.tolist(), _likeliest(logits).tolist(), strict=True):
            text = text_of(label).strip()
            if (start := translation.find(text, position)) < 0:
                start, text = position, ""
            position = start + len(text)
            tokens.append(RatedToken(start, text, value, tuple(map(text_of, likeliest))))
        yield kept[at], tokens


def _likeliest(logits: Tensor) -> Tensor:
    """They lie in the groups with the highest peaks. `amax` is vectorised, and `topk` is not."""
    groups = functional.pad(logits, (0, -logits.shape[1] % _GROUP), value=-1e30).unflatten(1, (-1, _GROUP))
    best = groups.amax(2).topk(min(_LIKELIEST, groups.shape[1])).indices
    members = groups.take_along_dim(best[..., None], 1).flatten(1).topk(_LIKELIEST).indices
    return best.gather(1, members // _GROUP) * _GROUP + members % _GROUP
