"""Faults that tools of this kind are known for."""

import datetime

import pytest

import medsem
from medsem.formats.reviews import Reading, open_sources
from medsem.safety.disproportionality import measure
from tests.helpers import query, save_csv


def test_the_control_table():
    measures = measure(20, 80, 40, 860)
    assert (measures.prr.value, measures.ic.value) == pytest.approx((4.5, 1.657), abs=0.001)
    assert measures.ror == pytest.approx((5.375, 3.00, 9.63), abs=0.005)
    assert (measures.flagged, measures.note) == (True, "")


def test_a_zero_cell_is_corrected_and_labelled():
    measures = measure(3, 7, 0, 90)
    assert measures.ror.value == pytest.approx(3.5 * 90.5 / (7.5 * 0.5))
    assert "zero cell" in measures.note


def test_a_file_of_one_drug_has_no_comparator(tmp_path):
    rows = [(number, f"От нурофена тошнило {number} дня") for number in (2, 3, 4)] + [(5, "Хорошее средство")]
    medsem.index(save_csv(tmp_path / "a.csv", rows), into=tmp_path / "index")
    [signal] = [signal.to_json() for signal in medsem.signals(tmp_path / "index")]
    assert [signal[key] for key in ("a", "prr", "ror", "ic", "flagged")] == [3, None, None, None, False]
    assert signal["note"] == "no comparator"
    assert "No comparator" in medsem.report(tmp_path / "index", tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1251"])
def test_a_spreadsheets_csv(tmp_path, encoding):
    (tmp_path / "a.csv").write_bytes('id;отзыв;оценка\r\n007;"сыпь;\r\nзуд";4,5\r\n'.encode(encoding))
    [result] = medsem.annotate(tmp_path / "a.csv")
    assert (result.id, result.text) == ("007", "сыпь;\r\nзуд")
    assert [mention.concepts for mention in result.mentions] == [("rash",), ("pruritus",)]
    medsem.index(tmp_path / "a.csv", into=tmp_path / "index")
    assert query(tmp_path / "index", "SELECT key, rating FROM records") == [("007", 4.5)]


def test_a_code_damaged_by_a_spreadsheet_is_reported_not_guessed(tmp_path):
    path = save_csv(tmp_path / "a.csv", [("3.6E+07", "2024-03-05", "Сыпь")], ("код", "дата", "отзыв"))
    [source] = open_sources(path, Reading())
    [record] = source
    assert (record.columns["код"], record.date) == ("3.6E+07", datetime.date(2024, 3, 5))
    [note] = medsem.index(path, into=tmp_path / "index").sources[0].notes
    assert 'column "код", row 2 ("3.6E+07"): a spreadsheet has shortened this number' in note
