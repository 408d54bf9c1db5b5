"""Turns the decodes of a text's pieces into that text's signals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import ModelError
from ..models.translator import Translator
from .greedy import Greedy
from .pieces import Piece, by_text, join_outputs, pieces_of
from .settings import DecodeSettings

Row = dict[str, Any]


class Scorer:
    """Yields each text's index and signals as it finishes, in no set order."""

    def __init__(self, translator: Translator, settings: DecodeSettings) -> None:
        self._translator, self._settings = translator, settings
        self._greedy = Greedy(translator, settings)

    def score(self, texts: Sequence[str], seeds: Sequence[int] | None = None) -> Iterator[tuple[int, Row]]:
        """With a seed for each text, dropout is on."""
        pieces = pieces_of(self._translator, texts, self._settings)
        if seeds is not None:
            pieces = [replace(piece, seed=seeds[piece.text]) for piece in pieces]
        for index, own, decodes in by_text(len(texts), pieces, self._greedy.decode(pieces, seeds is not None)):
            outputs = [decoded.tokens for decoded in decodes]
            # A blank text leaves nothing to be unsure of.
            p1, margin, entropy = self._finite(sum((one.sums for one in decodes), np.zeros(3))) if own else (1, 1, 0)
            steps = sum(map(len, outputs)) or 1
            row = {
                "draft": join_outputs(self._translator, outputs),
                "mean_p1": p1 / steps,
                "mean_margin": margin / steps,
                "mean_entropy": entropy / steps,
                "total_entropy": float(entropy),
            }
            yield index, row | self._source_signals(own, [decoded.embedding for decoded in decodes])

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[int, Row]]:
        pieces = pieces_of(self._translator, texts, self._settings)
        for index, own, embeddings in by_text(len(texts), pieces, self._greedy.embed(pieces)):
            yield index, self._source_signals(own, embeddings)

    def _source_signals(self, pieces: list[Piece], embeddings: list[NDArray[np.float32]]) -> Row:
        if len(pieces) == 1:
            embedding = embeddings[0]
        elif pieces:
            embedding = np.average(embeddings, axis=0, weights=[len(piece.tokens) for piece in pieces])
        else:
            embedding = np.zeros(self._translator.model.config.d_model)
        return {"embedding": self._finite(embedding.astype(np.float32)), "too_long": len(pieces) > 1}

    def _finite(self, values: NDArray[Any]) -> NDArray[Any]:
        if not np.isfinite(values).all():
            raise ModelError(
                f"The model {self._translator.spec.location} gives scores that are not numbers. Its weights are "
                "damaged, or its training diverged: use an earlier checkpoint."
            )
        return values
