"""Files of one record a line, read at speed."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from medsem.errors import InputError
from medsem.formats.files import open_bytes
from medsem.thesaurus.releases.problems import AGAIN, damaged, shown

Opener = Callable[[Path], AbstractContextManager[IO[str]]]


@contextmanager
def open_utf8(path: Path) -> Iterator[IO[str]]:
    """For formats that prescribe UTF-8. A guess would go wrong on a file whose first megabytes are ASCII."""
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, "utf-8-sig", newline="\n")


def lines(path: Path, opener: Opener = open_utf8, ending: str = "\n") -> Iterator[tuple[int, str]]:
    """Numbered lines that are not blank. The last must close with a line break or `ending`, or it was cut short."""
    number = 0
    with opener(path) as stream:
        try:
            for number, line in enumerate(stream, 1):
                if (text := line.rstrip("\r\n")) and not text.isspace():
                    if text is line and not line.endswith(ending):
                        remedy = f"{AGAIN} If the line is whole, end it with a line break."
                        raise damaged(path, number, f"the last line, {shown(line)}, is cut short", remedy)
                    yield number, text
        except UnicodeDecodeError as error:
            # Text is decoded a block ahead of the line in hand.
            number += 1 + error.object.count(b"\n", 0, error.start)
            problem = f"the byte {error.object[error.start]:#x} is not {error.encoding}"
            raise damaged(path, number, problem, f"{AGAIN} If it was edited, save it as UTF-8.") from None


def closed_rows(path: Path, separator: str, width: int, opener: Opener = open_utf8) -> Iterator[tuple[int, list[str]]]:
    """Rows with no header, in which the separator closes every field."""
    for number, line in lines(path, opener, separator):
        cells = line.split(separator)
        if len(cells) != width + 1 or cells.pop() or not cells[0]:
            problem = f'{shown(line)} is not {width} fields, each closed by "{separator}", of which the first is filled'
            raise damaged(path, number, problem)
        yield number, cells


def tabbed_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Rows with no quoting, under a header that starts with `columns`."""
    numbered = lines(path)
    number, line = next(numbered, (1, ""))
    header = line.lower().split("\t")
    if header[: len(columns)] != [column.lower() for column in columns]:
        raise damaged(path, number, f"the header is {shown(line)}, not {', '.join(columns)}")
    width = len(header)
    for number, line in numbered:
        cells = line.split("\t")
        if len(cells) != width:
            raise damaged(path, number, f"{shown(line)} has {len(cells)} fields, not {width}")
        if not cells[0]:
            raise damaged(path, number, f"{shown(line)} has no {columns[0]}")
        yield number, cells


def no_rows(path: Path) -> InputError:
    return InputError(f"{path} holds no records. {AGAIN}")
