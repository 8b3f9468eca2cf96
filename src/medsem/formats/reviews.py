"""Tables of reviews as records."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from medsem.errors import InputError
from medsem.formats import values
from medsem.formats.columns import count_roles, find_roles, no_text_column
from medsem.formats.rows import LONGEST_CELL, Row, Table
from medsem.formats.tables import read_tables
from medsem.formats.values import DateOrder
from medsem.records import Record, SetAside, text_hash

Value = TypeVar("Value")
# Told the column, the cell and what is wrong with it.
Complain = Callable[[str, str, str], None]
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Reading:
    """How to read a table where its headers and dates do not say."""

    id_column: str | None = None
    text_column: str | None = None
    drug_column: str | None = None
    date_column: str | None = None
    rating_column: str | None = None
    date_order: DateOrder | None = None

    @property
    def chosen(self) -> dict[str, str]:
        return {key.removesuffix("_column"): name for key, name in vars(self).items() if name and "_column" in key}


@dataclass(frozen=True)
class Source:
    """A table that has been read through once, so that a damaged one is refused before any work is done."""

    table: Table
    roles: Mapping[str, str]
    date_order: DateOrder | None
    rows: int = 0
    notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Record | SetAside]:
        """Every row under the header, in order, up to the last that is not blank."""
        for row in _up_to_last_filled(self.table.rows()):
            yield self.entry(row, lambda *_: None)

    def entry(self, row: Row, complain: Complain) -> Record | SetAside:
        if problem := row.problem or _unfit(row):
            return SetAside(row.number, "failed", problem)
        if not row.filled:
            return SetAside(row.number, "empty", "blank row")
        if tuple(cell.strip(" \ufeff") for cell in row.cells) == self.table.columns:
            return SetAside(row.number, "empty", "repeated header")
        cells = dict(zip(self.table.columns, row.cells, strict=True))
        text = cells.pop(self.roles["text"])
        for column, cell in cells.items():
            if values.SHORTENED_NUMBER.fullmatch(cell.strip()):
                complain(column, cell, "a spreadsheet has shortened this number. Export the column as text")

        def parsed(role: str, parse: Callable[[str], Value]) -> Value | None:
            if values.is_missing(cell := cells.get(self.roles.get(role, ""), "")):
                return None
            try:
                return parse(cell)
            except values.AmbiguousDateError:
                complain(self.roles[role], cell, "day and month could be either way round. Give --date-order")
            except ValueError:
                complain(self.roles[role], cell, f"this cannot be read as a {role}, so it is only kept as typed")
            return None

        return Record(
            id=parsed("id", str.strip) or text_hash(text),
            text=text,
            row=row.number,
            drug=parsed("drug", lambda cell: " ".join(cell.split())) or "",
            date=parsed("date", partial(values.parse_date, order=self.date_order)),
            rating=parsed("rating", values.parse_rating),
            columns=cells,
        )


def open_sources(path: Path, reading: Reading) -> list[Source]:
    """A source for each of the file's tables that holds reviews."""
    tables = read_tables(path, partial(count_roles, chosen=reading.chosen))
    text_only = {role: name for role, name in reading.chosen.items() if role == "text"}
    usable = [table for table in tables if len(tables) == 1 or _has_text(table, text_only)] or tables[:1]
    sources = [Source(table, find_roles(table, reading.chosen), reading.date_order) for table in usable]
    if "text" not in sources[0].roles:
        raise no_text_column(tables)
    left_out = tuple(f"{table.place} was not read: it has no text column" for table in tables if table not in usable)
    first, *others = map(_surveyed, sources)
    return [replace(first, notes=left_out + first.notes), *others]


def typed_record(text: str) -> Record:
    if problem := _unfit(Row(1, [text])):
        raise InputError(f"The text cannot be read: {problem}.")
    return Record(text_hash(text), text)


def row_ranges(rows: Iterable[int], most: int | None = None) -> str:
    """Rising numbers as "2-5, 9"; with `most`, only that many ranges and a count of the other rows."""
    ranges: list[list[int]] = []
    for row in rows:
        if ranges and ranges[-1][1] + 1 == row:
            ranges[-1][1] = row
        else:
            ranges.append([row, row])
    shown = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges[:most])
    hidden = sum(last - first + 1 for first, last in ranges[most:]) if most else 0
    return f"{shown} and {hidden} more" if hidden else shown


def _has_text(table: Table, chosen: Mapping[str, str]) -> bool:
    try:
        return "text" in find_roles(table, chosen)
    except InputError:
        # Without a chosen column the only refusal is for two text columns, which the user must hear.
        return not chosen


def _surveyed(source: Source) -> Source:
    if "date" in source.roles and not source.date_order:
        at = source.table.columns.index(source.roles["date"])
        orders = {values.evident_order(row.cells[at]) for row in source.table.rows() if row.cells} - {None}
        source = replace(source, date_order=orders.pop() if len(orders) == 1 else None)
    examples: dict[tuple[str, str], str] = {}
    rows: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def complain(row: int, column: str, cell: str, fault: str) -> None:
        examples.setdefault((column, fault), cell[:60])
        rows[column, fault].append(row)

    count = 0
    for row in _up_to_last_filled(source.table.rows()):
        source.entry(row, partial(complain, row.number))
        count += 1
    notes = [f"{source.table.place}: {note}" for note in source.table.notes] + [
        f'{source.table.place}, column "{column}", row {row_ranges(rows[column, fault], 5)} ("{cell}"): {fault}'
        for (column, fault), cell in examples.items()
    ]
    return replace(source, rows=count, notes=tuple(notes))


def _up_to_last_filled(rows: Iterable[Row]) -> Iterator[Row]:
    blank: list[int] = []
    for row in rows:
        if row.problem or row.filled:
            yield from map(Row, blank)
            blank.clear()
            yield row
        else:
            blank.append(row.number)


def _unfit(row: Row) -> str:
    for cell in row.cells:
        if len(cell) > LONGEST_CELL:
            return f"a text of {len(cell):,} characters, over the limit of {LONGEST_CELL:,}: split it"
        if _HALF_CHARACTER.search(cell):
            return "a broken character, such as half an emoji: remove it"
    return ""
