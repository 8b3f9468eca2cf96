import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medsem
from tests.helpers import annotated, codes, run, save_csv

pytestmark = pytest.mark.usefixtures("store")


@pytest.mark.parametrize(
    ("term", "system", "code"),
    [
        *((term, "medsem", "nausea") for term in ("Тошнило", "мутит", "felt queasy", "жутко тошнотворно")),
        ("тошнило", "ICD-10", "R11"),
        ("тошнило", "meddra", "10028813"),
        ("тошнило", "snomed", "422587007"),
        ("тошнило", "hpo", "HP:0002018"),
        ("тошнило", "umls", "C0027497"),
        ("нурофеном", "atc", "M01AE01"),
        ("Тобрекс", "atc", "S01AA12"),
        ("нимида", "medsem", "nimesulide"),
        ("Кандид", "medsem", "clotrimazole"),
        ("парацетамол + ибупрофен", "medsem", "ibuprofen-paracetamol"),
        ("аллергия на пенициллин", "medsem", "drug-allergy"),
        ("стул раз 10 в день", "medsem", "diarrhoea"),
        ("Cholera due to Vibrio cholerae 01, biovar eltor", "icd10", "A00.1"),
    ],
)
def test_out_of_the_box(term, system, code):
    assert codes(term, system) == [code]


@pytest.mark.parametrize(
    "term",
    ["", "?!", "12", "стол", "купила в аптеке", "bought a new car", "хренофен", "голова не болела", "no nausea", "ад"],
)
def test_no_code_rather_than_a_guess(term):
    assert [one.codes for system in ((), "meddra", "snomed", "atc") for one in medsem.link(term, system=system)] == [
        ()
    ] * 4


@pytest.mark.parametrize(
    ("term", "code"),
    [
        ("ibuprofin", "ibuprofen"),
        ("парацетомол", "paracetamol"),
        ("amoxicilin", "amoxicillin"),
        ("афабазола", "fabomotizole"),
    ],
)
def test_a_misspelt_drug_is_marked_approximate(term, code):
    [found] = medsem.link(term, system="medsem")[0].codes
    assert found.code == code
    assert 0.5 < found.score < 1


@pytest.mark.parametrize(
    ("listed", "other"),
    [
        ("prednisone", "prednisolone"),
        ("prednisolone", "prednisone"),
        ("преднизон", "преднизолона"),
        ("prednisone 5 mg tablet", "prednisolone 5 mg tablet"),
        ("hydroxyzine", "hydralazine"),
        ("рифамицин", "рифампицин"),
        ("Хренофлоксацин", "Хрепофлоксацин"),
        ("Хренофен", "Хренофен Плюс"),
        ("allergy to penicillamine", "allergy to penicillin"),
        ("vitamin B12", "vitamin B6"),
        ("diabetes type 1", "diabetes type 2"),
    ],
)
def test_a_name_never_becomes_a_similar_one(load, listed, other):
    load("list", ("A", listed), ("B", "something else"))
    assert medsem.link(other, system="list", min_score=0.05)[0].codes == ()


@pytest.mark.parametrize(
    "term",
    [
        *("тошноты не было", "никакой тошноты", "без тошноты и рвоты", "didn't have nausea", "no nausea or vomiting"),
        *("давление в норме", "нормальный сон", "мама", "table"),
    ],
)
def test_a_denial_a_normal_state_or_an_everyday_word_is_no_finding(term):
    assert medsem.link(term)[0].codes == ()


@pytest.mark.parametrize(
    ("term", "opposite"),
    [("thrombocytosis", "D69.6"), ("нейтрофилия", "D70"), ("гипопролактинемия", "E22.1"), ("гипернатриемия", "E87.1")],
)
def test_a_finding_never_becomes_its_opposite(term, opposite):
    assert opposite not in [code.code for code in medsem.link(term)[0].codes]


@pytest.mark.parametrize("term", ["интерферон бета", "тенофовир алафенамид", "tetanus immunoglobulin", "betaine"])
def test_a_drug_whose_name_holds_anothers_is_not_that_one(term):
    assert codes(term, "atc") == []


def test_a_brand_list_takes_doses_and_short_names_and_no_other_brand(load):
    load("brands", ("1", "Нурофен"), ("1", "ибупрофен"), ("2", "МИГ"), ("3", "Разо"), ("4", "Хренофен"))
    terms = ("Нурофен таблетки 200 мг", "Миг", "Хренофен капсулы №20", "Адвил", "раз")
    assert [codes(term, "brands") for term in terms] == [["1"], ["2"], ["4"], [], []]


def test_abbreviations_keep_their_capitals(load):
    load("toy", ("L", "ALL"), ("L", "acute lymphoblastic leukaemia"), ("P", "АД"))
    assert [codes(term, "toy") for term in ("ALL", "all", "IT WAS ALL FINE", "АД", "ад")] == [["L"], [], [], ["P"], []]
    texts = ("Поднялось АД.", "Это был ад.", "IT WAS ALL FINE")
    assert [[code for m in annotated(text).mentions for code in m.concepts] for text in texts] == [
        ["hypertension"],
        [],
        [],
    ]


