"""The Russian health ministry's table of ICD-10, OID 1.2.643.5.1.13.13.11.1005."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from medsem.formats.rows import Table
from medsem.thesaurus.facts import Entry, Fact, Parent, Release, Term
from medsem.thesaurus.releases.problems import shown
from medsem.thesaurus.releases.sources import name_of, only, version_in_name
from medsem.thesaurus.releases.tabular import bad_row, has_columns, role_rows, table_with

HEADERS = {"id": "ID", "code": "MKB_CODE", "name": "MKB_NAME", "parent": "ID_PARENT", "actual": "ACTUAL"}

fits = partial(has_columns, HEADERS)


def read(files: Sequence[Path]) -> Release:
    path = only(files)
    version = re.search(r"[_ v-](\d+\.\d+)(?![.]?\d)", name_of(path))
    return Release("icd10", version[1] if version else version_in_name(path), _facts(table_with(HEADERS, path)))


def _facts(table: Table) -> Iterator[Fact]:
    rows = list(role_rows(HEADERS, table))
    for number, (_, code, name, _, actual) in rows:
        if not (code and name and actual in ("0", "1")):
            raise bad_row(table, number, f"{shown(f'{code};{name};{actual}')} is not a code, a name and 0 or 1")
    codes = {row[0]: row[1] for _, row in rows}
    current = {row[1] for _, row in rows if row[4] == "1"}
    for number, (_, code, name, parent, actual) in rows:
        if actual == "0" and code in current:
            continue  # The code was given out again, perhaps with another meaning.
        if parent and parent not in codes:
            raise bad_row(table, number, f"the parent of {code} has the ID {shown(parent)}, which no row has")
        yield Entry(code, _level(code), actual == "0")
        yield Term(code, name, "ru", True)
        if parent and codes[parent] != code:
            yield Parent(code, codes[parent])


def _level(code: str) -> str:
    if code.isalpha():
        return "chapter"
    return "block" if "-" in code else "subcategory" if "." in code else "category"
