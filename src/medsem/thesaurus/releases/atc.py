"""The ATC classification as a table of codes and names."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from medsem.formats.rows import Table
from medsem.thesaurus.facts import Entry, Fact, Parent, Release, Term
from medsem.thesaurus.releases.languages import language_by_alphabet
from medsem.thesaurus.releases.problems import shown
from medsem.thesaurus.releases.sources import only, version_in_name
from medsem.thesaurus.releases.tabular import bad_row, has_columns, plain, role_rows, table_with

HEADERS = {
    "code": "atc_code|atc|код атх|атх|code|код",
    "name": "atc_name|atc level name|classification|name|название|наименование",
}
_CODE = re.compile(r"[A-Z]([0-9]{2}([A-Z]([A-Z]([0-9]{2})?)?)?)?")
_LENGTHS = (1, 3, 4, 5, 7)


def fits(table: Table) -> bool:
    """A list of drugs has ATC codes too, but not the groups above them."""
    if not has_columns(HEADERS, table):
        return False
    if plain(table.columns[0]) == "atc code" and plain(table.columns[1]).startswith("atc"):
        return True
    codes = [row[0] for _, row in islice(role_rows(HEADERS, table), 5)]
    return len(table.columns) == 2 and all(map(_CODE.fullmatch, codes)) and {1, 3, 4} <= set(map(len, codes))


def read(files: Sequence[Path]) -> Release:
    path = only(files)
    return Release("atc", version_in_name(path), _facts(table_with(HEADERS, path)))


def _facts(table: Table) -> Iterator[Fact]:
    for number, (code, name) in role_rows(HEADERS, table):
        if not (_CODE.fullmatch(code) and name):
            problem = f"{shown(f'{code} {name}')} is not an ATC code with a name"
            raise bad_row(table, number, problem, "Mend the row: a code looks like N02BE01, in Latin letters.")
        above = _LENGTHS.index(len(code))
        yield Entry(code, str(above + 1))
        yield Term(code, name, language_by_alphabet(name), True)
        if above:
            yield Parent(code, code[: _LENGTHS[above - 1]])
