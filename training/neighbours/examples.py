"""Turns the examples of each text into a store, and has the model read only those that the cache lacks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from ..codes.learning import masked_pairs
from ..codes.protected import protected_codes
from ..decoding.hints import Hints
from ..decoding.settings import DecodeSettings
from ..fitting.examples import Example, encode
from ..models.translator import Translator
from ..results import Pair
from .cache import Entries, KeyCache
from .store import Neighbours, Store

ReadKeys = Callable[[Sequence[Example]], Iterator[tuple[int, NDArray[np.float32]]]]
Shown = tuple[Pair, bool]
"""A pair, and whether it is shown with its codes in place of stand-ins."""

_FORMAT = 1
"""Raise this when a change to the keys makes cached ones stale."""


@dataclass
class Examples:
    translator: Translator
    settings: DecodeSettings
    read_keys: ReadKeys
    cache: KeyCache | None
    _last: dict[Shown, Entries] = field(default_factory=dict)
    """Those of the last call, which a second try at a text needs again."""

    def neighbours(self, texts: Sequence[str], hints: Sequence[Hints]) -> list[Neighbours | None]:
        """One for each text. Its examples are shown as it is: with codes if it has any, else with stand-ins."""
        wanted = [self._shown(text, own) for text, own in zip(texts, hints, strict=True)]
        if not any(wanted):
            return [None] * len(texts)
        entries = self._last = self.entries(each for shown in wanted for each in shown)
        usable = {shown: [entries[each] for each in shown if len(entries[each].tokens)] for shown in wanted}
        stores = {shown: Store(own) for shown, own in usable.items() if own}
        return [
            Neighbours(stores[shown], own.strength) if own.strength and shown in stores else None
            for shown, own in zip(wanted, hints, strict=True)
        ]

    def entries(self, shown: Iterable[Shown]) -> dict[Shown, Entries]:
        signature = _FORMAT, self.settings.signature_of_keys()
        digests = {each: blake2b(ascii((signature, each)).encode(), digest_size=16).hexdigest() for each in set(shown)}
        found = {
            each: entries
            for each, digest in digests.items()
            if (entries := self._last.get(each) or (self.cache and self.cache.get(digest)))
        }
        if missing := sorted(digests.keys() - found.keys()):
            found.update(zip(missing, self._read(missing), strict=True))
            if self.cache:
                self.cache.add({digests[each]: found[each] for each in missing})
        return found

    def _shown(self, text: str, hints: Hints) -> tuple[Shown, ...]:
        if not (hints.strength and hints.examples):
            return ()
        patterns = self.settings.code_patterns
        raw = self.translator.code_form == "raw" and bool(protected_codes(text, patterns))
        return tuple((pair, raw and bool(protected_codes(pair[0], patterns))) for pair in hints.examples)

    def _read(self, shown: Sequence[Shown]) -> list[Entries]:
        """A pair past the model's limit gives no entries."""
        respell, unknown = self.settings.speller().apply, self.translator.tokenizer.unk_token_id
        owners: list[int] = []
        examples: list[Example] = []
        for index, ((source, target), raw) in enumerate(shown):
            pair = source.strip(), respell(target).strip()
            own, _ = encode(self.translator, (not raw and masked_pairs(*pair, self.settings.code_patterns)) or [pair])
            examples += own
            owners += [index] * len(own)
        parts: list[list[Entries]] = [[] for _ in shown]
        for index, keys in sorted(self.read_keys(examples), key=lambda result: result[0]):
            count = examples[index].target_tokens
            tokens = np.array(examples[index].labels[-count:], np.int32)
            known = tokens != unknown  # It would be written as nothing.
            parts[owners[index]].append(Entries(tokens[known], keys[-count:][known].astype(np.float16)))
        return [_joined(own) for own in parts]


def _joined(parts: Sequence[Entries]) -> Entries:
    if not parts:
        return Entries(np.empty(0, np.int32), np.empty((0, 0), np.float16))
    return Entries(np.concatenate([part.tokens for part in parts]), np.concatenate([part.keys for part in parts]))
