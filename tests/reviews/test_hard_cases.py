"""Faults that taggers are known for, through each bundled model."""

import pytest

from medsem.models.folder import open_model
from medsem.reviews.inputs import Layout
from tests.helpers import annotated


def places(text, concept, model):
    mentions = annotated(text, model).mentions
    return [mention.spans for mention in mentions if concept in mention.concepts and mention.label != "DrugBrand"]


def place_of(word, text):
    return [((text.index(word), text.index(word) + len(word)),)]


def reactions(text, model):
    """The concepts that would be counted."""
    mentions = annotated(text, model).mentions
    return [concept for m in mentions if (m.label, m.status) == ("ADR", "affirmed") for concept in m.concepts]


@pytest.mark.parametrize(
    ("text", "drug", "reaction"),
    [
        ("Took \u200c\u200bibuprofen, got hives", (7, 16), (22, 27)),
        ("\ufeffIbu\u200bprofen\u00a0gave me\thives", (1, 11), (20, 25)),
        ("Выпила \u200c\u200bибу\u00adпрофен, началась крапивница", (9, 19), (30, 40)),
    ],
)
def test_offsets_refer_to_the_untouched_text(bundled, text, drug, reaction):
    assert places(text, "ibuprofen", bundled) == [(drug,)]
    assert places(text, "urticaria", bundled) == [(reaction,)]


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("🤢🤢 Сильная тошнота", (11, 18)),
        ("👩\u200d⚕️ назначила, а потом тошнота", (24, 31)),
        ("Day one.\r\nDay two.\r\nGot nausea today.", (24, 30)),
    ],
)
def test_offsets_count_code_points(bundled, text, span):
    assert places(text, "nausea", bundled) == [(span,)]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("pain in neck and back", [((0, 7), (17, 21)), ((0, 12),)]),
        ("It gave me pain in my legs and arms.", [((11, 21), (31, 35)), ((11, 26),)]),
        ("После укола появилась боль в шее и спине.", [((22, 28), (35, 40)), ((22, 32),)]),
    ],
)
def test_items_that_share_words_are_two_mentions(text, spans):
    assert [mention.spans for mention in annotated(text).mentions if mention.label in ("ADR", "Indication")] == spans


@pytest.mark.parametrize(
    ("filler", "ending", "word"),
    [
        ("Сегодня мы долго гуляли в парке. ", "Потом началась рвота.", "рвота"),
        ("сегодня мы долго гуляли в парке ", "потом началась рвота", "рвота"),
        ("We went to the park today. ", "Then the vomiting started.", "vomiting"),
    ],
)
def test_a_mention_after_three_thousand_words_is_found_once(bundled, filler, ending, word):
    text = filler * 500 + ending
    assert places(text, "vomiting", bundled) == place_of(word, text)


def test_a_mention_on_a_window_edge_is_found_once(bundled):
    window = Layout([], has_transformer=bundled == "default").window
    words = ["мы", "были", "дома", "и", "там", "все", "было", "хорошо"] * window
    for length in range(window - 30, window + 5):
        text = " ".join([*words[:length], "потом началась рвота", *words[:40]])
        assert places(text, "vomiting", bundled) == place_of("рвота", text), length


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("Free of headaches.", []),
        ("I am free of headaches.", []),
        ("Update: no more headaches.", []),
        ("I no longer get nausea from it.", []),
        ("Головной боли больше нет.", []),
        ("От таблеток началась нервозность и бессонница.", ["nervousness", "insomnia"]),
        ("It gave me noticeable nausea.", ["nausea"]),
        ("Сыпь от него так и не прошла.", ["rash"]),
        ("Не исключаю аллергию.", []),
        ("После этих таблеток не могла заснуть.", ["insomnia"]),
        ("I could not sleep on this drug.", ["insomnia"]),
        ("Дала сыну сироп, у него сыпь. Подруга пугала рвотой.", ["rash"]),
        ("Маме купили капсулы, у неё началась изжога. Читала, что бывает понос.", ["heartburn"]),
        ("My son took it and got a rash. A friend warned me about vomiting.", ["rash"]),
    ],
)
def test_only_reactions_that_happened_count(bundled, text, counted):
    assert reactions(text, bundled) == counted


@pytest.mark.parametrize(
    ("text", "concepts"),
    [
        ("Мне стало хуже: невралгия и бессонница.", ["neuralgia", "insomnia"]),
        ("Тошнота не проходит.", ["nausea"]),
        ("Не могу уснуть.", ["insomnia"]),
        ("The nausea does not go away.", ["nausea"]),
    ],
)
def test_a_false_negation_is_affirmed_be_it_complaint_or_reaction(bundled, text, concepts):
    mentions = annotated(text, bundled).mentions
    assert [concept for m in mentions if m.status == "affirmed" for concept in m.concepts] == concepts


@pytest.mark.parametrize(
    ("text", "status", "cue"),
    [
        ("Не исключаю аллергию.", "uncertain", "Не исключаю"),
        ("Дала сыну сироп, у него сыпь. Подруга пугала рвотой.", "hearsay", "пугала"),
        ("Пью неделю, тошноты не было.", "denied", "не было"),
    ],
)
def test_what_does_not_count_is_kept_with_its_cue(bundled, text, status, cue):
    mentions = annotated(text, bundled).to_json()["mentions"]
    assert [(m["status"], m["cue"]["text"]) for m in mentions if m["codes"] and "cue" in m] == [(status, cue)]


@pytest.mark.parametrize("text", ["Появились отёки.", "Начался отёк Квинке.", "От него затруднённое дыхание."])
def test_yo_and_ye_give_the_same_codes(bundled, text):
    assert reactions(text, bundled) == reactions(text.replace("ё", "е"), bundled) != []


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("т\u006fшн\u006fта после \u0061спирина", ["т\u006fшн\u006fта", "\u0061спирина"]),
        ("От \u0061спирина началась т\u006fшнот\u0061", ["т\u006fшнот\u0061", "\u0061спирина"]),
        ("\u0410spirin gave me n\u0430usea", ["n\u0430usea", "\u0410spirin"]),
    ],
)
def test_mixed_alphabets_are_coded_and_quoted_as_typed(bundled, text, quoted):
    found = [places(text, concept, bundled) for concept in ("nausea", "acetylsalicylic-acid")]
    assert found == [place_of(word, text) for word in quoted]


def test_a_latin_brand_in_russian_stays_latin(bundled):
    assert places("От Nurofen тошнило", "ibuprofen", bundled) == [((3, 10),)]


def test_export_changed_no_dev_score_of_a_bundled_model_by_over_a_point(bundled):
    folder = open_model(bundled, "reviews")
    rows = [line.split(" | ") for line in (folder.path / "README.md").read_text("utf-8").splitlines()]
    exported = [float(row[3].split()[0]) for row in rows if row[0].startswith("| dev")]
    assert len(exported) == 3
    assert exported == pytest.approx(folder.settings["dev_f1_before_export"], abs=1)
