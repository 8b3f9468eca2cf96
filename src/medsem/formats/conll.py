"""CoNLL: a token a line, with its tag in the last column and an empty line after each sentence."""

import re
from pathlib import Path

from medsem.errors import InputError
from medsem.formats.files import open_text
from medsem.formats.labelled import check_tag, from_bio, joined
from medsem.records import LabelledText

_DOCUMENT = "-DOCSTART-"


def read_conll(path: Path) -> list[LabelledText]:
    """Each sentence is a text of its own, unless -DOCSTART- lines group them into reviews."""
    documents: list[list[list[list[str]]]] = [[[]]]
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()
            if not cells:
                documents[-1].append([])
            elif cells[0].startswith(_DOCUMENT):
                documents.append([[]])
            elif not _is_comment(cells):
                try:
                    check_tag(cells[-1] if len(cells) > 1 else "")
                except ValueError as error:
                    raise InputError(f"{path}, row {number}: {error}. Write a token, a tab and its tag.") from None
                documents[-1][-1].append(cells)
    reviews = [[rows for rows in document if rows] for document in documents]
    reviews = [[rows] for rows in reviews[0]] if len(reviews) == 1 else list(filter(None, reviews))
    return [
        joined([from_bio(str(number), _tokens(rows), [cells[-1] for cells in rows]) for rows in review])
        for number, review in enumerate(reviews, 1)
    ]


def _is_comment(cells: list[str]) -> bool:
    """ "#" can also be a token."""
    return cells[0].startswith("# ") or (cells[0] == "#" and ("=" in cells or not re.match("O$|[BIESLU]-", cells[-1])))


def _tokens(rows: list[list[str]]) -> list[str]:
    """The first column, unless it only numbers the rows."""
    is_numbered = any(all(len(c) > 2 and c[0] == str(n) for n, c in enumerate(rows, first)) for first in (0, 1))
    return [cells[is_numbered] for cells in rows]
