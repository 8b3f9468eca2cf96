"""CSV and its relatives: the separator and the quoting are found from the file."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from medsem.errors import InputError
from medsem.formats.files import open_text
from medsem.formats.rows import (
    HEADER_WITHIN,
    LONGEST_CELL,
    Recognise,
    Row,
    Table,
    empty_table,
    find_header,
    table_under,
)

# The first occurs in no text. It reads a file of one column, whose commas are part of its cells.
_ONE_COLUMN = "\x1f"
_SEPARATORS = (_ONE_COLUMN, "\t", ";", ",", "|")
_HEAD_LINES = 500


class _BrokenQuoteError(InputError):
    pass


def read_delimited(path: Path, recognise: Recognise) -> Table:
    separator, header = sniff(path, recognise)
    quoted = _is_quoted(path, separator, header)
    table = table_under(header, path, partial(_grid, path, separator, quoted))
    return table if quoted else replace(table, notes=("its quotes do not pair up, so each line was read as one row",))


def sniff(path: Path, recognise: Recognise) -> tuple[str, Row]:
    """The separator under which the header is best recognised, and then has most rows as wide as itself."""
    with open_text(path) as stream:
        lines = list(islice(iter(partial(stream.readline, 100_000), ""), _HEAD_LINES))
    candidates = []
    for separator in _SEPARATORS:
        head = list(islice(_parse(path, lines, separator, quoted=True, strict=False), HEADER_WITHIN))
        if header := find_header(head, recognise):
            width = len(header.cells)
            alike = sum(len(row.cells) == width for row in head if row.number >= header.number and width > 1)
            known = recognise(header.cells)
            # Commas in prose make many rows of two cells; only a header can vouch for a separator against them.
            candidates.append(((known, alike if known or 2 * alike > len(head) else 0), separator, header))
    if not candidates:
        raise empty_table(path)
    _, separator, header = max(candidates, key=lambda candidate: candidate[0])
    return separator, header


def _is_quoted(path: Path, separator: str, header: Row) -> bool:
    """False where quotes are plain text: read as quoting they would break or swallow rows, and every line is a row."""

    def lines_are_rows() -> bool:
        rows = (row for row in _grid(path, separator, quoted=False) if row.number >= header.number and row.filled)
        return all(len(row.cells) == len(header.cells) for row in rows)

    try:
        cells = (cell for row in _grid(path, separator, quoted=True) for cell in row.cells)
        spanning = sum("\n" in cell and separator in cell for cell in cells)
    except _BrokenQuoteError:
        if not lines_are_rows():
            raise
        return False
    return not (spanning and len(header.cells) > 2 and lines_are_rows())


def _grid(path: Path, separator: str, quoted: bool) -> Iterator[Row]:
    with open_text(path) as stream:
        yield from _parse(path, stream, separator, quoted=quoted, strict=True)


def _parse(path: Path, lines: Iterable[str], separator: str, *, quoted: bool, strict: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    quote = '"' if quoted else None
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, strict=strict, skipinitialspace=separator != "\t")
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield Row(number, cells)
    except csv.Error as error:
        raise _BrokenQuoteError(
            f"{path}, row {number + 1}: {error}. Close the quote, and double any quote inside a quoted cell. "
            f"A cell may hold {LONGEST_CELL:,} characters."
        ) from None
