"""Excel and OpenDocument workbooks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from medsem.errors import InputError
from medsem.formats.files import kind_of, open_bytes
from medsem.formats.rows import HEADER_WITHIN, Recognise, Row, Table, cell_text, empty_table, find_header, table_under


def read_workbook(path: Path, recognise: Recognise) -> list[Table]:
    try:
        with open_bytes(path) as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = [
                (workbook.get_sheet_by_name(about.name, load_merged_cells=kind_of(path) != ".ods"), about.visible)
                for about in workbook.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
            ]
    except BaseException as error:
        # Some damage makes the Rust reader panic, and that exception cannot be imported.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). It may be damaged or have a password: "
            "open it in a spreadsheet program and save it again as XLSX."
        ) from None
    tables = []
    for sheet, visibility in sheets:
        if header := find_header(list(islice((row for row in _grid(sheet) if row.filled), HEADER_WITHIN)), recognise):
            table = table_under(header, path, partial(_grid, sheet), sheet.name)
            tables.append(replace(table, is_hidden=visibility != SheetVisibleEnum.Visible))
    if not tables:
        raise empty_table(path)
    return tables


def _grid(sheet: CalamineSheet) -> Iterator[Row]:
    """A cell merged down several rows, as a drug's name often is beside its reviews, is given in each of them."""
    if sheet.start is None:
        return
    merged_from = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merged_from[top].append((column - sheet.start[1], bottom))
    carried: dict[int, tuple[str, int]] = {}
    # The rows start at the sheet's first, but the columns at the first that is filled.
    for at, values in enumerate(sheet.iter_rows()):
        cells = [cell_text(value) for value in values]
        carried |= {
            column: (cells[column], last) for column, last in merged_from.get(at, ()) if 0 <= column < len(cells)
        }
        for column, (text, last) in carried.items():
            if at <= last:
                cells[column] = text
        yield Row(at + 1, cells)
