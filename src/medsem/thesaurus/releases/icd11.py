"""WHO's table of an ICD-11 linearisation, in English or with translated titles."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from medsem.formats.files import kind_of
from medsem.formats.rows import Table
from medsem.thesaurus.facts import Entry, Fact, Parent, Release, Term
from medsem.thesaurus.releases.languages import KNOWN_LANGUAGES, language_by_alphabet
from medsem.thesaurus.releases.problems import shown
from medsem.thesaurus.releases.sources import only, stem_of, version_in_name
from medsem.thesaurus.releases.tabular import bad_row, filled_rows, has_columns, positions, table_with

HEADERS = {"code": "Code", "block": "BlockId", "title": "Title", "kind": "ClassKind", "chapter": "ChapterNo"}
_OPTIONAL = {"english": "TitleEN", "address": "Linearization URI|Linearization (release) URI|Foundation URI"}
_DASHES = re.compile(r"(?:-(?:\s+|$))*")

fits = partial(has_columns, HEADERS)


def read(files: Sequence[Path]) -> Release:
    # WHO's zip holds the table twice, and a workbook has no quoting to go wrong.
    workbooks = {stem_of(file) for file in files if kind_of(file) == ".xlsx"}
    path = only([file for file in files if kind_of(file) == ".xlsx" or stem_of(file) not in workbooks])
    table = table_with(HEADERS, path)
    versions = [column.partition(":")[2].strip() for column in table.columns if column.startswith("Version:")]
    language = KNOWN_LANGUAGES.get(stem_of(path).rpartition("-")[2], "")
    return Release("icd11", versions[0] if versions else version_in_name(path), _facts(table, language))


def _facts(table: Table, language: str) -> Iterator[Fact]:
    at = positions(HEADERS | _OPTIONAL, table.columns)
    above: list[tuple[int, str]] = []
    seen: set[str] = set()
    for number, cells in filled_rows(table):
        row = {role: cells[column] for role, column in at.items()}
        (depth, title), (english_depth, english) = _split(row["title"]), _split(row.get("english", ""))
        code, depth = _code(row, seen), max(depth, english_depth)
        if not (code and row["kind"] and row["chapter"] and (title or english)):
            raise bad_row(table, number, f"{shown(title or code or cells[0])} lacks a code, title, kind or chapter")
        seen.add(code)
        yield Entry(code, row["kind"].lower())
        if title and title != english:
            guess = language_by_alphabet(title)
            yield Term(code, title, language or ("" if english and guess == "en" else guess), True)
        if english:
            yield Term(code, english, "en", True)
        while above and above[-1][0] >= depth:
            above.pop()
        if above:
            yield Parent(code, above[-1][1])
        above.append((depth, code))


def _split(title: str) -> tuple[int, str]:
    """A dash before the title for each step down from the chapter."""
    if title.startswith('"-'):
        title = title[1:].removesuffix('"')
    name = _DASHES.sub("", title, count=1)
    return title.count("-") - name.count("-"), name


def _code(row: dict[str, str], seen: set[str]) -> str:
    """Chapters and blocks have no code, and some blocks no id but the one in their address."""
    if row["kind"].lower() == "chapter":
        return row["chapter"].zfill(2) if row["chapter"].isdecimal() else row["chapter"]
    block = "" if row["block"] in seen else row["block"]
    return row["code"] or block or re.sub(r"^.*?/(?=\d+(/[a-z]+)?$)", "", row.get("address", ""))
