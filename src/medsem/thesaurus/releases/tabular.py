"""Releases that are tables, in any format that the table reader takes."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from medsem.errors import InputError
from medsem.formats.rows import Table
from medsem.formats.tables import read_tables
from medsem.thesaurus.releases.problems import AGAIN, shown, warn

# For each role, the headers that it goes by, the usual one first and the others after "|".
Headers = Mapping[str, str]


def plain(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", header[:200].lower().replace("ё", "е")))


def positions(headers: Headers, columns: Sequence[str]) -> dict[str, int]:
    """Where the roles stand, for those that do."""
    at = {plain(column): number for number, column in reversed(list(enumerate(columns)))}
    found = {role: [at[name] for name in map(plain, names.split("|")) if name in at] for role, names in headers.items()}
    return {role: numbers[0] for role, numbers in found.items() if numbers}


def has_columns(headers: Headers, table: Table) -> bool:
    return len(positions(headers, table.columns)) == len(headers)


def table_with(headers: Headers, path: Path) -> Table:
    tables = read_tables(path, lambda cells: len(positions(headers, cells)))
    fitting = [table for table in tables if has_columns(headers, table)]
    if not fitting:
        needed = ", ".join(names.partition("|")[0] for names in headers.values())
        raise InputError(f"{columns_seen(tables)}, but needs {needed}. Check the file and the format.")
    report_unread(tables, fitting[:1])
    return fitting[0]


def columns_seen(tables: Iterable[Table]) -> str:
    return "; ".join(f"{table.place} has the columns {', '.join(map(shown, table.columns[:20]))}" for table in tables)


def report_unread(tables: Iterable[Table], read: Sequence[Table]) -> None:
    for table in tables:
        for note in table.notes if table in read else ("not read",):
            warn(f"{table.place}: {note}.")


def filled_rows(table: Table) -> Iterator[tuple[int, list[str]]]:
    # Where quotes do not pair up they are taken as text, but one left open at the very end is a cut.
    for last in deque(table.rows(), 1) if table.notes else ():
        if cut := [cell for cell in last.cells if cell.startswith('"') and cell.count('"') % 2]:
            raise bad_row(table, last.number, f"the last row is cut short in {shown(cut[0])}", "Export it again.")
    for row in table.rows():
        if row.problem:
            raise bad_row(table, row.number, row.problem, "Mend the row.")
        if any(cells := [cell.strip() for cell in row.cells]):
            yield row.number, cells


def role_rows(headers: Headers, table: Table) -> Iterator[tuple[int, list[str]]]:
    """The cells of the roles, in the order of `headers`."""
    wanted = positions(headers, table.columns).values()
    return ((number, [cells[at] for at in wanted]) for number, cells in filled_rows(table))


def bad_row(table: Table, number: int, problem: str, remedy: str = AGAIN) -> InputError:
    return InputError(f"{table.place}, row {number}: {problem}. {remedy}")
