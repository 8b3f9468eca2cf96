import json

import pytest

import medsem
from tests.helpers import codes, run, save_csv

pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("store")

# A house style that no thesaurus has: complaints by the part of the body.
PLACES = {
    "UP": "голова шея ухо глаз зуб",
    "MID": "живот спина поясница желудок бок",
    "LOW": "колено стопа пятка голень бедро",
}
ROWS = [
    (f"{verb} {place}", code)
    for code, own in PLACES.items()
    for place in own.split()
    for verb in ("болит", "ноет", "тянет")
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linker")
    sheet = save_csv(folder / "ours.csv", [*ROWS, ("тошнило", "LOW"), ("аптека", "-")], ("Фраза", "Код"))
    test = save_csv(folder / "test.csv", [("ломит колено", "LOW"), ("ломит спину", "MID")], ("term", "code"))
    return medsem.thesaurus.train(sheet, system="House", output=folder / "model", test=test, terms="Invented.")


def test_it_links_new_wordings_and_obeys_the_mappings(model):
    assert [codes(term, "house", model=model) for term in ("сильно ноет шея", "тошнило", "купила машину")] == [
        ["UP"],
        ["LOW"],
        [],
    ]
    assert "| test.csv | 2 | 100.0" in (model / "README.md").read_text("utf-8")


def test_other_systems_are_as_they_were(model):
    terms = ("жутко тошнотворно", "хронический дуоденит")
    assert medsem.link(*terms, system=["medsem", "icd10"], model=model) == medsem.link(
        *terms, system=["medsem", "icd10"]
    )


def test_annotate_gives_its_codes(model):
    result = run("annotate", "--json", "--linker", model, "--text", "От нурофена болит живот")
    assert [
        code["code"] for code in json.loads(result.stdout)["mentions"][-1]["codes"] if code["system"] == "house"
    ] == ["MID"]


def test_a_release_adds_its_names_and_its_other_codes(model, load):
    load("house", ("UP", "Верх"), ("MID", "Середина"), ("LOW", "Низ"), ("SKIN", "Кожная сыпь"))
    linked = medsem.link("болит зуб", "сыпь на коже", system="house", model=model)
    assert [code.name for one in linked for code in one.codes] == ["Верх", "Кожная сыпь"]


def test_a_few_corrections_overrule_the_vocabulary_and_leave_the_rest(tmp_path):
    sheet = save_csv(tmp_path / "a.csv", [("головная боль", "g44.2"), ("мигрень", "-")], ("term", "code"))
    model = medsem.thesaurus.train(sheet, system="icd10", output=tmp_path / "model", seed=1)
    terms = ("Головная боль", "мигрень", "кашель")
    assert [codes(term, "icd10", model=model) for term in terms] == [["G44.2"], [], ["R05"]]


def test_a_fold_learns_nothing_from_its_own_rows(tmp_path):
    """Each code is in one fold only, so a leak would be the only way to get it right."""
    sheet = save_csv(tmp_path / "a.csv", [(*row, row[1]) for row in ROWS], ("term", "code", "fold"))
    scores = medsem.thesaurus.evaluate(sheet, system="house", folds=3, epochs=1)
    assert (scores["terms"], scores["folds"], scores["unseen"]["terms"]) == (45, [0, 0, 0], 45)
    with pytest.raises(medsem.InputError, match="column of folds has 3"):
        medsem.thesaurus.evaluate(sheet, system="house", folds=5)


def test_scores_count_wrong_missing_and_needless_codes(tmp_path):
    rows = [("тошнило", "R11"), ("головная боль", "R11"), ("хренофен", "R11"), ("изжога", "-"), ("рвота", "")]
    with pytest.warns(medsem.InputWarning, match="row 6"):
        scores = medsem.thesaurus.evaluate(save_csv(tmp_path / "a.csv", rows, ("term", "code")), system="icd10")
    assert [scores[key] for key in ("terms", "accuracy", "coded", "precision", "calibration_error")] == [
        4,
        33.33,
        75,
        33.33,
        66.67,
    ]


def test_a_review_model_is_not_overwritten(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"task": "reviews"}))
    with pytest.raises(medsem.InputError, match="something other than linker"):
        medsem.thesaurus.train(tmp_path / "a.csv", system="house", output=tmp_path)
