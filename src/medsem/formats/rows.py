"""A table as rows of text, and how its header is found under a title."""

import datetime
import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from medsem.errors import InputError

HEADER_WITHIN = 30
LONGEST_CELL = 5_000_000

# How much a row looks like the header that the caller expects: 1 for each familiar cell.
Recognise = Callable[[Sequence[str]], int]


class Row(NamedTuple):
    """`number` is the one a spreadsheet shows. A row with a `problem` could not be read."""

    number: int
    cells: Sequence[str] = ()
    problem: str = ""

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclass(frozen=True)
class Table:
    """`rows` reads the file anew at each call, and gives every row as many cells as there are columns."""

    path: Path
    columns: tuple[str, ...]
    rows: Callable[[], Iterator[Row]]
    sheet: str = ""
    notes: tuple[str, ...] = ()
    is_hidden: bool = False

    @property
    def place(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else str(self.path)


def find_header(head: Sequence[Row], recognise: Recognise) -> Row | None:
    """The row with the most recognised headers or, with none, the first that is as full as most."""
    if not (filled := [row for row in head if row.filled]):
        return None
    usual = Counter(row.filled for row in filled).most_common(1)[0][0]
    first_full = next(row for row in filled if row.filled >= usual)
    # Further down, one cell that reads "review" is likelier a value than a header.
    likely = (row for row in filled if usual == 1 or row.number <= first_full.number or recognise(row.cells) > 1)
    return max(likely, key=lambda row: (recognise(row.cells), row.filled >= usual))


def empty_table(path: Path) -> InputError:
    return InputError(f"{path} is empty. It needs a row of headers, then a row for each record.")


def table_under(header: Row, path: Path, grid: Callable[[], Iterator[Row]], sheet: str = "") -> Table:
    width = len(header.cells)

    def rows() -> Iterator[Row]:
        for row in grid():
            if row.number <= header.number:
                continue
            if any(cell.strip() for cell in row.cells[width:]):
                problem = f"{len(row.cells)} cells under {width} columns: put quotes around a cell with the separator"
                yield Row(row.number, problem=problem)
            else:
                yield Row(row.number, [*row.cells[:width], *[""] * (width - len(row.cells))])

    return Table(path, _distinct_names(header.cells), rows, sheet)


def cell_text(value: object) -> str:
    """A typed cell as a person would have typed it: 7.0 is "7", and a missing value is empty."""
    match value:
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case float() if abs(value) >= 1e15:
            # Digits were lost when this was stored as a number, so it must not pass for an id.
            return f"{value:.14E}"
        case datetime.date():
            return value.isoformat()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
        case bytes():
            return value.decode("utf-8", "backslashreplace")
    return str(value)


def _distinct_names(cells: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return tuple(names)
