"""Reads embeddings that may be larger than memory, and loads FAISS safely."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import SelectionError

Vectors = NDArray[np.float32]


def chunks(vectors: Vectors, rows: int) -> Iterator[tuple[int, Vectors]]:
    """Each run of rows, with its first position."""
    for start in range(0, len(vectors), rows):
        yield start, np.asarray(vectors[start : start + rows], dtype=np.float32)


def mean_vector(vectors: Vectors) -> Vectors:
    total = np.sum([chunk.sum(axis=0, dtype=np.float64) for _, chunk in chunks(vectors, 8192)], axis=0)
    return require_finite((total / len(vectors)).astype(np.float32))


def require_finite(vectors: Vectors) -> Vectors:
    if not np.isfinite(vectors).all():
        raise SelectionError(
            "The model's embeddings are not finite numbers. Check that it still translates, or choose another strategy."
        )
    return vectors


def squared_norms(vectors: Vectors) -> Vectors:
    return np.einsum("ij,ij->i", vectors, vectors)


@cache
def load_faiss() -> Any:
    # On macOS the wheels of torch and FAISS each bring an OpenMP runtime. The second one aborts unless it is told
    # that a duplicate is fine, and then crashes if it starts threads of its own.
    on_macos = sys.platform == "darwin"
    if on_macos:
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
    import faiss

    if on_macos:
        faiss.omp_set_num_threads(1)
    return faiss