def test_terms_are_spelt_alike_at_import_and_in_a_text(load):
    load("brands", ("1", "Нурофен®"), ("2", "Но\u2011шпа"), ("3", "Хренофён™ форте"))
    drugs = [m for m in annotated("Пила нурофен и но-шпа").mentions if m.label == "Drugname"]
    assert [[code.code for code in m.codes if code.system == "brands"] for m in drugs] == [["1"], ["2"]]
    for term in ("ХРЕНОФЕН ФОРТЕ", "хренофена форте", "форте хренофен", "хринафен форте", "Khrenofen forte"):
        assert codes(term, "brands") == ["3"]


def test_a_result_does_not_depend_on_what_else_is_loaded(load):
    icd10, hpo = ("icd10", ("G43", "Migraine"), ("R51", "Headache")), ("hpo", ("HP:1", "Migraine"))
    results = []
    for order in ([icd10], [icd10, hpo], [hpo, icd10]):
        for release in order:
            load(*release)
        linked = medsem.link("migraine", "a splitting migraine again")
        results.append([[code for code in one.codes if code.system == "icd10"] for one in linked])
        for name, *_ in order:
            medsem.thesaurus.remove(name)
    assert results[0] == results[1] == results[2]
    assert results[0][0][0].code == "G43"


@pytest.mark.parametrize(
    ("term", "code"),
    [
        ("мутит", "1"),
        ("жутко тошнотворно", "1"),
        ("раскалывается голова", "2"),
        ("Нурофен", "3"),
        ("ноют суставы по утрам", "4"),
    ],
)
def test_lay_russian_reaches_an_english_release_without_training(load, term, code):
    load("toy", ("1", "Nausea"), ("2", "Headache"), ("3", "Ibuprofen"), ("4", "Arthralgia"), ("5", "Vomiting"))
    assert codes(term, "toy") == [code]


def test_context_chooses_between_concepts_of_one_name(load):
    rows = [
        ("I", "cold"),
        ("I", "viral infection with runny nose and cough"),
        ("T", "cold"),
        ("T", "chills, freezing and shivering"),
    ]
    load("toy", *rows)
    assert [code.score for code in medsem.link("cold", system="toy")[0].codes] != [1.0]
    for context, code in (("a cold with coughing and sneezing", "I"), ("I felt cold and shivered under blankets", "T")):
        assert medsem.link("cold", system="toy", context=context)[0].codes[0].code == code


@pytest.mark.parametrize(
    ("context", "code"),
    [("Резко упало давление", "hypotension"), ("Подскочило давление", "hypertension"), ("", "blood-pressure-abnormal")],
)
def test_context_narrows_a_vague_word(context, code):
    assert [own.code for own in medsem.link("давление", system="medsem", context=context)[0].codes] == [code]


_WORDS = "боль в не голова сильно нурофен pain no my ALL 5 - , 🤢 \x00 ё тошнотворно knees".split(" ")


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(_WORDS) | st.text(max_size=6), max_size=5).map(" ".join), min_size=1, max_size=6)
)
def test_any_terms_link_alike_alone_and_together(terms):
    together = medsem.link(*terms, min_score=0)
    assert together == [medsem.link(term, min_score=0)[0] for term in terms]
    assert all(0 <= code.score <= 1 for one in together for code in one.codes)


def test_a_column_of_a_sheet_keeps_its_rows_and_leaves_other_columns_behind(tmp_path):
    rows = [("Иванова", "тошнило"), ("Петров", ""), ("Сидоров", "=1+1"), ("Ким", "нурофен")]
    sheet = save_csv(tmp_path / "a.csv", rows, ("ФИО", "Жалоба"))
    assert "--column" in run("link", "--file", sheet).stderr
    result = run("link", "--file", sheet, "--column", "жалоба", "--json", "--output", tmp_path / "a.xlsx")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["row"], len(line["codes"])) for line in lines] == [(2, 2), (3, 0), (4, 0), (5, 2)]
    cells = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows())
    assert [cell.value for cell in cells[1][:6]] == [2, "тошнило", "nausea", "nausea", 1, "R11"]
    assert cells[3][1].data_type == "s"
    assert "Иванова" not in result.stdout + str([cell.value for row in cells for cell in row])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "terms or --file"),
        (("a", "--system", "nope"), "thesaurus import"),
        (("a", "--min-score", 2), "from 0 to 1"),
        (("a" * 2000,), "medsem annotate"),
        (("a", "--store", "missing.sqlite"), "no such store"),
        (("a", "--model", "fast"), "is not a model"),
    ],
)
def test_bad_input(arguments, message):
    result = run("link", *arguments)
    assert (result.returncode, message in result.stderr) == (2, True)
