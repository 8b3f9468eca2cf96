"""Search by words, in any of their forms."""

import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from medsem.errors import InputError
from medsem.grammar.tokens import Token, split_hyphens, tokenize
from medsem.grammar.words import analyze
from medsem.indexing.account import source_names
from medsem.records import Span

_MOST_WORDS = 200


@dataclass(frozen=True)
class Hit:
    """`spans` are where the query's words stand in the text."""

    id: str
    score: float
    source: str
    row: int
    text: str
    spans: tuple[Span, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def searchable_lemmas(tokens: Iterable[Token]) -> str:
    return " ".join(lemma for word in _words(tokens) for lemma in analyze(word.text).lemmas)


def search(database: sqlite3.Connection, query: str, limit: int | None) -> list[Hit]:
    """The reviews that have every word of the query, best first by BM25."""
    wanted = list(dict.fromkeys(analyze(word.text).lemmas for word in _words(tokenize(query))))
    if not 0 < len(wanted) <= _MOST_WORDS:
        raise InputError(f"The query has {len(wanted)} words. Give 1 to {_MOST_WORDS}, such as: тошнота нурофен")
    if limit is not None and limit < 1:
        raise InputError(f"--limit is {limit}. Give 1 or more.")
    # A lemma holds no quote, so in quotes it is plain text to FTS5.
    expression = " AND ".join("(" + " OR ".join(f'"{lemma}"' for lemma in lemmas) + ")" for lemmas in wanted)
    rows = database.execute(
        """SELECT key, score, source, row, text FROM (
            SELECT rowid AS found, -rank AS score FROM words
            WHERE words MATCH ? AND EXISTS (SELECT 1 FROM records WHERE review = words.rowid)
            ORDER BY score DESC, rowid LIMIT ?
        )
        JOIN reviews ON reviews.id = found
        JOIN records ON records.id = (SELECT min(id) FROM records WHERE review = found)
        ORDER BY score DESC, found""",
        (expression, min(limit or -1, 2**62)),
    )
    names, all_lemmas = source_names(database), {lemma for lemmas in wanted for lemma in lemmas}
    return [
        Hit(key, float(f"{score:.4g}"), names[source], row, text, _spans(text, all_lemmas))
        for key, score, source, row, text in rows
    ]


def _spans(text: str, lemmas: set[str]) -> tuple[Span, ...]:
    return tuple(
        (word.start, word.end) for word in _words(tokenize(text)) if not lemmas.isdisjoint(analyze(word.text).lemmas)
    )


def _words(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in split_hyphens(tokens) if token.text[0].isalnum()]
