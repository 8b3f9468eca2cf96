import pytest
from hypothesis import given
from hypothesis import strategies as st

import medsem


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("изжогой", {"1", "5", "8"}),
        ("ИЗЖОГА ибупрофена", {"5", "8"}),
        ("отеки", {"19"}),
        ("кагоцелом сыпь", {"46"}),
        ("ребенок суспензия", {"26"}),
        ("руль", {"12"}),
        ("изжога динозавр", set()),
    ],
)
def test_words_match_in_any_form_in_the_text_or_the_drug_cell(demo, words, ids):
    assert {hit.id for hit in medsem.search(demo.index, words)} == ids


def test_hits_come_best_first_and_point_at_their_words(demo):
    hits = medsem.search(demo.index, "сонливость", limit=3)
    assert len(hits) == 3
    assert hits[0].score >= hits[1].score >= hits[2].score > 0
    assert all(hit.text[start:end].lower().startswith("сонливост") for hit in hits for start, end in hit.spans[:1])
    assert all(hit.spans for hit in hits)


@given(st.text(st.sampled_from("\"*()^:-+{}'\\% \0") | st.characters(codec="utf-8"), max_size=10))
def test_a_query_is_only_ever_words(demo, noise):
    assert {hit.id for hit in medsem.search(demo.index, f"изжога {noise}")} <= {"1", "5", "8"}


def test_a_query_without_words_is_refused(demo):
    with pytest.raises(medsem.InputError, match="The query has 0 words"):
        medsem.search(demo.index, '"*"')
