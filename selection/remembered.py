from collections.abc import Callable, Hashable, Iterable, Sequence
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .signals import Signals, Statistic


class RememberedSignals:
    """Asks the model about each text once, so that a pool scored in timed chunks can then be ranked as a whole."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._answers: dict[Hashable, dict[str, Any]] = {}

    def drafts(self, texts: Sequence[str]) -> list[str]:
        return self._recall("drafts", texts, self._signals.drafts)

    def statistic(self, name: Statistic, texts: Sequence[str]) -> NDArray[np.floating]:
        return np.array(self._recall(name, texts, lambda new: self._signals.statistic(name, new)))

    def dropout_drafts(self, texts: Sequence[str], passes: int, seed: int) -> list[list[str]]:
        question = ("dropout_drafts", passes, seed)
        return self._recall(question, texts, lambda new: self._signals.dropout_drafts(new, passes, seed))

    def dropout_entropy(self, texts: Sequence[str], passes: int, seed: int) -> NDArray[np.floating]:
        question = ("dropout_entropy", passes, seed)
        return np.array(self._recall(question, texts, lambda new: self._signals.dropout_entropy(new, passes, seed)))

    def embeddings(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if not texts:
            return self._signals.embeddings(texts)
        # Copied, as a chunk's memmap would hold a file open for as long as one of its rows is kept.
        rows = self._recall("embeddings", texts, lambda new: np.array(self._signals.embeddings(new)))
        with TemporaryFile() as file:
            stacked = np.memmap(file, dtype=np.float32, mode="w+", shape=(len(rows), len(rows[0])))
        return np.stack(rows, out=stacked)

    def _recall(self, question: Hashable, texts: Sequence[str], ask: Callable[[list[str]], Iterable[Any]]) -> list[Any]:
        known = self._answers.setdefault(question, {})
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, ask(new), strict=True))
        return [known[text] for text in texts]
