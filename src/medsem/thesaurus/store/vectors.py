"""The vectors of a system's terms, in cells of like terms, so that a search reads only the cells near its query."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from medsem.thesaurus.encoder import Encoder, Floats, Vectors, quantised, similarities
from medsem.thesaurus.keys import is_abbreviation, words_of
from medsem.thesaurus.store.systems import System

# Up to this many terms make one cell, which is searched whole and kept in memory.
ONE_CELL = 40_000
_SAMPLE, _ROUNDS, _PART = 40_000, 4, 100_000
_CELLS_SEARCHED, _QUERIES_AT_ONCE = 16, 64
# A term this much less similar than the best has no say.
MARGIN, _MOST_NEIGHBOURS = 0.25, 12


class Neighbour(NamedTuple):
    """`term` is an id in the store, or 0 for a vector that a model has learnt."""

    similarity: float
    code: str
    term: int


class Block(NamedTuple):
    codes: Sequence[str]
    terms: Sequence[int]
    vectors: Vectors | Floats

    def nearest(self, queries: Vectors) -> Iterator[list[Neighbour]]:
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            for row in similarities(queries[start : start + _QUERIES_AT_ONCE], self.vectors):
                near = np.flatnonzero(row >= row.max(initial=0) - MARGIN)
                near = near[np.argsort(-row[near], kind="stable")[:_MOST_NEIGHBOURS]]
                yield [
                    Neighbour(own, self.codes[at], self.terms[at])
                    for own, at in zip(row[near].tolist(), near.tolist(), strict=True)
                ]


class Cells:
    def __init__(self, system: System, encoder: Encoder) -> None:
        self._system, self._encoder = system, encoder
        self._is_stored = has_vectors(system, encoder.version)

    def nearest(self, queries: Vectors) -> list[list[Neighbour]]:
        if not self._is_stored:
            return self._nearest_unstored(queries)
        if len(self._centres) == 1:
            return list(self._whole.nearest(queries))
        asking = defaultdict(list)
        for number, query in enumerate(queries):
            for cell in np.argsort(-similarities(query[None], self._centres)[0], kind="stable")[
                :_CELLS_SEARCHED
            ].tolist():
                asking[cell].append(number)
        found: list[list[Neighbour]] = [[] for _ in queries]
        for cell, numbers in asking.items():
            for number, own in zip(numbers, self._read(cell).nearest(queries[numbers]), strict=True):
                found[number] = _best(found[number] + own)
        return found

    def _nearest_unstored(self, queries: Vectors) -> list[list[Neighbour]]:
        """An encoder in training is asked once, so its vectors are not worth keeping."""
        found: list[list[Neighbour]] = [[] for _ in queries]
        for block in _encoded(self._system, self._encoder):
            found = [_best(own + more) for own, more in zip(found, block.nearest(queries), strict=True)]
        return found

    @cached_property
    def _centres(self) -> Floats:
        query = "SELECT vectors FROM centres WHERE system = ? AND encoder = ?"
        return self._unpacked(self._system.rows(query, self._encoder.version)[0][0])

    @cached_property
    def _whole(self) -> Block:
        return self._read(0)

    def _read(self, cell: int) -> Block:
        query = "SELECT codes, terms, vectors FROM cells WHERE system = ? AND encoder = ? AND cell = ? ORDER BY rowid"
        parts = self._system.rows(query, self._encoder.version, cell)
        terms = np.frombuffer(b"".join(part[1] for part in parts), "<i8").tolist()
        codes = [code for part in parts for code in json.loads(part[0])]
        return Block(codes, terms, self._unpacked(b"".join(part[2] for part in parts)))

    def _unpacked(self, packed: bytes) -> Floats:
        return np.frombuffer(packed, np.int8).reshape(-1, self._encoder.table.shape[1]).astype(np.float32)


def has_vectors(system: System, encoder: str) -> bool:
    return bool(system.rows("SELECT 1 FROM centres WHERE system = ? AND encoder = ?", encoder))


def save_vectors(system: System, encoder: Encoder) -> None:
    centres = _find_centres(system, encoder)
    system.rows("INSERT INTO centres VALUES (?, ?, ?)", encoder.version, centres.tobytes())
    for codes, terms, vectors in _encoded(system, encoder):
        cells, ids = _nearest_centres(vectors, centres), np.array(terms, "<i8")
        for cell in np.unique(cells).tolist():
            own = np.flatnonzero(cells == cell)
            packed = ids[own].tobytes(), json.dumps([codes[at] for at in own.tolist()]), vectors[own].tobytes()
            system.rows("INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?)", encoder.version, cell, *packed)


def _encoded(system: System, encoder: Encoder) -> Iterator[Block]:
    # MedDRA's lowest terms are wordings of one preferred term, and must not compete with each other.
    rows = system.database.execute(
        """SELECT iif(level = 'llt', coalesce(
            (SELECT parent FROM parents WHERE system = ?1 AND parents.code = terms.code), code), code), id, text
        FROM terms CROSS JOIN concepts USING (system, code) WHERE system = ?1""",
        (system.id,),
    )
    while part := rows.fetchmany(_PART):
        part = [row for row in part if not is_abbreviation(row[2])]
        vectors = encoder.encode([words_of(text) for _, _, text in part])
        yield Block([row[0] for row in part], [row[1] for row in part], vectors)


def _best(neighbours: list[Neighbour]) -> list[Neighbour]:
    return sorted(neighbours, reverse=True)[:_MOST_NEIGHBOURS]


def _find_centres(system: System, encoder: Encoder) -> Vectors:
    """By k-means on a sample."""
    if (count := system.summary.terms) <= ONE_CELL:
        return encoder.encode([[]])
    first = system.rows("SELECT min(id) FROM terms WHERE system = ?")[0][0]
    chosen = np.random.default_rng(0).choice(count, min(_SAMPLE, count), replace=False).tolist()
    sample = encoder.encode([words_of(system.term_text(first + offset)) for offset in chosen])
    centres = sample[: math.isqrt(count)]
    for _ in range(_ROUNDS):
        sums = centres.astype(np.float32)
        np.add.at(sums, _nearest_centres(sample, centres), sample.astype(np.float32))
        centres = quantised(sums)
    return centres


def _nearest_centres(vectors: Vectors | Floats, centres: Vectors) -> NDArray[np.intp]:
    batches = (vectors[start : start + 4000] for start in range(0, len(vectors) + 1, 4000))
    return np.concatenate([similarities(batch, centres).argmax(axis=1) for batch in batches])
