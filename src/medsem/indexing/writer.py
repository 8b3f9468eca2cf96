"""Writing sources, records and their findings into the index. The caller holds the transaction."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from medsem.formats.reviews import Source
from medsem.records import Annotation, Record, SetAside, text_hash
from medsem.thesaurus.concepts import Concept

_FINDING_TABLES = ("mentions", "codes", "relations", "drugs", "attributions")


class Versions(NamedTuple):
    model: str
    tokeniser: str
    thesaurus: str


class Pass(NamedTuple):
    """One reading of a source. Records that it has not met yet still bear an earlier number."""

    source: int
    reading: int


class StoredReview(NamedTuple):
    id: int
    versions: Versions


class Placed(NamedTuple):
    is_unchanged: bool
    is_replacement: bool
    is_repost: bool


def save_concepts(database: sqlite3.Connection, concepts: Iterable[Concept]) -> None:
    rows = ((c.code, c.kind, c.name, c.name_ru, c.mapped, c.mapped_name) for c in concepts)
    database.executemany("INSERT OR REPLACE INTO concepts VALUES (?, ?, ?, ?, ?, ?)", rows)


def begin_pass(database: sqlite3.Connection, source: Source) -> Pass:
    key = (str(source.table.path.resolve()), source.table.sheet)
    database.execute(
        """INSERT INTO sources VALUES (NULL, ?, ?, 1, ?, 0) ON CONFLICT (path, sheet)
        DO UPDATE SET reading = reading + 1, rows_total = excluded.rows_total, rows_read = 0""",
        (*key, source.rows),
    )
    current = Pass(*database.execute("SELECT id, reading FROM sources WHERE path = ? AND sheet = ?", key).fetchone())
    database.execute("DELETE FROM set_aside WHERE source = ?", (current.source,))
    return current


def note_rows(database: sqlite3.Connection, current: Pass, read: int, set_aside: Sequence[SetAside]) -> None:
    database.execute("UPDATE sources SET rows_read = rows_read + ? WHERE id = ?", (read, current.source))
    rows = ((current.source, entry.row, entry.outcome, entry.reason) for entry in set_aside)
    database.executemany("INSERT OR REPLACE INTO set_aside VALUES (?, ?, ?, ?)", rows)


def find_review(database: sqlite3.Connection, record: Record) -> StoredReview | None:
    row = database.execute(
        "SELECT id, model, tokeniser, thesaurus FROM reviews WHERE text_hash = ? AND drug_cell = ?", _identity(record)
    ).fetchone()
    return StoredReview(row[0], Versions(*row[1:])) if row else None


def save_review(
    database: sqlite3.Connection, record: Record, annotation: Annotation, lemmas: str, versions: Versions
) -> int:
    """Adds the review, or gives it new findings."""
    if stored := find_review(database, record):
        review = stored.id
        database.execute(
            "UPDATE reviews SET language = ?, model = ?, tokeniser = ?, thesaurus = ? WHERE id = ?",
            (annotation.language, *versions, review),
        )
        for table in _FINDING_TABLES:
            database.execute(f"DELETE FROM {table} WHERE review = ?", (review,))
    else:
        values = (*_identity(record), annotation.language, *versions, record.text)
        review = database.execute("INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0
    mentions = list(enumerate(annotation.mentions))
    findings: tuple[Sequence[tuple[object, ...]], ...] = (
        [(number, m.label, json.dumps(m.spans), m.status, m.score) for number, m in mentions],
        [(number, code.system, code.code, code.score) for number, m in mentions for code in m.codes],
        [(link.label, link.source, link.target) for link in annotation.relations],
        [(drug.key, drug.name) for drug in annotation.drugs],
        [(number, drug.key) for drug in annotation.drugs for number in drug.findings],
    )
    for table, rows in zip(_FINDING_TABLES, findings, strict=True):
        if rows:
            database.executemany(f"INSERT INTO {table} VALUES ({review}{', ?' * len(rows[0])})", rows)
    database.execute("INSERT OR REPLACE INTO words (rowid, lemmas) VALUES (?, ?)", (review, lemmas))
    return review


def place_record(database: sqlite3.Connection, current: Pass, record: Record, review: int) -> Placed:
    """An id met in an earlier reading is replaced. An id that one file uses twice makes two records."""
    earlier = "SELECT id FROM records INDEXED BY records_by_key WHERE source = ? AND key = ? AND reading < ?"
    key = (current.source, record.id, current.reading)
    same = database.execute(f"{earlier} AND review = ? LIMIT 1", (*key, review)).fetchone()
    other = same or database.execute(f"{earlier} LIMIT 1", key).fetchone()
    first = database.execute("SELECT min(id) FROM records WHERE review = ?", (review,)).fetchone()[0]
    date, columns = record.date and record.date.isoformat(), json.dumps(record.columns, ensure_ascii=False)
    database.execute(
        "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (other and other[0], *key, record.row, review, date, record.rating, columns),
    )
    return Placed(bool(same), bool(other and not same), first is not None and (first,) != same)


def sweep(database: sqlite3.Connection) -> None:
    """Removes the texts that no record holds any more."""
    unused = "SELECT id FROM reviews WHERE NOT EXISTS (SELECT 1 FROM records WHERE review = reviews.id)"
    database.execute(f"DELETE FROM words WHERE rowid IN ({unused})")
    database.execute(f"DELETE FROM reviews WHERE id IN ({unused})")


def _identity(record: Record) -> tuple[str, str]:
    """The same few words about another drug are another review."""
    return text_hash(record.text), record.drug.lower()
