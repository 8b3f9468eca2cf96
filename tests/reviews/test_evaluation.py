import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics import f1_score

import medsem
from medsem.formats.labelled import from_bio, labelled_text
from medsem.reviews.evaluation import Compared, scores
from medsem.reviews.relation_scores import Judged, JudgedReview, relation_scores
from tests.helpers import marked, save_corpus

tags = st.sampled_from(["O", "B-ADR", "I-ADR", "B-DI", "I-DI"])


def compared(gold, found):
    return [Compared(labelled_text("1", *marked(gold)), marked(found)[1])]


@settings(max_examples=40)
@given(st.lists(st.lists(st.tuples(tags, tags), min_size=1, max_size=8), min_size=1, max_size=5))
def test_exact_f1_is_seqevals(sentences):
    gold, found = ([[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1))
    texts = ([from_bio("1", ["w"] * len(own), own) for own in side] for side in (gold, found))
    result = scores([[Compared(one, other.mentions)] for one, other in zip(*texts, strict=True)])
    assert result["f1"] == pytest.approx(100 * f1_score(gold, found, zero_division=0), abs=0.01)


def test_partial_f1_averages_the_sentences_that_have_the_label():
    gold = "A [bad dry mouth ADR]. Then [hives ADR]. All is well."
    found = "A bad dry [mouth ADR]. Then [hives ADR]. All is [well ADR]."
    result = scores([compared(gold, found)])["labels"]["ADR"]
    assert (result["f1"], result["f1_partial"], result["f1_overlap"]) == (40, (50 + 100) / 2, 80)


def test_the_interval_narrows_with_more_reviews():
    reviews = [compared("[rash ADR]", "[rash ADR]"), compared("[rash ADR] here", "rash [here ADR]")]
    (low, high), (wide_low, wide_high) = (scores(reviews * count)["f1_interval"] for count in (200, 5))
    assert wide_low < low < 50 < high < wide_high
    assert (low, high) == pytest.approx((45.1, 54.9), abs=0.6)


def test_relation_f1_averages_linked_and_unlinked_pairs():
    pairs = [
        Judged("ADR-Drugname", *verdict) for verdict in [(True, True), (True, True), (True, False), (False, False)]
    ]
    result = relation_scores([JudgedReview(pairs[:2], False), JudgedReview(pairs[2:], True)])
    assert (result["f1"], result["f1_linking_all"]) == pytest.approx(((80 + 66.67) / 2, 66.67 / 2), abs=0.01)
    assert (result["several_drugs"]["pairs"], result["several_drugs"]["linked"]) == (2, 0)


def test_phrases_that_training_never_saw_are_scored_apart(tmp_path):
    corpus = save_corpus(tmp_path / "a.jsonl", "Появилась [Тошнота ADR] и [зелень в левой пятке ADR].")
    result = medsem.reviews.evaluate(corpus)
    assert (result["mentions"], result["unseen"]["mentions"]) == (2, 1)


def test_choosing_a_label_keeps_the_head_and_forgives_foreign_labels(tmp_path):
    known = save_corpus(tmp_path / "a.jsonl", "От [гриппа DI] помог, но появилась [сыпь ADR].")
    foreign = save_corpus(tmp_path / "b.jsonl", "У [сына Person] появилась [сыпь ADR].")
    results = [medsem.reviews.evaluate(corpus, labels=["ADR"]) for corpus in (known, foreign)]
    assert [(one["scheme"], list(one["labels"]), one["f1"]) for one in results] == [
        ("rudrec", ["ADR"], 100),
        ("medsem", ["ADR"], 100),
    ]
    with pytest.raises(medsem.InputError, match=r"no head for the corpus's labels \(ADR, Person\)"):
        medsem.reviews.evaluate(foreign)


def test_labels_that_the_corpus_never_uses_are_no_errors(tmp_path):
    result = medsem.reviews.evaluate(save_corpus(tmp_path / "a.jsonl", "От нурофена по 200 мг появилась [сыпь ADR]."))
    assert (list(result["labels"]), result["f1"]) == (["ADR"], 100)


def test_stats(tmp_path):
    corpus = save_corpus(tmp_path / "a.jsonl", "A [dry mouth ADR], a [rash ADR]!", "[Advil Drugname] is a help.")
    result = medsem.reviews.stats(corpus)
    keys = ("mentions", "words", "reviews", "type_token_ratio", "saturation")
    assert [result[key] for key in keys] == pytest.approx([3, 9, 2, 7 / 9, 3 / 9], abs=1e-4)
    assert [result["labels"]["ADR"][key] for key in keys] == pytest.approx([2, 3, 1, 1, 2 / 9], abs=1e-4)
