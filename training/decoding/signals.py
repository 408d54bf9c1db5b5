"""What selection asks of a model, computed once for each text. Importing this does not import torch."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from hashlib import blake2b
from itertools import chain
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryFile, mkdtemp
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

from ..backends.protocol import Backend, Signals
from ..progress import Progress, silent
from ..workers import StartWorkers, Workers
from .cache import KEY_BYTES, ColumnCache, DamagedPartError
from .settings import DecodeSettings

if TYPE_CHECKING:
    from ..models.translator import Translator

Statistic = Literal["mean_p1", "mean_margin", "mean_entropy", "total_entropy"]
Work = Literal["scoring", "scoring with dropout", "embedding"]
Scored = tuple[bytes, Signals]

_FORMAT = 2
"""Raise this when a change to decoding makes cached signals stale."""
_PART_ROWS, _PART_SECONDS = 2048, 20
_EMBEDDING_ROWS_IN_MEMORY = 8192
_TEXTS = ("draft", "token_p1")


class ModelSignals:
    """Every answer has one row for each text, in order. The model is loaded only if the cache lacks an answer.

    `cache` must belong to one checkpoint and direction. Without one, a temporary folder is used.
    """

    def __init__(
        self,
        load: Callable[[], "Translator"],
        settings: DecodeSettings,
        cache: Path | None = None,
        progress: Progress = silent,
        start_workers: StartWorkers | None = None,
    ) -> None:
        self._load, self._settings, self._progress, self._start_workers = load, settings, progress, start_workers
        if cache is None:
            cache = Path(mkdtemp(prefix="riffle-signals-"))
            finalize(self, rmtree, cache, ignore_errors=True)
        self._folder = cache
        self._caches: dict[Work, ColumnCache] = {}
        self._spelling = settings.speller()
        self._too_long: set[str] = set()

    @property
    def too_long(self) -> int:
        """How many of the texts asked about are past the model's limit, and so were read in pieces."""
        return len(self._too_long)

    def drafts(self, texts: Sequence[str]) -> list[str]:
        """The greedy translations of the raw texts, for selection only: their codes are not protected."""
        return [self._spelling.apply(draft) for draft in self._column("scoring", "draft", texts)]

    def statistic(self, name: Statistic, texts: Sequence[str]) -> NDArray[np.floating]:
        """A summary of the next-token distributions along the greedy decode, end token included."""
        return self._column("scoring", name, texts)

    def token_probabilities(self, texts: Sequence[str]) -> list[NDArray[np.floating]]:
        """For each text, the probability of each token of its greedy translation, end token included."""
        return [np.array(json.loads(row)) for row in self._column("scoring", "token_p1", texts)]

    def dropout_drafts(self, texts: Sequence[str], passes: int, seed: int) -> list[list[str]]:
        """For each text, `passes` translations made with dropout on."""
        return [list(map(self._spelling.apply, row)) for row in self._with_dropout("draft", texts, passes, seed)]

    def dropout_entropy(self, texts: Sequence[str], passes: int, seed: int) -> NDArray[np.floating]:
        """For each text, the mean token entropy of the same decodes as `dropout_drafts`."""
        return self._with_dropout("mean_entropy", texts, passes, seed)

    def embeddings(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The masked mean of the encoder's last layer. For a big pool it is a memmap."""
        return self._column("embedding", "embedding", texts) if texts else np.empty((0, 0), np.float32)

    @cached_property
    def _backend(self) -> Backend:
        from ..backends.choice import open_backend

        return open_backend(self._load(), self._settings)

    @cached_property
    def _workers(self) -> Workers | None:
        return self._start_workers(self._load()) if self._start_workers else None

    def _with_dropout(self, name: str, texts: Sequence[str], passes: int, seed: int) -> NDArray[Any]:
        repeated = [text for text in texts for _ in range(passes)]
        keys = [_key(text, f"{seed}/{number}") for text in texts for number in range(passes)]
        return self._column("scoring with dropout", name, repeated, keys).reshape(len(texts), passes)

    def _column(self, work: Work, name: str, texts: Sequence[str], keys: list[bytes] | None = None) -> NDArray[Any]:
        keys = keys or [_key(text) for text in texts]
        cache = self._cache_for(work)
        while True:
            self._compute(work, {key: text for key, text in zip(keys, texts, strict=True) if key not in cache})
            try:
                for positions, flags in cache.read(keys, "too_long"):
                    self._too_long.update(texts[at] for at, flag in zip(positions, flags, strict=True) if flag)
                return self._gather(cache.read(keys, name), len(keys))
            except DamagedPartError:
                continue

    def _gather(self, parts: Iterator[tuple[list[int], NDArray[Any]]], count: int) -> NDArray[Any]:
        column = np.empty(0)
        for positions, rows in parts:
            if not len(column):
                column = self._allocate((count, *rows.shape[1:]), rows.dtype)
            column[positions] = rows
        return column

    def _allocate(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
        if len(shape) == 1 or shape[0] <= _EMBEDDING_ROWS_IN_MEMORY:
            return np.empty(shape, dtype)
        # Beside the cache, as the system's temporary folder may itself be memory.
        with TemporaryFile(dir=self._folder) as file:
            return np.memmap(file, dtype, "w+", shape=shape)

    def _compute(self, work: Work, missing: dict[bytes, str]) -> None:
        """Stores results as they come, so an interrupted pool resumes."""
        order = sorted(missing, key=lambda key: -len(missing[key]))
        rows: dict[bytes, Mapping[str, Any]] = {}
        stored_at = monotonic()
        size = self._settings.shard_segments
        shards = [{key: missing[key] for key in order[start : start + size]} for start in range(0, len(order), size)]
        for done, (key, row) in enumerate(chain.from_iterable(self._run(work, shards)), 1):
            rows[key] = row
            if len(rows) == _PART_ROWS or done == len(order) or monotonic() - stored_at > _PART_SECONDS:
                self._store(work, rows)
                rows, stored_at = {}, monotonic()
            self._progress(work, done, len(order))

    def _run(self, work: Work, shards: list[dict[bytes, str]]) -> Iterator[Iterable[Scored]]:
        """A cluster's workers get the same shards as this process would, so their results are the same."""
        if shards and self._workers:
            return self._workers.each([partial(_score_on_worker, work, shard, self._settings) for shard in shards])
        return (_score(work, shard, self._backend) for shard in shards)

    def _store(self, work: Work, rows: dict[bytes, Mapping[str, Any]]) -> None:
        columns: dict[str, Any] = {name: [row[name] for row in rows.values()] for name in next(iter(rows.values()))}
        # A column has one width, so rows of many lengths are kept as text.
        if (by_token := columns.pop("token_p1", None)) and work == "scoring":
            columns["token_p1"] = [json.dumps([round(each, 6) for each in row]) for row in by_token]
        columns = {name: values if name in _TEXTS else np.array(values) for name, values in columns.items()}
        embedding = columns.pop("embedding")
        if work != "embedding":
            self._cache_for(work).add(list(rows), **columns)
        # A plain decode has run the encoder anyway.
        if work != "scoring with dropout":
            self._cache_for("embedding").add(list(rows), embedding=embedding, too_long=columns["too_long"])

    def _cache_for(self, work: Work) -> ColumnCache:
        if work not in self._caches:
            settings = self._settings
            depends_on = {
                "embedding": settings.decode_precision,
                "scoring": settings.greedy_signature(),
                "scoring with dropout": f"{settings.greedy_signature()}|dropout:{settings.scoring_dropout}",
            }[work]
            name = f"{work.replace(' ', '-')}-{_key(depends_on, str(_FORMAT)).hex()[:12]}"
            self._caches[work] = ColumnCache(self._folder / name)
        return self._caches[work]


def _score(work: Work, shard: dict[bytes, str], backend: Backend) -> Iterator[Scored]:
    keys, texts = list(shard), list(shard.values())
    seeds = [int.from_bytes(key[:7]) for key in keys] if work == "scoring with dropout" else None
    rows = backend.embed(texts) if work == "embedding" else backend.signals(texts, seeds)
    return ((keys[index], row) for index, row in rows)


def _score_on_worker(
    work: Work, shard: dict[bytes, str], settings: DecodeSettings, translator: "Translator", progress: Progress
) -> list[Scored]:
    from ..backends.choice import open_backend

    scored = []
    for row in _score(work, shard, open_backend(translator, settings)):
        scored.append(row)
        progress(f"{work} a shard", len(scored), len(shard))
    return scored


def _key(text: str, variant: str = "") -> bytes:
    return blake2b(f"{variant}\n{text}".encode(), digest_size=KEY_BYTES).digest()
