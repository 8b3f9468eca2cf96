"""An index and the thesauri that are imported after it was made."""

import shutil
from pathlib import Path

import pytest

import medsem
from medsem.reviews.tagger import Tagger
from tests.helpers import query, save_csv
from tests.thesaurus.releases.samples import SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::medsem.InputWarning")
REVIEWS = [
    ("1", "Нурофен", "От него тошнило."),
    ("2", "Миг 400", "Появилась тошнота и рвота."),
    ("3", "Кетонал", "После таблетки заболела голова."),
    ("4", "Супрастин", "Помог, тошноты не было."),
    ("5", "Хренофен", "От него была рвота."),
]
REACTIONS = [("GI", "Gut trouble"), ("X1", "Nausea", "GI"), ("X3", "Vomiting", "GI"), ("H", "Headache")]


@pytest.fixture
def index(tmp_path):
    return lambda: medsem.index(save_csv(tmp_path / "a.csv", REVIEWS, ("id", "drug", "text")), into=tmp_path / "index")


def findings(index):
    tables = ("mentions", "codes", "relations", "drugs", "attributions", "details", "drug_codes")
    return [query(index, f"SELECT * FROM {table}") for table in tables]


def cells(index, **options):
    return {(s.drug_key, s.reaction_key): (s.a, s.b, s.c, s.d) for s in medsem.signals(index, **options)}


def test_recoding_gives_what_a_new_index_would_without_tagging(demo, load, tmp_path, monkeypatch):
    load("toy", *REACTIONS, ("N", "Нурофен"))
    old = shutil.copy(demo.index, tmp_path / "old")
    medsem.index(demo.index.with_name("invented-reviews.csv"), into=tmp_path / "new")
    monkeypatch.setattr(Tagger, "tag", lambda _, texts, **__: [pytest.fail("tagged again") for _ in texts])
    assert medsem.index(into=old, workers=1).recoded == demo.account.reviews
    assert findings(old) == findings(tmp_path / "new") != findings(demo.index)
    assert medsem.index(into=old).recoded == 0
    medsem.thesaurus.remove("toy")
    with pytest.raises(medsem.InputError, match="has codes of toy"):
        medsem.index(demo.index.with_name("invented-reviews.csv"), into=old)
    assert {s.reaction_key for s in medsem.signals(old, reactions_by="toy")} == {"X1", "X3", "H"}
    assert medsem.index(into=old, workers=1).recoded == demo.account.reviews
    assert findings(old) == findings(demo.index)


def test_an_index_of_format_1_is_recoded(load, tmp_path):
    index = shutil.copy(Path(__file__).parents[1] / "indexing/format-1.medsem", tmp_path)
    assert cells(index, drugs_by="atc:3") == {("M01A", "nausea"): (1, 0, 0, 1)}
    load("toy", *REACTIONS)
    assert medsem.index(into=index).recoded == 2
    assert cells(index, reactions_by="toy") == {("ibuprofen", "X1"): (1, 0, 0, 1)}


def test_a_successor_finds_the_old_records_and_a_dropped_code_is_flagged(index, load, tmp_path):
    load("toy", *REACTIONS)
    index()
    load("toy", ("GI", "Gut trouble"), ("X1", "Nausea", "", "X2"), ("X2", "Queasiness", "GI"), ("H", "Headache"))
    for _ in ("as it was coded", "recoded"):
        assert [hit.id for hit in medsem.search(tmp_path / "index", "concept:X2")] == ["1", "2"]
        assert [hit.id for hit in medsem.search(tmp_path / "index", "concept:x3")] == ["2", "5"]
        assert len(medsem.search(tmp_path / "index", "concept:toy:X1")) == 2
        retired = {s.reaction_key: s.retired for s in medsem.signals(tmp_path / "index", reactions_by="toy")}
        assert retired == {"X2": (), "X3": ("X3",), "H": ()}
        medsem.index(into=tmp_path / "index")


@pytest.mark.usefixtures("store")
def test_search_by_a_code_goes_down_the_hierarchy(index, tmp_path):
    index()
    [hit] = medsem.search(tmp_path / "index", "concept:М01А concept:icd10:r11 появилась")
    assert [hit.text[start:end] for start, end in hit.spans] == ["Появилась", "тошнота", "рвота"]
    with pytest.raises(medsem.InputError, match="medsem link"):
        medsem.search(tmp_path / "index", "concept:nope")
    with pytest.raises(medsem.InputError, match="concept:atc:R06 or concept:icd10:R06"):
        medsem.search(tmp_path / "index", "concept:R06")


def test_a_reaction_is_not_held_against_another_brand_of_the_ingredient(load, tmp_path):
    load("brands", ("Z", "Зодак"), ("C", "Цетрин"))
    rows = [
        ("1", "Зодак", "Перешла с зодака на цетрин, от цетрина появилась сыпь."),
        ("2", "Зодак; Цетрин", "От них появилась сонливость."),
        ("3", "Зодак капли 20 мл", "От него тошнило."),
    ]
    medsem.index(save_csv(tmp_path / "a.csv", rows, ("id", "drug", "text")), into=tmp_path / "index")
    assert set(cells(tmp_path / "index", drugs_by="brands")) == {
        ("Z", "somnolence"),
        ("C", "somnolence"),
        ("Z", "nausea"),
    }


def test_signals_by_system_and_level_count_each_review_once(index, load, tmp_path):
    index()
    path = tmp_path / "index"
    with pytest.warns(medsem.InputWarning, match="1 reviews are about no drug that has a code of atc"):
        assert cells(path, drugs_by="ATC:3", reactions_by="icd10") == {
            ("M01A", "R11"): (2, 1, 0, 1),
            ("M01A", "R51"): (1, 2, 0, 1),
        }
    load("toy", *REACTIONS)
    load("brands", ("ours", "Our brands"), ("N", "Нурофен", "ours"), ("K", "Хренофен", "ours"), ("M", "Миг 400"))
    with pytest.raises(medsem.InputError, match="medsem index --into"):
        cells(path, reactions_by="toy")
    index()
    assert cells(path, reactions_by="toy:1")["ibuprofen", "GI"] == (2, 0, 1, 2)
    assert cells(path, drugs_by="brands:1", reactions_by="toy:1") == {
        ("ours", "GI"): (2, 0, 1, 0),
        ("M", "GI"): (1, 0, 2, 0),
    }
    with pytest.raises(medsem.InputError, match="Choose 1, 2, 3, 4, 5"):
        cells(path, drugs_by="atc:6")


def test_a_meddra_term_counts_under_its_primary_path_only(store, tmp_path):
    (folder := tmp_path / "release").mkdir()
    sample = SAMPLES["meddra"]
    medsem.thesaurus.import_release(sample.write(folder), store=store)
    source = save_csv(tmp_path / "a.csv", [("1", "Advil", "It gave me a sore head.")], ("id", "drug", "text"))
    medsem.index(source, into=tmp_path / "index")
    found = [
        [pair[1] for pair in cells(tmp_path / "index", reactions_by=f"meddra:{level}")]
        for level in ("pt", "hlt", "soc")
    ]
    assert found == [[sample.codes[key]] for key in ("sore", "head", "body")]
