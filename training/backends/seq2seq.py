"""What the back ends of local models share: texts become pieces, and the pieces' results are joined again."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..codes.passage import Passage
from ..decoding.certainty import Certainty, Written
from ..decoding.hints import Hints
from ..decoding.pieces import Piece, by_text, join_outputs, pieces_of
from ..decoding.rated import RatedToken
from ..decoding.settings import DecodeSettings
from ..errors import ModelError
from ..fitting.examples import Example
from ..fitting.run import NewLoss, Run
from ..models.embedding_rows import embedding_modules
from ..models.translator import Translator
from ..neighbours.cache import KeyCache
from ..neighbours.examples import Examples
from ..results import Pair
from ..settings import TrainSettings
from .beam import Generate, beam_search, constrained_search, generate_with_encoder
from .protocol import Signals
from .rating import rate
from .tokens import Generated, GreedyDecoder


class Seq2SeqBackend(ABC):
    """A `Backend` for a transformers model. A subclass supplies the greedy decoder and the training loss."""

    name: str

    def __init__(self, translator: Translator, settings: DecodeSettings, keys: Path | None = None) -> None:
        self._translator, self._settings = translator, settings
        self._key_cache = KeyCache(keys) if keys else None

    @abstractmethod
    def _new_decoder(self) -> GreedyDecoder: ...

    @abstractmethod
    def _loss_class(self) -> NewLoss: ...

    def _beam_function(self) -> Generate:
        return generate_with_encoder

    @cached_property
    def decoder(self) -> GreedyDecoder:
        return self._new_decoder()

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self._translator, self._settings, self.decoder.keys, self._key_cache)

    def translate(self, texts: Sequence[str], hints: Sequence[Hints] = ()) -> Iterator[tuple[int, Written]]:
        pieces = self._pieces(texts, hints)
        if self._settings.beam > 1:
            results = beam_search(self._beam_function(), self._translator, pieces, self._settings)
        else:
            results = self.decoder.decode(pieces)
        for index, _, outputs in by_text(len(texts), pieces, results):
            yield index, self._written(outputs)

    def search(self, passages: Sequence[Passage]) -> Iterator[tuple[int, Written]]:
        pieces = self._pieces([passage.masked for passage in passages], [passage.hints for passage in passages])
        counts = Counter(piece.text for piece in pieces)
        whole = [piece for piece in pieces if counts[piece.text] == 1]
        searched = constrained_search(self._beam_function(), self._translator, whole, passages, self._settings)
        for index, generated in searched:
            yield whole[index].text, self._written([generated])

    def read_examples(self, pairs: Sequence[tuple[str, str]]) -> None:
        self._examples.entries((pair, False) for pair in pairs)

    def rate(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, list[RatedToken]]]:
        return rate(self._translator, self.decoder, pairs)

    def complete(self, pairs: Sequence[Pair], hints: Sequence[Hints] = ()) -> Iterator[tuple[int, str]]:
        starts = [tuple(row[:-1]) for row in self._translator.encode_targets([start for _, start in pairs])]
        pieces = self._pieces([source for source, _ in pairs], hints)
        counts = Counter(piece.text for piece in pieces)
        whole = [replace(piece, start=starts[piece.text]) for piece in pieces if counts[piece.text] == 1]
        whole = [piece for piece in whole if len(piece.start) < piece.cap]
        for index, decoded in self.decoder.decode(whole):
            start, text = self._translator.texts_of([whole[index].start, decoded.tokens])
            yield whole[index].text, text[len(start) :]

    def signals(self, texts: Sequence[str], seeds: Sequence[int] | None = None) -> Iterator[tuple[int, Signals]]:
        pieces = pieces_of(self._translator, texts, self._settings)
        if seeds is not None:
            pieces = [replace(piece, seed=seeds[piece.text]) for piece in pieces]
        for index, own, decodes in by_text(len(texts), pieces, self.decoder.decode(pieces, seeds is not None)):
            outputs = [decoded.tokens for decoded in decodes]
            # A blank text leaves nothing to be unsure of.
            p1, margin, entropy = self._finite(sum((one.sums for one in decodes), np.zeros(3))) if own else (1, 1, 0)
            steps = sum(map(len, outputs)) or 1
            signals: Signals = {
                **self._source_signals(own, [decoded.embedding for decoded in decodes]),
                "draft": join_outputs(self._translator, outputs),
                "token_p1": [each for one in decodes for each in one.steps[:, 0].tolist()],
                "mean_p1": p1 / steps,
                "mean_margin": margin / steps,
                "mean_entropy": entropy / steps,
                "total_entropy": float(entropy),
            }
            yield index, signals

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[int, Signals]]:
        pieces = pieces_of(self._translator, texts, self._settings)
        for index, own, embeddings in by_text(len(texts), pieces, self.decoder.embed(pieces)):
            yield index, self._source_signals(own, embeddings)

    def fine_tune(self, batches: Sequence[Sequence[Example]], settings: TrainSettings, seed: int) -> Run:
        for name in ("decoder", "_examples"):  # They may hold what came from the weights that are about to change.
            vars(self).pop(name, None)
        self._key_cache = None
        return Run(self._translator, batches, settings, seed, self._loss_class())

    def save(self, folder: Path) -> None:
        self._translator.save(folder)

    def _pieces(self, texts: Sequence[str], hints: Sequence[Hints]) -> list[Piece]:
        pieces = pieces_of(self._translator, texts, self._settings)
        if not any(own.strength for own in hints):
            return pieces
        neighbours = self._examples.neighbours(texts, hints)
        return [replace(piece, neighbours=neighbours[piece.text]) for piece in pieces]

    def _written(self, outputs: Sequence[Generated]) -> Written:
        text = join_outputs(self._translator, [output.tokens for output in outputs])
        return Written(text, Certainty.of_all(output.certainty for output in outputs))

    def _source_signals(self, pieces: list[Piece], embeddings: list[NDArray[np.float32]]) -> Signals:
        if len(pieces) == 1:
            embedding = embeddings[0]
        elif pieces:
            embedding = np.average(embeddings, axis=0, weights=[len(piece.tokens) for piece in pieces])
        else:
            embedding = np.zeros(embedding_modules(self._translator.model)[0].weight.shape[1])
        return {"embedding": self._finite(embedding.astype(np.float32)), "too_long": len(pieces) > 1}

    def _finite(self, values: NDArray[Any]) -> NDArray[Any]:
        if not np.isfinite(values).all():
            raise ModelError(
                f"The model {self._translator.spec.location} gives scores that are not numbers. Its weights are "
                "damaged, or its training diverged: use an earlier checkpoint."
            )
        return values
