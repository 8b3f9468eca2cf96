"""The term encoder: a phrase is the sum of learnt vectors of its words' letter sequences, in either language.

A transformer could not encode millions of terms in minutes. Vectors are whole numbers, so that their products are
exact, and a result does not depend on its batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.int8]
Floats = NDArray[np.float32]
Words = Sequence[str]

# The length of every vector.
LENGTH = 256
_LONGEST_WORD = 40
_BATCH = 2000


@dataclass(frozen=True, eq=False)
class Encoder:
    """`table` has a row for each hash of a letter sequence. `version` names it in the store."""

    table: Vectors
    version: str

    def encode(self, phrases: Sequence[Words]) -> Vectors:
        parts = [self._encode(phrases[start : start + _BATCH]) for start in range(0, len(phrases), _BATCH)]
        return np.concatenate([self.table[:0], *parts])

    def _encode(self, phrases: Sequence[Words]) -> Vectors:
        phrases = [words or [""] for words in phrases]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(chain.from_iterable(phrases)))}
        rows = [pieces(word, len(self.table)) for word in numbers]
        words = _sums(self.table, rows)
        words /= np.sqrt([len(own) for own in rows], dtype=np.float32)[:, None]
        return quantised(_sums(words, [[numbers[word] for word in own] for own in phrases]))


def pieces(word: str, rows: int) -> list[int]:
    """The table's rows for the whole word, and for each run of three to five letters."""
    marked = f"<{word[:_LONGEST_WORD]}>"
    runs = [marked[at : at + size] for size in (3, 4, 5) for at in range(len(marked) - size + 1)]
    return [crc32(run.encode()) % rows for run in (*runs, "=" + word)]


def quantised(vectors: Floats) -> Vectors:
    lengths = np.sqrt(np.square(vectors, dtype=np.float64).sum(axis=1, keepdims=True)) + 1e-9
    result: Vectors = np.rint(vectors * (LENGTH / lengths)).clip(-127, 127).astype(np.int8)
    return result


def similarities(queries: Vectors | Floats, vectors: Vectors | Floats) -> Floats:
    """Cosines, a row for each query."""
    return (queries.astype(np.float32) / np.float32(LENGTH**2)) @ vectors.astype(np.float32, copy=False).T


def _sums(table: Vectors | Floats, groups: Sequence[Sequence[int]]) -> Floats:
    """Groups of one size are summed together, which is several times faster than `reduceat`."""
    sizes = np.array([len(group) for group in groups])
    rows, starts = np.fromiter(chain.from_iterable(groups), np.intp), np.array([0, *accumulate(sizes[:-1])])
    sums = np.empty((len(groups), table.shape[1]), np.float32)
    for size in set(sizes.tolist()):
        same = sizes == size
        sums[same] = table[rows[starts[same, None] + np.arange(size)]].sum(axis=1, dtype=np.float32)
    return sums
