"""Indexes written by released versions. The files are never made again."""

import shutil
from pathlib import Path

import medsem
from tests.helpers import save_csv


def test_format_1_is_read_whole_and_added_to(tmp_path):
    index = shutil.copy(Path(__file__).with_name("format-1.medsem"), tmp_path)
    before = Path(index).read_bytes()
    assert [(hit.id, hit.source, hit.row) for hit in medsem.search(index, "тошнит")] == [("007", "march.csv", 2)]
    assert [(s.drug, s.reaction, s.a, s.b, s.c, s.d) for s in medsem.signals(index)] == [
        ("ibuprofen", "nausea", 1, 0, 0, 1)
    ]
    page = medsem.report(index, tmp_path / "a.html", include_columns=["city"]).read_text("utf-8")
    assert all(fact in page for fact in ("Тверь", "2024-03-05", "J11.1", "no words in the text): row 4"))
    assert Path(index).read_bytes() == before
    assert medsem.index(save_csv(tmp_path / "a.csv", [(1, "Появилась сыпь")]), into=index).reviews == 3
    assert [hit.id for hit in medsem.search(index, "тошнит")] == ["007"]
    assert "under advice: 2 of the reviews" in medsem.report(index, tmp_path / "a.html").read_text("utf-8")


def test_format_2_is_read_whole_and_added_to(tmp_path):
    index = shutil.copy(Path(__file__).with_name("format-2.medsem"), tmp_path)
    before = Path(index).read_bytes()
    assert [(hit.id, hit.row) for hit in medsem.search(index, "headache")] == [("008", 3)]
    assert [(s.drug, s.reaction, s.a, s.b, s.c, s.d) for s in medsem.signals(index)] == [
        ("ibuprofen", "nausea", 1, 0, 0, 2)
    ]
    page = medsem.report(index, tmp_path / "a.html", include_columns=["city"]).read_text("utf-8")
    assert all(fact in page for fact in ("Leeds", "2024-03-05", "J11.1", "Doctor", "no words in the text): row 5"))
    assert Path(index).read_bytes() == before
    assert medsem.index(save_csv(tmp_path / "a.csv", [(1, "Появилась сыпь")]), into=index).reviews == 4
    assert [hit.id for hit in medsem.search(index, "тошнит")] == ["007"]
