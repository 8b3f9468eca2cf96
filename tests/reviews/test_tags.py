from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from medsem.reviews.tags import WordMention, from_tags, may_follow, plan_layers, to_tags


def adr(*words):
    return WordMention("ADR", words)


def test_mentions_that_share_a_head_survive():
    pain_in_neck, pain_in_back = adr(0, 1, 2), adr(0, 1, 4)
    assert from_tags(to_tags([pain_in_neck, pain_in_back], 5)) == [pain_in_neck, pain_in_back]


def test_a_head_may_come_last_and_a_mention_may_have_a_gap():
    mentions = [adr(0, 3), adr(2, 3), adr(5), adr(30, 33)]
    assert from_tags(to_tags(mentions, 34)) == mentions


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4), st.sampled_from(["ADR", "a:b"])), max_size=8))
def test_flat_mentions_round_trip(layout):
    mentions, at = [], 0
    for gap, length, label in layout:
        mentions.append(WordMention(label, tuple(range(at + gap, at := at + gap + length))))
    assert from_tags(to_tags(mentions, at)) == mentions


@given(st.lists(st.sets(st.integers(0, 9), min_size=1).map(lambda words: adr(*sorted(words))), max_size=4))
def test_any_mentions_give_a_legal_sequence(mentions):
    assert all(may_follow(*pair) for pair in pairwise(["O", *to_tags(mentions, 10)]))


def test_only_labels_that_overlap_are_parted():
    text = [adr(0), adr(1), adr(2), WordMention("Note", (1, 2)), WordMention("Drugname", (4,))]
    assert plan_layers([text]) == [["ADR", "Drugname"], ["Note"]]
