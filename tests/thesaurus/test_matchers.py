import pytest

from medsem.grammar.tokens import tokenize
from medsem.thesaurus.cells import drugs_in_cell
from medsem.thesaurus.matchers import starter_matchers

MATCHERS = starter_matchers()


@pytest.mark.parametrize(
    ("name", "code", "score"),
    [
        ("нурофеном", "ibuprofen", 1),
        ("«НУРОФЕН®»", "ibuprofen", 1),
        ("Но\u2011шпу", "drotaverine", 1),
        ("новопассита", "novo-passit", 1),
        ("пирацетамом", "piracetam", 1),
        ("ацетилсалициловой кислотой", "acetylsalicylic-acid", 1),
        ("\u0061спирина", "acetylsalicylic-acid", 1),
        ("Нурофен Плюс", "codeine-ibuprofen", 1),
        ("prednisolone", "prednisolone", 1),
        ("prednisone", "prednisone", 1),
        ("парацетомол", "paracetamol", 0.9),
        ("ibuprofin", "ibuprofen", 0.9),
        ("суммамет", "azithromycin", 0.9),
        ("aphobazol", "fabomotizole", 0.9),
        ("kagotsel", "kagocel", 0.9),
        ("ибупорфен", "ibuprofen", 0.8),
        ("парацтамола", "paracetamol", 0.8),
        ("Лирику", "pregabalin", 1),
    ],
)
def test_drug_names(name, code, score):
    assert [(match.concept.code, match.score) for match in MATCHERS.drugs.find(tokenize(name))] == [(code, score)]


@pytest.mark.parametrize(
    "name",
    [
        "Нурофлекс",
        "Арбидол Дуо",
        "медиана",
        "таблетки",
        "раз",
        "витаминку",
        "vitamin I",
        "essentially",
        "тернидазол",
        "цефотиам",
        "ксаноксовая кислота",
    ],
)
def test_a_similar_name_is_not_the_drug(name):
    assert list(MATCHERS.drugs.find(tokenize(name))) == []


@pytest.mark.parametrize(
    ("phrase", "codes"),
    [
        ("подташнивало", ["nausea"]),
        ("голова жутко разболелась", ["headache"]),
        ("отёки", ["oedema"]),
        ("отеки", ["oedema"]),
        ("бесоница", ["insomnia"]),
        ("не мог уснуть", ["insomnia"]),
        ("тошнота и рвота", ["nausea", "vomiting"]),
        ("болит горло и голова", ["headache", "sore-throat"]),
        ("высокое внутричерепное давление", ["intracranial-hypertension"]),
        ("поднялось АД", ["hypertension"]),
        ("felt queasy", ["nausea"]),
        ("гепатит С", ["hepatitis-c"]),
        ("hepatitis A", ["hepatitis-a"]),
        ("это был ад", []),
        ("голова не болела", []),
        ("побочные эффекты", []),
    ],
)
def test_findings(phrase, codes):
    assert sorted(match.concept.code for match in MATCHERS.findings.link(tokenize(phrase))) == codes


def test_terms_are_found_in_running_text_only_as_whole_words():
    text = "A painkiller after the car crash, then a rash and stomach pain. Rash again"
    found = [text[match.start : match.end] for match in MATCHERS.findings.find(tokenize(text))]
    assert found == ["rash", "stomach pain", "Rash"]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Нурофен, суспензия 100 мг/5 мл", ["ibuprofen"]),
        ("Нурофен таблетки/капсулы", ["ibuprofen"]),
        ("Нурофен / Nurofen", ["ibuprofen"]),
        ("Нурофен Экспресс 12+", ["ibuprofen"]),
        ('Таблетки Озон "Парацетамол"', ["paracetamol"]),
        ("Хренофен (ибупрофен)", ["ibuprofen"]),
        ("Цитрамон П (парацетамол, кофеин)", ["acetylsalicylic acid + caffeine + paracetamol"]),
        ("парацетамол+ибупрофен", ["ibuprofen + paracetamol"]),
        ("amoxicillin / clavulanic acid", ["amoxicillin + clavulanic acid"]),
        ("Супрастин + Нурофен", ["chloropyramine + ibuprofen"]),
        ("ибупрофен + хренофен", ["ibuprofen + хренофен"]),
        ("Нурофен; Супрастин", ["ibuprofen", "chloropyramine"]),
        ("Хренофен; Нурофен", ["хренофен", "ibuprofen"]),
        ("Нурофен; таблетки", ["ibuprofen"]),
        ("Нурофен/таблетки", ["ibuprofen"]),
        ("Нурофен лимон+мёд", ["ibuprofen"]),
        ("Амоксициллин/Клавуланат", ["amoxicillin + clavulanic acid"]),
        ("Валсартан/хренубитрил", ["valsartan + хренубитрил"]),
        ("Супрастин-Нурофен", ["chloropyramine + ibuprofen"]),
        ("Арбидол H80", ["арбидол h80"]),
        ("Хренофен, таблетки 100 мг №20", ["хренофен"]),
        ("Прочее", []),
        ("", []),
    ],
)
def test_drug_cells(cell, names):
    assert [drug.name for drug in drugs_in_cell(MATCHERS.drugs, cell)] == names


@pytest.mark.parametrize(("one", "other"), [("Drug A", "Drug O"), ("Препарат 1", "Препарат 2"), ("Вирокс", "Вирекс")])
def test_unknown_drugs_stay_apart(one, other):
    assert drugs_in_cell(MATCHERS.drugs, one)[0].key != drugs_in_cell(MATCHERS.drugs, other)[0].key


def test_an_unknown_drug_is_one_drug_in_all_its_cases():
    assert len({drugs_in_cell(MATCHERS.drugs, cell)[0].key for cell in ("Хренофен", "ХРЕНОФЕНА", '"хренофеном"')}) == 1
