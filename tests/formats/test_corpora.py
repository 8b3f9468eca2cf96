import json

import pytest

from medsem.errors import InputError
from medsem.formats.corpora import read_corpus
from medsem.formats.labelled import sentences_of


def corpus(tmp_path, *items):
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    return read_corpus(tmp_path / "a.jsonl")


def test_tagged_sentences_become_one_review_and_come_apart_again(tmp_path):
    [review] = corpus(
        tmp_path,
        {"idx": "5.tsv_0", "tokens": ["Болит", "голова", "."], "ner_tags": ["B-ADR", "I-ADR", "O"]},
        {"idx": "5.tsv_1", "tokens": ["Сыпь", "зуд"], "ner_tags": ["B-ADR", "B-ADR"]},
    )
    assert review.text == "Болит голова . Сыпь зуд"
    assert [mention.spans for mention in review.mentions] == [((0, 12),), ((15, 19),), ((20, 23),)]
    assert [mention.spans for mention in sentences_of(review)[1].mentions] == [((0, 4),), ((5, 8),)]


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"tokens": ["a"], "ner_tags": []}, "1 tokens but 0 tags"),
        ({"tokens": ["a"], "ner_tags": ["ADR"]}, "the tag 'ADR'"),
        ({"text": "Сыпь", "mentions": [{"label": "ADR", "spans": [[0, 9]]}]}, "not inside the text"),
        ({"text": " Сыпь", "mentions": [{"label": "ADR", "spans": [[0, 4]], "text": "Сыпь"}]}, "it quotes 'Сыпь'"),
        ({"text": "Сыпь", "mentions": [{"label": "ADR", "spans": [[0.0, 2.5]]}]}, "2.5 is not a whole number"),
        ({"text": "Сыпь"}, "'mentions' is missing"),
        ({"text": "\ud83d", "mentions": []}, "surrogates not allowed"),
        ({"text_id": 1, "text": None, "entities": []}, "not a string"),
        ({"text": "Сыпь", "mentions": [{"label": "ADR", "spans": [[0, 4]], "attributes": {"status": "no"}}]}, "'no'"),
        ("Сыпь", "not a JSON object"),
    ],
)
def test_a_bad_item_is_named_by_row(tmp_path, item, message):
    with pytest.raises(InputError, match=f"a.jsonl, row 2: .*{message}"):
        corpus(tmp_path, {"text": "Помог", "mentions": []}, item)


def test_rdrs_keeps_subtypes_origin_and_linked_pairs(tmp_path):
    def entity(start, end, **fields):
        return {"spans": [{"begin": start, "end": end}], **fields}

    drug = entity(0, 7, MedEntityType="Medication", MedType="Drugname", MedFrom="Foreign")
    rash, illness = entity(9, 13, MedEntityType="ADR"), entity(15, 20, MedEntityType="Disease", DisType="Diseasename")
    pairs = [
        {"first_entity": rash, "second_entity": drug, "relation_class": 1},
        {"first_entity": drug, "second_entity": illness, "relation_class": 0},
    ]
    item = {"text_id": 5, "text": "Нурофен: сыпь, грипп", "entities": [illness, rash, drug], "relations": pairs}
    [review] = corpus(tmp_path, item)
    assert [(m.label, m.attributes) for m in review.mentions] == [
        ("Drugname", {"MedFrom": "Foreign"}),
        ("ADR", {}),
        ("Diseasename", {}),
    ]
    assert [(link.label, link.source, link.target) for link in review.relations] == [("ADR-Drugname", 1, 0)]
