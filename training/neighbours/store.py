"""The keys of one source's examples, in a FAISS index."""

from collections.abc import Sequence
from dataclasses import dataclass

import faiss
import numpy as np
from numpy.typing import NDArray

from ..decoding.hints import Strength
from .cache import Entries


class Store:
    def __init__(self, examples: Sequence[Entries]) -> None:
        keys = np.concatenate([example.keys for example in examples])
        self._tokens = np.concatenate([example.tokens for example in examples])
        self._index = faiss.IndexScalarQuantizer(
            keys.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )
        self._index.add_sa_codes(keys.view(np.uint8))

    def search(self, queries: NDArray[np.float32], count: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
        """The cosines and tokens of each query's nearest keys. Where there are too few, the cosine is far below -1."""
        cosines, places = self._index.search(queries, count)
        return cosines, self._tokens[places]


@dataclass(frozen=True)
class Neighbours:
    """What steers the decoding of one piece."""

    store: Store
    strength: Strength
