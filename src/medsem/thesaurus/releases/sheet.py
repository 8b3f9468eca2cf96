"""A user's own table of codes, terms and parents, such as a company's list of brands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from medsem.errors import InputError
from medsem.formats.rows import Table
from medsem.formats.tables import read_tables
from medsem.thesaurus.facts import Entry, Fact, Parent, Reference, Release, Successor, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.problems import shown, warn
from medsem.thesaurus.releases.sheet_columns import Column, find_columns
from medsem.thesaurus.releases.sources import only, stem_of, version_in_name
from medsem.thesaurus.releases.tabular import bad_row, columns_seen, filled_rows, plain, report_unread

NEEDS = 'A sheet needs the columns "code" and "term", or "код" and "название".'

_YES, _NO = re.compile("1|yes|y|true|x|да|истина"), re.compile("0|no|n|false|нет|ложь")
_RETIRED = re.compile(
    r"retired|obsolete|deprecated|inactive|withdrawn|discontinued|(устарел|устаревш|исключен|удален|отозван|снят"
    r"|архив|не ?действ|не ?актуал|не ?актив)\w*"
)
_CURRENT = re.compile(r"active|current|valid|(действ|актуал|актив)\w*")
_TERM_BREAK, _CODE_BREAK = re.compile(r"[|;\n]"), re.compile(r"[|;,\n]")


@dataclass
class _Seen:
    entries: dict[str, Entry] = field(default_factory=dict)
    # For each language, the codes that have their preferred term.
    named: dict[str, set[str]] = field(default_factory=dict)
    unnamed: dict[str, tuple[Table, int]] = field(default_factory=dict)


def recognise(cells: Sequence[str]) -> int:
    return len({column.at for column in find_columns(cells)})


def fits(table: Table) -> bool:
    return not table.is_hidden and {"code", "term"} <= {column.role for column in find_columns(table.columns)}


def read(files: Sequence[Path]) -> Release:
    path = only(files)
    tables = read_tables(path, recognise)
    if not (fitting := [table for table in tables if fits(table)]):
        raise InputError(f"{columns_seen(tables)}. {NEEDS}")
    report_unread(tables, fitting)
    return Release(stem_of(path), version_in_name(path), _facts(fitting))


def _facts(tables: Sequence[Table]) -> Iterator[Fact]:
    seen = _Seen()
    for table in tables:
        columns = find_columns(table.columns)
        if unread := [name for at, name in enumerate(table.columns) if all(column.at != at for column in columns)]:
            warn(f"{table.place}: these columns were not read: {', '.join(map(shown, unread))}.")
        for number, cells in filled_rows(table):
            filled = [(column, cells[column.at]) for column in columns if cells[column.at]]
            row = {column.role: cell for column, cell in filled}
            if "code" not in row:
                problem = f"{shown(' '.join(filter(None, cells)))} has no code"
                raise bad_row(table, number, problem, "Give every row one, or delete the row.")
            code, language = row["code"], language_code(row.get("language", ""))
            if "language" in row and not language:
                problem = f"the language {shown(row['language'])} is not known"
                raise bad_row(table, number, problem, "Write its two letters, such as ru or en.")
            if code not in seen.entries:
                seen.unnamed[code] = table, number
            yield from _entry(code, row.get("level", "").lower(), _is_retired(table, number, row), seen)
            yield from _stated(code, language, filled, seen)
    if unnamed := [code for code in seen.unnamed if not seen.entries[code].is_retired]:
        table, number = seen.unnamed[unnamed[0]]
        warn(f"{table.place}, row {number}: the code {shown(unnamed[0])} has no term ({len(unnamed):,} in all).")


def _entry(code: str, level: str, is_retired: bool, seen: _Seen) -> Iterator[Entry]:
    """A row that only adds a synonym does not undo what an earlier row said."""
    entry = Entry(code, level, is_retired)
    if before := seen.entries.get(code):
        entry = Entry(code, level or before.level, is_retired or before.is_retired)
    if entry != before:
        seen.entries[code] = entry
        yield entry


def _stated(code: str, language: str, filled: Sequence[tuple[Column, str]], seen: _Seen) -> Iterator[Fact]:
    for (_, role, detail), cell in filled:
        if role == "term":
            named = seen.named.setdefault(detail or language, set())
            yield Term(code, " ".join(cell.split()), detail or language, code not in named)
            named.add(code)
            seen.unnamed.pop(code, None)
        elif role == "synonyms":
            yield from (Term(code, text, detail or language) for text in _parts(_TERM_BREAK, cell))
        elif role == "reference":
            yield from (Reference(code, detail, target) for target in _parts(_CODE_BREAK, cell))
        elif role in ("parent", "successor"):
            others = [cell] if cell in seen.entries else _parts(_CODE_BREAK, cell)
            yield from ((Parent if role == "parent" else Successor)(code, other) for other in others if other != code)


def _parts(separator: re.Pattern[str], cell: str) -> list[str]:
    return [part for piece in separator.split(cell) if (part := piece.strip())]


def _is_retired(table: Table, number: int, row: dict[str, str]) -> bool:
    """With no word on it, a code that has a successor is retired."""
    for role in ("retired", "active", "status"):
        if role in row:
            word = plain(row[role])
            if _RETIRED.fullmatch(word) or (_YES if role == "retired" else _NO).fullmatch(word):
                return True
            if _CURRENT.fullmatch(word) or (_NO if role == "retired" else _YES).fullmatch(word):
                return False
            problem = f"{shown(row[role])} does not say whether the code is in use"
            raise bad_row(table, number, problem, 'Write "active" or "retired".')
    return "successor" in row
