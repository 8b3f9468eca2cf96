"""Opening the index: one SQLite file with a format number."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from medsem.errors import InputError

FORMAT = 2
_APPLICATION_ID = int.from_bytes(b"msem")
_WAIT_SECONDS = 30


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A snapshot: what a running `index` commits meanwhile is not seen."""
    if not path.exists():
        raise InputError(f"{path}: there is no such index. Make one with `medsem index FILE --into {path}`.")
    with _connection(path) as database, transaction(database, "DEFERRED"):
        # An older index is not changed by reading: the tables that it lacks stand in memory, empty.
        for statement in _statements_after(_format(database, path)):
            database.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))
        database.execute("PRAGMA query_only = ON")
        yield database


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Makes the index if there is none, and brings an older one up to date."""
    if path.suffix.lower() in (".xlsx", ".xls", ".csv", ".html") and not path.exists():
        raise InputError(f"{path} is no name for an index, which `medsem report` reads. Try {path.stem}.medsem.")
    with _connection(path) as database:
        if _is_empty(database):
            database.execute("PRAGMA journal_mode = WAL")
        with transaction(database):
            if statements := _statements_after(0 if _is_empty(database) else _format(database, path)):
                for statement in statements:
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
        database.execute("PRAGMA foreign_keys = ON")
        yield database


@contextmanager
def transaction(database: sqlite3.Connection, kind: str = "IMMEDIATE") -> Iterator[None]:
    database.execute(f"BEGIN {kind}")
    with database:
        yield


def is_source(database: sqlite3.Connection, path: Path) -> bool:
    sources = (Path(source) for (source,) in database.execute("SELECT path FROM sources"))
    return any(source.exists() and source.samefile(path) for source in sources)


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {path.parent} cannot be made ({error.strerror}). Choose another.") from None
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise _not_an_index(path) from None
        # The other subclasses mean a fault of ours, not of the file.
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise InputError(
            f"The index {path} cannot be used ({error}). Check that it is a whole file that you may write, "
            "that the disk has room, and that no other program is writing to it."
        ) from None


def _is_empty(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchone()


def _statements_after(found: int) -> list[str]:
    """Each format's file adds to the one before."""
    files = (Path(__file__).with_name(f"schema-{number}.sql") for number in range(found + 1, FORMAT + 1))
    return [statement for file in files for statement in file.read_text("utf-8").split(";\n") if statement.strip()]


def _format(database: sqlite3.Connection, path: Path) -> int:
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise _not_an_index(path)
    if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(
            f"{path} is an index of format {found}, and this medsem reads up to format {FORMAT}. Upgrade medsem."
        )
    return int(found)


def _not_an_index(path: Path) -> InputError:
    return InputError(f"{path} is not a medsem index, and was left as it is. Name an index, such as reviews.medsem.")
