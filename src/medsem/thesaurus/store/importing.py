"""Writing a release into the store. The caller holds the transaction, so a fault leaves the store as it was."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from medsem.errors import InputError
from medsem.thesaurus.facts import Entry, Fact, Parent, Reference, Successor, Term
from medsem.thesaurus.keys import stored_keys
from medsem.thesaurus.store.systems import System, systems_in

_TABLES: dict[type[Fact], str] = {
    Entry: "concepts",
    Term: "terms",
    Parent: "parents",
    Reference: "cross_references",
    Successor: "successors",
}
_DERIVED = ("keys", "centres", "cells")
_BATCH = 20_000
_KNOWN = "IN (SELECT code FROM concepts WHERE system = :system)"


def save_facts(database: sqlite3.Connection, name: str, release: str, facts: Iterable[Fact]) -> list[str]:
    """Puts a release in the place of the system's last one. Returns notes on what is not as the release gave it."""
    earlier = systems_in(database).get(name)
    stamp = _stage(database, facts, earlier.summary.stamp if earlier else "")
    if not database.execute("SELECT 1 FROM new_concepts").fetchone():
        raise InputError(f"The release of {name} has no concepts. Check that it is whole, or name its --format.")
    notes, languages = [], {language for (language,) in database.execute("SELECT DISTINCT language FROM new_terms")}
    database.execute("INSERT OR IGNORE INTO systems VALUES (NULL, ?, '', '', 0, 0, 0, '', '')", (name,))
    system = systems_in(database)[name]
    if earlier:
        is_translation = (
            "" not in languages and bool(earlier.summary.languages) and languages.isdisjoint(earlier.summary.languages)
        )
        notes += _carry_over(system, is_translation)
        release = " + ".join(filter(None, [earlier.summary.release * is_translation, release]))
    _clear(system)
    notes += _move_in(system)
    _summarise(system, release, stamp)
    for table in _TABLES.values():
        database.execute(f"DROP TABLE new_{table}")
    return notes


def save_keys(system: System) -> None:
    """Sorted on disk first: an index fills many times faster in order."""
    database = system.database
    database.execute("CREATE TEMP TABLE new_keys (key, term)")
    terms = database.execute("SELECT id, text FROM terms WHERE system = ?", (system.id,))
    keys = ((key, term) for term, text in terms for key in stored_keys(text))
    database.executemany("INSERT INTO new_keys VALUES (?, ?)", keys)
    system.rows("INSERT INTO keys SELECT ?, key, term FROM new_keys ORDER BY key, term")
    database.execute("DROP TABLE new_keys")


def remove_system(system: System) -> None:
    _clear(system)
    system.rows("DELETE FROM systems WHERE id = ?")


def _stage(database: sqlite3.Connection, facts: Iterable[Fact], earlier_stamp: str) -> str:
    for kind, table in _TABLES.items():
        database.execute(f"CREATE TEMP TABLE new_{table} ({', '.join(kind._fields)})")
    stamp, stream = hashlib.blake2b(earlier_stamp.encode(), digest_size=6), iter(facts)
    while batch := list(islice(stream, _BATCH)):
        by_kind = defaultdict(list)
        for fact in batch:
            by_kind[type(fact)].append(fact)
        for kind, rows in by_kind.items():
            marks = ", ".join("?" * len(kind._fields))
            database.executemany(f"INSERT INTO new_{_TABLES[kind]} VALUES ({marks})", rows)
            stamp.update(repr(list(map(tuple, rows))).encode())
    return stamp.hexdigest()


def _carry_over(system: System, is_translation: bool) -> list[str]:
    """An index may hold any code of an earlier release, so none is forgotten. Nor is a language."""
    system.database.execute(
        "CREATE TEMP TABLE gone AS SELECT code FROM concepts WHERE system = ? EXCEPT SELECT code FROM new_concepts",
        (system.id,),
    )
    retiring = system.rows("SELECT count(*) FROM concepts WHERE system = ? AND code IN gone AND NOT is_retired")[0][0]
    system.rows(
        "INSERT INTO new_concepts SELECT code, level, is_retired OR ?2 FROM concepts "
        "WHERE system = ?1 AND code IN gone",
        not is_translation,
    )
    # A release often gives a retired code no more than its successor.
    system.database.execute("INSERT INTO gone SELECT code FROM new_concepts WHERE is_retired")
    system.rows(
        """INSERT INTO new_terms SELECT code, text, language, is_preferred FROM terms WHERE system = ?
        AND (code IN gone OR language NOT IN (SELECT DISTINCT language FROM new_terms) AND language != ''
            AND '' NOT IN (SELECT DISTINCT language FROM new_terms)) ORDER BY id"""
    )
    for table, columns in (
        ("parents", "parent"),
        ("cross_references", "other, target, closeness"),
        ("successors", "successor"),
    ):
        kept = f"system = ?1 AND (?2 OR code IN gone) AND code NOT IN (SELECT code FROM new_{table})"
        system.rows(f"INSERT INTO new_{table} SELECT code, {columns} FROM {table} WHERE {kept}", is_translation)
    system.database.execute("DROP TABLE gone")
    if is_translation:
        return ["It shares no language with the loaded release, so the two were joined."]
    return [f"{retiring:,} codes of the last release are not in this one, and are kept as retired."] * bool(retiring)


def _clear(system: System) -> None:
    for table in (*_TABLES.values(), *_DERIVED):
        system.rows(f"DELETE FROM {table} WHERE system = ?")


def _move_in(system: System) -> list[str]:
    def run(statement: str) -> sqlite3.Cursor:
        return system.database.execute(statement, {"system": system.id})

    run("INSERT OR REPLACE INTO concepts SELECT :system, * FROM new_concepts ORDER BY code, rowid")
    # A preferred term comes first, in English if there is one.
    run(
        f"""INSERT INTO terms SELECT NULL, :system, code, text, language, max(is_preferred) FROM new_terms
        WHERE code {_KNOWN} GROUP BY code, text, language
        ORDER BY code, max(is_preferred) DESC, language != 'en', min(rowid)"""
    )
    for table, condition in (
        ("parents", f"parent {_KNOWN} AND parent != code"),
        ("cross_references", "1"),
        ("successors", "1"),
    ):
        run(
            f"INSERT OR IGNORE INTO {table} SELECT :system, * FROM new_{table} "
            f"WHERE code {_KNOWN} AND {condition} ORDER BY code"
        )
    notes = []
    for table, column, what in (("parents", "parent", "parents"), ("terms", "code", "codes that have terms")):
        count, example = run(
            f"SELECT count(DISTINCT {column}), min({column}) FROM new_{table} WHERE {column} NOT {_KNOWN}"
        ).fetchone()
        notes += [f"{count:,} {what}, such as {example}, are not concepts of the release, and were left out."] * bool(
            count
        )
    return notes


def _summarise(system: System, release: str, stamp: str) -> None:
    def distinct(column: str, table: str) -> str:
        return "\t".join(
            sorted(one for (one,) in system.rows(f"SELECT DISTINCT {column} FROM {table} WHERE system = ?") if one)
        )

    system.rows(
        """UPDATE systems SET (release, stamp, languages, levels) = (?2, ?3, ?4, ?5),
        (concepts, retired) = (SELECT count(*), sum(is_retired) FROM concepts WHERE system = ?1),
        terms = (SELECT count(*) FROM terms WHERE system = ?1) WHERE id = ?1""",
        release,
        stamp,
        distinct("language", "terms"),
        distinct("level", "concepts"),
    )
