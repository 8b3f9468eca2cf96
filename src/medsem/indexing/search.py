"""Search by words, in any of their forms, and by codes."""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from medsem.errors import InputError
from medsem.grammar.tokens import Token, split_hyphens, tokenize
from medsem.grammar.words import analyze
from medsem.indexing.account import source_names
from medsem.records import Span

_MOST_WORDS = 200
_CONCEPT = re.compile(r"(?i)(?<!\S)concept:(\S+)")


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


def search(database: sqlite3.Connection, query: str, limit: int | None, store: Path) -> list[Hit]:
    """The reviews that have every word and `concept:CODE` of the query, best first by BM25."""
    concepts, rest = _CONCEPT.findall(query), _CONCEPT.sub(" ", query)
    wanted = list(dict.fromkeys(analyze(word.text).lemmas for word in _words(tokenize(rest))))
    if not 0 < (count := len(wanted) + len(concepts)) <= _MOST_WORDS:
        raise InputError(f"The query has {count} words. Give 1 to {_MOST_WORDS}, such as: тошнота нурофен")
    if limit is not None and limit < 1:
        raise InputError(f"--limit is {limit}. Give 1 or more.")
    places = _places_of(database, concepts, store) if concepts else None
    # A lemma holds no quote, so in quotes it is plain text to FTS5.
    expression = " AND ".join("(" + " OR ".join(f'"{lemma}"' for lemma in lemmas) + ")" for lemmas in wanted)
    rows = database.execute(
        f"""SELECT found, key, score, source, row, text FROM (
            SELECT rowid AS found, {"-rank" if wanted else "1.0"} AS score FROM words
            WHERE {"words MATCH :words AND" * bool(wanted)} EXISTS (SELECT 1 FROM records WHERE review = words.rowid)
            {"AND +rowid IN (SELECT value FROM json_each(:reviews))" * bool(concepts)}
            ORDER BY score DESC, rowid LIMIT :limit
        )
        JOIN reviews ON reviews.id = found
        JOIN records ON records.id = (SELECT min(id) FROM records WHERE review = found)
        ORDER BY score DESC, found""",
        {"words": expression, "reviews": json.dumps(list(places or ())), "limit": min(limit or -1, 2**62)},
    )
    names, all_lemmas = source_names(database), {lemma for lemmas in wanted for lemma in lemmas}
    return [
        Hit(
            key,
            float(f"{score:.4g}"),
            names[source],
            row,
            text,
            tuple(sorted({*_spans(text, all_lemmas), *(places[review] if places else ())})),
        )
        for review, key, score, source, row, text in rows
    ]


def _places_of(database: sqlite3.Connection, concepts: Sequence[str], store: Path) -> dict[int, set[Span]]:
    from medsem.indexing.concepts import reviews_with

    found = reviews_with(database, concepts, store)
    return {review: set().union(*(own[review] for own in found)) for review in set(found[0]).intersection(*found)}


def _spans(text: str, lemmas: set[str]) -> tuple[Span, ...]:
    return tuple(
        (word.start, word.end) for word in _words(tokenize(text)) if not lemmas.isdisjoint(analyze(word.text).lemmas)
    )


def _words(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in split_hyphens(tokens) if token.text[0].isalnum()]
