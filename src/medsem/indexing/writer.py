"""Writing sources, records and their findings into the index. The caller holds the transaction."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from medsem.formats.reviews import Source
from medsem.records import Annotation, Mention, Record, SetAside, text_hash
from medsem.thesaurus.concepts import Concept

_FINDING_TABLES = ("mentions", "codes", "relations", "drugs", "attributions", "details", "drug_codes")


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
    is_replacement: bool
    is_repost: bool


def save_concepts(database: sqlite3.Connection, concepts: Iterable[Concept]) -> None:
    rows = ((c.code, c.kind, c.name, c.name_ru, c.mapped, c.mapped_name) for c in concepts)
    database.executemany("INSERT OR REPLACE INTO concepts VALUES (?, ?, ?, ?, ?, ?)", rows)


def save_labels(database: sqlite3.Connection, model: str, labels: Iterable[str]) -> None:
    database.executemany("INSERT OR IGNORE INTO model_labels VALUES (?, ?)", ((model, label) for label in labels))


def begin_pass(database: sqlite3.Connection, source: Source) -> Pass:
    key = (str(source.table.path.resolve()), source.table.sheet)
    database.execute(
        """INSERT INTO sources VALUES (NULL, ?, ?, 1, ?, 1, ?, 0) ON CONFLICT (path, sheet) DO UPDATE SET
        reading = reading + 1, content_hash = excluded.content_hash, rows_total = excluded.rows_total, rows_read = 0,
        content_since = iif(content_hash = excluded.content_hash, content_since, reading + 1)""",
        (*key, source.content_hash, source.rows),
    )
    current = Pass(*database.execute("SELECT id, reading FROM sources WHERE path = ? AND sheet = ?", key).fetchone())
    database.execute("DELETE FROM set_aside WHERE source = ?", (current.source,))
    return current


def end_pass(database: sqlite3.Connection, current: Pass) -> int:
    """Drops what was read from this same content with other columns. Returns how many older records remain."""
    earlier = "FROM records WHERE source = ? AND reading < ?"
    database.execute(f"DELETE {earlier} AND reading >= (SELECT content_since FROM sources WHERE id = source)", current)
    return int(database.execute(f"SELECT count(*) {earlier}", current).fetchone()[0])


def note_rows(database: sqlite3.Connection, current: Pass, read: int, set_aside: Sequence[SetAside]) -> None:
    database.execute("UPDATE sources SET rows_read = rows_read + ? WHERE id = ?", (read, current.source))
    rows = ((current.source, entry.row, entry.outcome, entry.reason) for entry in set_aside)
    database.executemany("INSERT OR REPLACE INTO set_aside VALUES (?, ?, ?, ?)", rows)


def find_review(database: sqlite3.Connection, record: Record) -> StoredReview | None:
    row = database.execute(
        "SELECT id, model, tokeniser, thesaurus FROM reviews WHERE fingerprint = ?", (fingerprint(record),)
    ).fetchone()
    return StoredReview(row[0], Versions(*row[1:])) if row else None


def save_review(
    database: sqlite3.Connection, record: Record, annotation: Annotation, lemmas: str, versions: Versions
) -> int:
    """Adds the review, or gives it new findings."""
    [(review,)] = database.execute(
        """INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (fingerprint) DO UPDATE
        SET (text_hash, language, model, tokeniser, thesaurus, text) =
        (excluded.text_hash, excluded.language, excluded.model, excluded.tokeniser, excluded.thesaurus, excluded.text)
        RETURNING id""",
        (fingerprint(record), text_hash(record.text), annotation.language, *versions, record.text),
    )
    save_findings(database, review, annotation)
    database.execute("INSERT OR REPLACE INTO words (rowid, lemmas) VALUES (?, ?)", (review, lemmas))
    return int(review)


def save_findings(database: sqlite3.Connection, review: int, annotation: Annotation) -> None:
    mentions = list(enumerate(annotation.mentions))
    findings: tuple[Sequence[tuple[object, ...]], ...] = (
        [(number, m.label, json.dumps(m.spans), m.status, m.score) for number, m in mentions],
        [(number, code.system, code.code, code.score) for number, m in mentions for code in m.codes],
        [(link.label, link.source, link.target) for link in annotation.relations],
        [(drug.key, drug.name) for drug in annotation.drugs],
        [(number, drug.key) for drug in annotation.drugs for number in drug.findings],
        [(number, *_details(m)) for number, m in mentions if m.cue or m.attributes or m.value],
        [(drug.key, code.system, code.code) for drug in annotation.drugs for code in drug.codes],
    )
    for table, rows in zip(_FINDING_TABLES, findings, strict=True):
        database.execute(f"DELETE FROM {table} WHERE review = ?", (review,))
        if rows:
            database.executemany(f"INSERT INTO {table} VALUES ({review}{', ?' * len(rows[0])})", rows)


def place_record(database: sqlite3.Connection, current: Pass, record: Record, review: int) -> Placed:
    """An id met in an earlier reading is replaced. An id that one file uses twice makes two records."""
    earlier = "SELECT id FROM records INDEXED BY records_by_key WHERE source = ? AND key = ? AND reading < ?"
    key = (current.source, record.id, current.reading)
    same = database.execute(f"{earlier} AND review = ? LIMIT 1", (*key, review)).fetchone()
    replaced = None if same else database.execute(f"{earlier} LIMIT 1", key).fetchone()
    if replaced:
        database.execute("DELETE FROM records WHERE id = ?", replaced)
    date, columns = record.date and record.date.isoformat(), json.dumps(record.columns, ensure_ascii=False)
    own = database.execute(
        "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (same and same[0], *key, record.row, review, date, record.rating, columns),
    ).lastrowid
    # This source's earlier readings do not count: their rows may only have moved.
    original = database.execute(
        "SELECT 1 FROM records WHERE review = ? AND id != ? AND iif(source = ?, reading = ?, id < ?) LIMIT 1",
        (review, own, *current, own),
    ).fetchone()
    return Placed(bool(replaced), bool(original))


def sweep(database: sqlite3.Connection) -> None:
    """Removes the texts that no record holds any more."""
    unused = "SELECT id FROM reviews WHERE NOT EXISTS (SELECT 1 FROM records WHERE review = reviews.id)"
    database.execute(f"DELETE FROM words WHERE rowid IN ({unused})")
    database.execute(f"DELETE FROM reviews WHERE id IN ({unused})")


def _details(mention: Mention) -> list[str | None]:
    value = mention.value and (mention.value.low, mention.value.high, mention.value.unit)
    return [json.dumps(part, ensure_ascii=False) if part else None for part in (mention.cue, mention.attributes, value)]


def fingerprint(record: Record) -> str:
    """Spacing does not make another review, but the same few words about another drug do."""
    return text_hash(" ".join([record.drug.lower(), "\0", *record.text.split()]))
