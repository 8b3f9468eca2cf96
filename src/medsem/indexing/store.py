"""Opening the index: one SQLite file."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from medsem.errors import InputError
from medsem.formats import database

INDEX = database.Kind("index", "reviews.medsem", b"msem", 2, Path(__file__).parent)


def reading(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    if not path.exists():
        raise InputError(f"{path}: there is no such index. Make one with `medsem index FILE --into {path}`.")
    return database.reading(path, INDEX)


def writing(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    if path.suffix.lower() in (".xlsx", ".xls", ".csv", ".html") and not path.exists():
        raise InputError(f"{path} is no name for an index, which `medsem report` reads. Try {path.stem}.medsem.")
    return database.writing(path, INDEX)


def is_source(index: sqlite3.Connection, path: Path) -> bool:
    sources = (Path(source) for (source,) in index.execute("SELECT path FROM sources"))
    return any(source.exists() and source.samefile(path) for source in sources)
