"""Tables of reviews as records."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from medsem.errors import InputError
from medsem.formats import values
from medsem.formats.columns import PARTS, column_named, count_roles, find_roles, is_vague, no_text_column
from medsem.formats.rows import LONGEST_CELL, Row, Table
from medsem.formats.tables import read_tables
from medsem.formats.values import DateOrder
from medsem.records import Record, SetAside, text_hash

Value = TypeVar("Value")
# Told the column, the cell and what is wrong with it.
Complain = Callable[[str, str, str], None]
# More blank rows than this are no part of the table, but the way to a stray cell far below it.
_LONGEST_GAP = 1000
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
    content_hash: str = ""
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
        parts = [cells[self.roles[role]] for role in PARTS if role in self.roles] + [cells.pop(self.roles["text"])]
        text = "\n".join(part for part in parts if part)
        cells = {column: cell for column, cell in cells.items() if cell or not column.startswith("column ")}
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
    unfit = _unfit_sheets(tables, reading.text_column) if len(tables) > 1 else {}
    usable = [table for table in tables if table not in unfit] or tables[:1]
    sources = [Source(table, _roles(table, reading), reading.date_order) for table in usable]
    if "text" not in sources[0].roles:
        raise no_text_column(tables)
    left_out = tuple(f"{table.place} was not read: {why}" for table, why in unfit.items() if table not in usable)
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


def _unfit_sheets(tables: list[Table], text_column: str | None) -> dict[Table, str]:
    """The sheets that hold no reviews, each with the reason."""
    unfit = {table: "it is hidden" for table in tables if table.is_hidden}
    texts = {
        table: column_named(table.columns, text_column) if text_column else find_roles(table, {}, ["text"]).get("text")
        for table in tables
        if not table.is_hidden
    }
    has_reviews = any(text and not is_vague(text) for text in texts.values())
    for table, text in texts.items():
        if not text or (has_reviews and is_vague(text)):
            unfit[table] = "it has no column of reviews"
    return unfit


def _roles(table: Table, reading: Reading) -> dict[str, str]:
    roles = find_roles(table, reading.chosen)
    if "id" in roles and not reading.id_column and "id" not in roles["id"].lower():
        at = table.columns.index(roles["id"])
        # "Номер" may be a telephone's, and ids are shown in reports.
        if any(values.PHONE_NUMBER.fullmatch(row.cells[at].strip()) for row in islice(table.rows(), 20) if row.cells):
            del roles["id"]
    return roles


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

    count, content = 0, hashlib.blake2b(repr(source.table.columns).encode(), digest_size=12)
    for row in _up_to_last_filled(source.table.rows()):
        source.entry(row, partial(complain, row.number))
        content.update("\0".join([*row.cells, "\n"]).encode("utf-8", "surrogatepass"))
        count += 1
    notes = [f"{source.table.place}: {note}" for note in source.table.notes] + [
        f'{source.table.place}, column "{column}", row {row_ranges(rows[column, fault], 5)} ("{cell}"): {fault}'
        for (column, fault), cell in examples.items()
    ]
    return replace(source, rows=count, content_hash=content.hexdigest(), notes=tuple(notes))


def _up_to_last_filled(rows: Iterable[Row]) -> Iterator[Row]:
    blank: list[int] = []
    for row in rows:
        if row.problem or row.filled:
            yield from map(Row, blank if len(blank) <= _LONGEST_GAP else ())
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
