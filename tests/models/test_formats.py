"""Model folders written by released versions, with a toy encoder and invented texts. They are never made again."""

from pathlib import Path

import pytest

import medsem
from tests.helpers import annotated, save_csv

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))


@pytest.mark.parametrize("model", FOLDERS, ids=lambda path: path.name)
def test_it_annotates_and_indexes_as_it_did(model, tmp_path):
    text = "вчера боль в шее и спине снова"
    assert [(mention.label, mention.spans) for mention in annotated(text, model).mentions] == [
        ("ADR", ((6, 12), (19, 24))),
        ("ADR", ((6, 16),)),
        ("Note", ((6, 24),)),
    ]
    medsem.index(save_csv(tmp_path / "a.csv", [(1, text), (2, "It hurts")]), into=tmp_path / "index", model=model)
    page = medsem.report(tmp_path / "index", tmp_path / "a.html").read_text("utf-8")
    assert all(fact in page for fact in ("back pain", "Other language (in English): row 3", "Left out here"))
