import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medsem
from medsem.errors import InputWarning
from tests.helpers import annotated, query, save_csv


def test_the_documented_shape():
    result = annotated("От нурофена тошнило").to_json()
    drug, reaction = result["mentions"]
    assert (result["language"], result["relations"]) == ("ru", [{"label": "ADR-Drugname", "from": 1, "to": 0}])
    assert (drug["id"], drug["label"], drug["spans"], drug["text"]) == (0, "Drugname", [[3, 11]], "нурофена")
    assert drug["codes"][0] == {"system": "atc", "code": "M01AE01", "name": "ibuprofen", "score": 1.0}
    assert (reaction["label"], reaction["spans"], reaction["status"]) == ("ADR", [[12, 19]], "affirmed")
    assert [(code["system"], code["code"], code["name"]) for code in reaction["codes"]] == [
        ("medsem", "nausea", "nausea"),
        ("icd10", "R11", "Nausea and vomiting"),
    ]


def test_the_illness_being_treated_is_an_indication():
    mentions = annotated("Принимала арбидол при гриппе, на второй день появилась сыпь.").mentions
    assert [(mention.label, mention.concepts) for mention in mentions] == [
        ("Drugname", ("umifenovir",)),
        ("Indication", ("influenza",)),
        ("ADR", ("rash",)),
    ]


@pytest.mark.parametrize("name", ["преднизолона", "супрастина", "ксарелто", "метформина"])
def test_a_known_drug_is_found_whatever_the_tagger_makes_of_it(name):
    drug = annotated(f"От {name} тошнило.").mentions[0]
    assert (drug.label, drug.text, drug.codes[0].system) == ("Drugname", name, "atc")


def test_a_language_that_the_model_lacks_is_said_and_claims_no_reaction():
    with pytest.warns(InputWarning, match=r"does not read the language of 1 of the texts \(en\)"):
        mentions = annotated("I take ibuprofen for a headache").mentions
    assert [(m.label, m.status) for m in mentions] == [("Drugname", "affirmed"), ("Note", "uncertain")]


def test_results_do_not_depend_on_batch_order_or_workers(tmp_path, demo):
    texts = [text for (text,) in query(demo.index, "SELECT text FROM reviews LIMIT 60")] * 2
    rows = list(enumerate(texts))
    together = list(medsem.annotate(save_csv(tmp_path / "a.csv", rows), workers=2))
    backwards = list(medsem.annotate(save_csv(tmp_path / "b.csv", rows[::-1]), workers=1))
    assert [one.id for one in together] == [str(number) for number, _ in rows]
    assert together == backwards[::-1]
    assert [one.mentions for one in together[:60]] == [annotated(text).mentions for text in texts[:60]]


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
