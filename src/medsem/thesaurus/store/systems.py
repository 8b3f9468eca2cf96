"""Reading the store. A system's concepts stay on disk, and are asked for one by one."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from medsem.errors import InputError
from medsem.formats.database import Kind, reading
from medsem.grammar.tokens import TO_LATIN
from medsem.records import AnyPath
from medsem.thesaurus.facts import Reference, Term

STORE = Kind("thesaurus store", "thesauri.sqlite", b"msth", 1, Path(__file__).parent)


class Node(NamedTuple):
    code: str
    name: str
    level: str = ""
    is_retired: bool = False


class Summary(NamedTuple):
    system: str
    release: str
    stamp: str
    concepts: int
    retired: int
    terms: int
    languages: Sequence[str]
    levels: Sequence[str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


@dataclass(frozen=True)
class System:
    database: sqlite3.Connection
    id: int
    summary: Summary

    def rows(self, query: str, *values: object) -> list[Any]:
        """The query's first parameter is the system."""
        return self.database.execute(query, (self.id, *values)).fetchall()

    def node(self, code: str) -> Node | None:
        rows = self.rows(
            """SELECT code, coalesce((SELECT text FROM terms WHERE system = ?1 AND code = ?2 ORDER BY id), code),
            level, is_retired FROM concepts WHERE system = ?1 AND code = ?2""",
            code,
        )
        return next((Node(code, name, level, bool(is_retired)) for code, name, level, is_retired in rows), None)

    def find(self, code: str) -> Node | None:
        """As a user types it, in either letter case or alphabet."""
        return next(filter(None, map(self.node, (code, latin_code(code), code.upper(), code.lower()))), None)

    def terms(self, code: str) -> list[Term]:
        query = "SELECT code, text, language, is_preferred FROM terms WHERE system = ? AND code = ? ORDER BY id"
        return [Term(*row) for row in self.rows(query, code)]

    def terms_under(self, key: int) -> list[Term]:
        query = """SELECT code, text, language, is_preferred FROM keys CROSS JOIN terms ON id = term
            WHERE keys.system = ? AND key = ?"""
        return [Term(*row) for row in self.rows(query, key)]

    def term_text(self, term: int) -> str:
        return self._column("SELECT text FROM terms WHERE system = ? AND id = ?", term)[0]

    def references(self, code: str) -> list[Reference]:
        query = "SELECT code, other, target, closeness FROM cross_references WHERE system = ? AND code = ?"
        return [Reference(*row) for row in self.rows(query, code)]

    def parents(self, code: str) -> list[str]:
        return self._column("SELECT parent FROM parents WHERE system = ? AND code = ?", code)

    def children(self, code: str) -> list[str]:
        return self._column("SELECT code FROM parents INDEXED BY children WHERE system = ? AND parent = ?", code)

    def roots(self) -> list[str]:
        return self._column(
            """SELECT code FROM concepts WHERE system = ?1 AND NOT is_retired
            AND NOT EXISTS (SELECT 1 FROM parents WHERE system = ?1 AND parents.code = concepts.code)"""
        )

    def successors(self, code: str) -> list[str]:
        return self._column("SELECT successor FROM successors WHERE system = ? AND code = ?", code)

    def ancestors(self, code: str) -> list[str]:
        """Nearest first, and each once, since real hierarchies have cycles."""
        line = [code]
        for below in line:
            line += [parent for parent in self.parents(below) if parent not in line]
        return line[1:]

    def current(self, code: str) -> Node | None:
        """The concept that stands for this code today. One that was split, or dropped, stands for itself."""
        node, seen = self.node(code), {code}
        while node and node.is_retired and len(heirs := self.successors(node.code)) == 1 and heirs[0] not in seen:
            seen.add(heirs[0])
            node = self.node(heirs[0]) or node
        return node

    def counted_under(self, code: str) -> set[str]:
        """The code, the one that stands for it today, and all above them."""
        own = {code, node.code} if (node := self.current(code)) else {code}
        return own.union(*map(self.ancestors, own))

    def _column(self, query: str, *values: object) -> list[str]:
        return [value for (value,) in self.rows(query, *values)]


def systems_of(version: str) -> set[str]:
    """The added systems that a review was coded in, from the version of the thesauri that it is stored with."""
    return {part.partition("=")[0] for part in version.split()[1:]}


def latin_code(code: str) -> str:
    """Typed on a Russian keyboard, C43 begins with a Cyrillic letter."""
    return code.upper().translate(TO_LATIN)


def store_path(given: AnyPath | None, must_exist: bool = True) -> Path:
    if given and must_exist and not Path(given).exists():
        raise InputError(f"{given}: there is no such store. Make one with `medsem thesaurus import --store {given}`.")
    return Path(given or os.environ.get("MEDSEM_STORE") or Path.home() / ".local/share/medsem/thesauri.sqlite")


@contextmanager
def imported_systems(path: Path) -> Iterator[dict[str, System]]:
    """By name. Where there is no store, there are none."""
    if not path.exists():
        yield {}
        return
    with reading(path, STORE) as database:
        yield systems_in(database)


def systems_in(database: sqlite3.Connection) -> dict[str, System]:
    rows = database.execute("SELECT * FROM systems ORDER BY name")
    return {
        name: System(database, number, Summary(name, release, stamp, concepts, retired, terms, *map(_listed, lists)))
        for number, name, release, stamp, concepts, retired, terms, *lists in rows
    }


def unknown_system(name: str, known: Iterable[str]) -> InputError:
    return InputError(
        f'There is no system "{name}". Choose from {", ".join(sorted(set(known)))}, '
        "or load its release with `medsem thesaurus import`."
    )


def _listed(joined: str) -> list[str]:
    return joined.split("\t") if joined else []
