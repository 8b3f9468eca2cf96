import openpyxl
import pytest
import xlsxwriter
from openpyxl.cell.rich_text import TextBlock

import medsem
from medsem.reports import workbook


def test_every_linked_count_selects_that_many_highlighted_reviews(demo):
    book = openpyxl.load_workbook(demo.workbook, rich_text=True)
    linked = [(sheet.title, cell) for sheet in book for row in sheet.rows for cell in row if cell.hyperlink]
    assert {title for title, _ in linked} >= {
        "Signals",
        "Drugs",
        "Reactions",
        "Diseases",
        "Reactions by drug",
        "Effects",
        "Advice",
        "Outcome by source",
    }
    for _, cell in linked:
        sheet, cells = cell.hyperlink.location.split("!")
        rows = [book[sheet.strip("'")][row[0].row] for row in book[sheet.strip("'")][cells]]
        assert len({row[4].value for row in rows}) == cell.value
        assert all(row[0].value == "drug" or any(isinstance(p, TextBlock) for p in row[3].value) for row in rows)


def test_signals_are_those_of_the_command(demo):
    rows = list(openpyxl.load_workbook(demo.workbook)["Signals"].values)[1:]
    expected = [(s.drug, s.reaction, s.a, s.b, s.c, s.d, pytest.approx(s.ror.low)) for s in medsem.signals(demo.index)]
    assert [(*row[:2], *row[3:7], row[8]) for row in rows] == expected


def test_users_text_stays_text_and_names_stay_home(awkward_index, tmp_path):
    book = openpyxl.load_workbook(medsem.report(awkward_index, tmp_path / "a.xlsx"))
    cells = [cell for sheet in book for row in sheet.rows for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {"007", "=1+1", "<r>&</r>"} <= {str(cell.value).strip() for cell in cells}
    assert not any(cell.hyperlink and cell.hyperlink.target for cell in cells)
    assert not any("Иванова" in str(cell.value) for cell in cells)
    book = openpyxl.load_workbook(medsem.report(awkward_index, tmp_path / "a.xlsx", include_columns=["Пациент"]))
    assert "Иванова" in [row[-1] for row in book["Quotations"].values]


def test_quotations_go_on_to_further_sheets(demo, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 50)
    split = openpyxl.load_workbook(medsem.report(demo.index, tmp_path / "a.xlsx"))
    rows = [row for sheet in split if sheet.title.startswith("Quotations") for row in list(sheet.values)[1:]]
    assert "Quotations 2" in split.sheetnames
    assert rows == list(openpyxl.load_workbook(demo.workbook)["Quotations"].values)[1:]


def test_a_report_never_overwrites_its_source(tmp_path):
    with xlsxwriter.Workbook(source := tmp_path / "reviews.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text", "От нурофена тошнило"])
    before = source.read_bytes()
    medsem.index(source, into=tmp_path / "index")
    with pytest.raises(medsem.InputError, match="would be lost"):
        medsem.report(tmp_path / "index", source)
    assert source.read_bytes() == before
