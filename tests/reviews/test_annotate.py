import warnings
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medsem
from medsem.errors import InputWarning
from tests.helpers import annotated, query, save_csv


def test_the_documented_shape():
    result = annotated("От нурофена тошнило").to_json()
    drug, reaction = (mention for mention in result["mentions"] if mention["label"] != "DrugBrand")
    assert (result["language"], result["relations"]) == (
        "ru",
        [{"label": "ADR-Drugname", "from": reaction["id"], "to": 0}],
    )
    assert (drug["id"], drug["label"], drug["spans"], drug["text"]) == (0, "Drugname", [[3, 11]], "нурофена")
    assert drug["codes"][0] == {"system": "atc", "code": "M01AE01", "name": "ibuprofen", "score": 1.0}
    assert (reaction["label"], reaction["spans"], reaction["status"]) == ("ADR", [[12, 19]], "affirmed")
    assert [(code["system"], code["code"], code["name"]) for code in reaction["codes"]] == [
        ("medsem", "nausea", "nausea"),
        ("icd10", "R11", "Nausea and vomiting"),
    ]


@pytest.mark.parametrize(
    ("text", "illness", "reaction"),
    [
        ("Принимала арбидол при гриппе, на второй день появилась сыпь.", "гриппе", "сыпь"),
        ("Купила афобазол из-за бессонницы, а от него началась изжога.", "бессонницы", "изжога"),
        ("I take Advil for headaches, and it gives me heartburn.", "headaches", "heartburn"),
    ],
)
def test_the_illness_being_treated_is_no_reaction(bundled, text, illness, reaction):
    labels = {mention.text: mention.label for mention in annotated(text, bundled).mentions}
    assert labels[illness] in ("Diseasename", "Indication")
    assert [phrase for phrase, label in labels.items() if label == "ADR"] == [reaction]


@pytest.mark.parametrize("text", ["Побочных эффектов не было.", "No side effects at all.", "Никаких побочек!"])
def test_no_side_effects_is_no_reaction(bundled, text):
    assert [m for m in annotated(text, bundled).mentions if (m.label, m.status) == ("ADR", "affirmed")] == []


@pytest.mark.parametrize(
    "text",
    [
        "Врач назначил нурофен по 200 мг 2 раза в день, пила 5 дней.",
        "My doctor prescribed Advil, 200 mg twice a day, and I took it for 5 days.",
    ],
)
def test_a_prescription_has_values_a_source_and_a_drug(bundled, text):
    result = annotated(text, bundled)
    assert {m.label: astuple(m.value) for m in result.mentions if m.value} == {
        "Dosage": (200, 200, "mg"),
        "Frequency": (2, 2, "per day"),
        "Duration": (5, 5, "day"),
    }
    assert [m.attributes for m in result.mentions if m.label == "SourceInfoDrug"] == [{"source": "doctor"}]
    expected = {"Dosage-Drugname", "Frequency-Drugname", "Duration-Drugname", "Drugname-SourceInfoDrug"}
    assert {link.label for link in result.relations} == expected


@pytest.mark.parametrize(
    "text",
    [
        "Пила нурофен по 200 мг, от него была изжога. Перешла на парацетамол по 500 мг, от него появилась сыпь.",
        "I took ibuprofen 200 mg and it gave me heartburn. Then I switched to paracetamol 500 mg and got a rash.",
    ],
)
def test_each_dose_and_reaction_goes_to_its_own_drug(bundled, text):
    result = annotated(text, bundled)
    own = {drug.name: [result.mentions[number] for number in drug.findings] for drug in result.drugs}
    assert {name: [m.value.low if m.value else m.concepts for m in found] for name, found in own.items()} == {
        "ibuprofen": [200, ("heartburn",)],
        "paracetamol": [500, ("rash",)],
    }


def test_the_language_is_found_for_each_record(tmp_path):
    rows = [(1, "От нурофена тошнило"), (2, "Advil gave me nausea")]
    assert [one.language for one in medsem.annotate(save_csv(tmp_path / "a.csv", rows))] == ["ru", "en"]
    medsem.index(tmp_path / "a.csv", into=tmp_path / "index")
    assert [(s.drug, s.reaction, s.a) for s in medsem.signals(tmp_path / "index")] == [("ibuprofen", "nausea", 2)]


@pytest.mark.parametrize("name", ["преднизолона", "супрастина", "ксарелто", "метформина"])
def test_a_known_drug_is_found_whatever_the_tagger_makes_of_it(name):
    drug = annotated(f"От {name} тошнило.").mentions[0]
    assert (drug.label, drug.text, drug.codes[0].system) == ("Drugname", name, "atc")


def test_a_language_that_the_model_lacks_is_said_and_claims_no_reaction():
    with pytest.warns(InputWarning, match=r"does not read the language of 1 of the texts \(und\)"):
        mentions = annotated("Ich nehme jeden Morgen Ibuprofen und habe danach oft Nausea bekommen").mentions
    assert [(m.label, m.status) for m in mentions] == [("Drugname", "affirmed"), ("Note", "uncertain")]


def test_results_do_not_depend_on_batch_order_or_workers(tmp_path, demo, bundled):
    texts = [text for (text,) in query(demo.index, "SELECT text FROM reviews LIMIT 57")]
    texts = [*texts, " ".join(texts), "Advil gave me hives.", "No nausea, and it helped my back pain."] * 2
    rows = list(enumerate(texts))
    together = list(medsem.annotate(save_csv(tmp_path / "a.csv", rows), workers=2, model=bundled))
    backwards = list(medsem.annotate(save_csv(tmp_path / "b.csv", rows[::-1]), workers=1, model=bundled))
    assert [one.id for one in together] == [str(number) for number, _ in rows]
    assert together == backwards[::-1]
    assert [one.mentions for one in together[:60]] == [annotated(text, bundled).mentions for text in texts[:60]]


def test_a_failed_row_is_named_after_the_others_are_given(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,Сыпь, зуд\n2,Помог\n3,\n", "utf-8")
    results = medsem.annotate(tmp_path / "a.csv")
    assert [next(results).id, next(results).id] == ["2", "3"]
    with pytest.raises(medsem.InputError, match="row 2: 3 cells"):
        next(results)


pieces = st.sampled_from(
    ["от нурофена ", "тошнило", "сыпь", " не было", "rash ", "Но-шпа", "🤢", "\u200b", "\r\n", "+"]
)


@settings(max_examples=200)
@given(st.lists(pieces | st.text(st.characters(codec="utf-8"), max_size=4), max_size=12).map("".join))
def test_mentions_quote_the_untouched_text(text):
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        result = annotated(text)
    assert result.text == text
    for mention in result.mentions:
        assert all(0 <= start < end <= len(text) for start, end in mention.spans)
        assert mention.text == " ".join(text[start:end] for start, end in mention.spans)


def test_a_form_that_begins_a_drugs_name_stays_a_form():
    mentions = annotated("Купила настойку пустырника").mentions
    assert [mention.label for mention in mentions if mention.text == "настойку"] == ["Drugform"]
