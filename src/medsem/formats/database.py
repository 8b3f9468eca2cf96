"""A SQLite file of medsem's, with a format number: opened, made, upgraded, or refused by name."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from medsem.errors import InputError

_WAIT_SECONDS = 30


class Kind(NamedTuple):
    """`schemas` is the folder of the files `schema-N.sql`, each of which adds to the one before."""

    name: str
    example: str
    application_id: bytes
    format: int
    schemas: Path


@contextmanager
def reading(path: Path, kind: Kind) -> Iterator[sqlite3.Connection]:
    """A snapshot: what a writer commits meanwhile is not seen."""
    with _connection(path, kind) as database, transaction(database, "DEFERRED"):
        # An older file is not changed by reading: the tables that it lacks stand in memory, empty.
        for statement in statements_after(_format(database, path, kind), kind):
            database.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))
        database.execute("PRAGMA query_only = ON")
        yield database


@contextmanager
def writing(path: Path, kind: Kind) -> Iterator[sqlite3.Connection]:
    """Makes the file if there is none, and brings an older one up to date."""
    with _connection(path, kind) as database:
        if _is_empty(database):
            database.execute("PRAGMA journal_mode = WAL")
        with transaction(database):
            if statements := statements_after(0 if _is_empty(database) else _format(database, path, kind), kind):
                for statement in statements:
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {int.from_bytes(kind.application_id)}")
                database.execute(f"PRAGMA user_version = {kind.format}")
        database.execute("PRAGMA foreign_keys = ON")
        yield database


@contextmanager
def transaction(database: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    database.execute(f"BEGIN {mode}")
    with database:
        yield


def statements_after(found: int, kind: Kind) -> list[str]:
    files = (kind.schemas / f"schema-{number}.sql" for number in range(found + 1, kind.format + 1))
    return [statement for file in files for statement in file.read_text("utf-8").split(";\n") if statement.strip()]


@contextmanager
def _connection(path: Path, kind: Kind) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {path.parent} cannot be made ({error.strerror}). Choose another.") from None
    try:
        connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        with closing(connection) as database:
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise _another_file(path, kind) from None
        # The other subclasses mean a fault of ours, not of the file.
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise InputError(
            f"The {kind.name} {path} cannot be used ({error}). Check that it is a whole file that you may write, "
            "that the disk has room, and that no other program is writing to it."
        ) from None


def _is_empty(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchone()


def _format(database: sqlite3.Connection, path: Path, kind: Kind) -> int:
    if database.execute("PRAGMA application_id").fetchone()[0] != int.from_bytes(kind.application_id):
        raise _another_file(path, kind)
    if (found := database.execute("PRAGMA user_version").fetchone()[0]) > kind.format:
        raise InputError(
            f"{path} is a medsem {kind.name} of format {found}, and this medsem reads up to format {kind.format}. "
            "Upgrade medsem."
        )
    return int(found)


def _another_file(path: Path, kind: Kind) -> InputError:
    return InputError(f"{path} is not a medsem {kind.name}, and was left as it is. Name one, such as {kind.example}.")
