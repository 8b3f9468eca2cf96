"""Users' sheets of terms to link, and of terms with their right codes."""

import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from medsem.errors import InputError, InputWarning
from medsem.formats.columns import find_column
from medsem.formats.files import replacing
from medsem.formats.rows import Table
from medsem.formats.tables import read_tables
from medsem.records import AnyPath, Code
from medsem.thesaurus.releases.tabular import columns_seen, filled_rows, plain
from medsem.thesaurus.store.systems import System

_HEADERS = {
    "term": "terms?|mention|phrase|verbatim( term)?|text|термин|фраза|упоминание|текст"
    "|диагноз|diagnosis|reaction|реакция|drug|препарат",
    "code": r"(\w+ )?code|concept( id)?|код( \w+)*",
    "context": "context|контекст",
    "fold": "fold( id)?|фолд",
}
_MOST_ROWS = 1_048_576
_NO_CODE = ("-", "—", "none", "concept_less")


class Example(NamedTuple):
    """`code` is "" where no code is right. An example that `is_real` was met in use, not in a thesaurus."""

    term: str
    code: str = ""
    context: str = ""
    fold: str = ""
    row: int = 0
    is_real: bool = True


def read_terms(path: Path, column: str | None, context_column: str | None) -> list[Example]:
    return _read(path, {"term": column, "context": context_column}, ("term",))


def read_mappings(path: Path, term_column: str | None, code_column: str | None) -> list[Example]:
    """A row whose code is not filled in is passed over; "-" says that the term should get no code."""
    rows = _read(path, {"term": term_column, "code": code_column}, ("term", "code"))
    kept = [row for row in rows if row.term and row.code]
    if not kept:
        raise InputError(f"{path} has no row with both a term and a code. Check its columns.")
    if unfilled := [row.row for row in rows if not (row.term and row.code)]:
        message = (
            f"{path}: {len(unfilled)} rows lack a term or a code, and are not used. The first is row {unfilled[0]}."
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    return [row._replace(code="") if row.code.lower() in _NO_CODE else row for row in kept]


def with_known_codes(examples: Sequence[Example], system: System | None, path: Path) -> list[Example]:
    """Codes as the system spells them. One that it lacks would pass for the linker's error, so it is named."""
    if shortened := next((one for one in examples if re.fullmatch(r"\d[.,]\d*E\+\d+", one.code)), None):
        raise InputError(
            f'{path}, row {shortened.row}: a spreadsheet has shortened the code "{shortened.code}". '
            "Export the column as text."
        )
    if not system:
        return list(examples)
    nodes = {code: system.find(code) for code in {one.code for one in examples if one.code}}
    if unknown := [one for one in examples if one.code and not nodes[one.code]]:
        name, first = system.summary.system, unknown[0]
        message = (
            f'{path}: {len(unknown)} rows have a code that {name} lacks, such as "{first.code}" in row {first.row}.'
        )
        warnings.warn(message, InputWarning, stacklevel=3)
    return [one._replace(code=node.code) if (node := nodes.get(one.code)) else one for one in examples]


def check_output(output: Path, source: AnyPath | None) -> None:
    if output.suffix.lower() != ".xlsx":
        raise InputError(f"{output}: the codes are written as a workbook. Give --output a name that ends in .xlsx.")
    if source and output.exists() and Path(source).exists() and output.samefile(source):
        raise InputError(f"{output} is the sheet of terms, and would be lost. Choose another --output.")


def write_codes(results: Sequence[tuple[int | None, str, Sequence[Code]]], path: Path) -> None:
    """A row for each term, with three columns for each system. The source's other columns do not travel."""
    import xlsxwriter

    if len(results) >= _MOST_ROWS:
        raise InputError(f"A workbook cannot hold {len(results):,} rows. Use --json instead of --output.")
    systems = list(dict.fromkeys(code.system for _, _, codes in results for code in codes))
    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with replacing(path) as draft, draft.open("wb") as stream, xlsxwriter.Workbook(stream, options) as workbook:
        sheet = workbook.add_worksheet("Codes")
        headers = ["Row", "Term", *(f"{system} {part}" for system in systems for part in ("code", "name", "score"))]
        sheet.write_row(0, 0, headers, workbook.add_format({"bold": True}))
        for column, width in enumerate([7, 40, *[18, 36, 14] * len(systems)]):
            sheet.set_column(column, column, width)
        sheet.freeze_panes(1, 2)
        for number, (row, term, codes) in enumerate(results, 1):
            cells = [
                row,
                term,
                *(cell for system in systems for cell in _cells([c for c in codes if c.system == system])),
            ]
            for column, cell in enumerate(cells):
                (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)


def _cells(codes: Sequence[Code]) -> tuple[str, str, float | None]:
    names = (code.name + " (retired)" * code.is_retired for code in codes)
    return "; ".join(code.code for code in codes), "; ".join(names), min((code.score for code in codes), default=None)


def _read(path: Path, chosen: Mapping[str, str | None], needed: Sequence[str]) -> list[Example]:
    named = {plain(name) for name in chosen.values() if name}
    tables = read_tables(path, lambda cells: sum(plain(cell) in named or bool(_role(cell)) for cell in cells))
    fitting = [table for table in tables if named <= set(map(plain, table.columns))] or tables
    table = max(fitting, key=lambda table: len({_role(column) for column in table.columns}))
    for other in tables:
        if other is not table:
            warnings.warn(f"{other.place} was not read. Save it as a file of its own.", InputWarning, stacklevel=3)
    places = _places(table, chosen, needed)
    return [Example(**{role: cells[at] for role, at in places.items()}, row=row) for row, cells in filled_rows(table)]  # type: ignore[arg-type]


def _places(table: Table, chosen: Mapping[str, str | None], needed: Sequence[str]) -> dict[str, int]:
    places = {
        role: table.columns.index(find_column(table.columns, name, table.place))
        for role, name in chosen.items()
        if name
    }
    for role in [role for role in _HEADERS if role not in places]:
        found = [at for at, column in enumerate(table.columns) if _role(column) == role and at not in places.values()]
        if role in needed and len(found) != 1:
            option = "--column" if len(needed) == 1 else f"--{role}-column"
            raise InputError(f"{columns_seen([table])}. Say which holds the {role}s with {option}.")
        if found:
            places[role] = found[0]
    return places


def _role(header: str) -> str:
    return next((role for role, pattern in _HEADERS.items() if re.fullmatch(pattern, plain(header))), "")
