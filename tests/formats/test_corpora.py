import json

import pytest

from medsem.errors import InputError
from medsem.formats.corpora import read_corpus, sentences_of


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
        ({"text": "Сыпь"}, "'mentions' is missing"),
        ("Сыпь", "not a JSON object"),
    ],
)
def test_a_bad_item_is_named_by_row(tmp_path, item, message):
    with pytest.raises(InputError, match=f"a.jsonl, row 2: .*{message}"):
        corpus(tmp_path, {"text": "Помог", "mentions": []}, item)
