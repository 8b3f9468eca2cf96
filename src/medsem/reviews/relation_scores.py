"""Scores the relations that a model draws between a corpus's own mentions."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from medsem.grammar.text import read_text
from medsem.learning.metrics import Counts, interval
from medsem.records import DRUG, LabelledText, Relation
from medsem.reviews.annotator import Annotator
from medsem.reviews.relations import RELATIONS
from medsem.thesaurus.drugs import name_key


class Judged(NamedTuple):
    """A pair of mentions that could be related."""

    label: str
    is_found: bool
    is_gold: bool


class JudgedReview(NamedTuple):
    pairs: Sequence[Judged]
    has_several_drugs: bool


def judge_relations(annotator: Annotator, corpus: Sequence[LabelledText]) -> list[JudgedReview]:
    """Every pair whose two labels the corpus relates somewhere."""
    kinds = {(text.mentions[r.source].label, text.mentions[r.target].label) for text in corpus for r in text.relations}
    kinds = {kind for kind in RELATIONS if kind in kinds or kind[::-1] in kinds}
    judged = []
    for text in corpus if kinds else ():
        found, gold = _ends(annotator.relations_of(read_text(text.text), text.mentions)), _ends(text.relations)
        pairs = [
            Judged(RELATIONS[one.label, other.label], {first, second} in found, {first, second} in gold)
            for (first, one), (second, other) in permutations(enumerate(text.mentions), 2)
            if (one.label, other.label) in kinds
        ]
        drugs = {name_key(mention.text)[:4] for mention in text.mentions if mention.label == DRUG}
        judged.append(JudgedReview(pairs, len(drugs) > 1))
    return judged


def relation_scores(reviews: Sequence[JudgedReview]) -> dict[str, Any]:
    labels = sorted({pair.label for review in reviews for pair in review.pairs})
    return {
        **_scores([review.pairs for review in reviews]),
        "several_drugs": _scores([review.pairs for review in reviews if review.has_several_drugs]),
        "labels": {label: _scores([[p for p in r.pairs if p.label == label] for r in reviews]) for label in labels},
    }


def _ends(relations: Sequence[Relation]) -> set[frozenset[int]]:
    return {frozenset((link.source, link.target)) for link in relations}


def _scores(reviews: Sequence[Sequence[Judged]]) -> dict[str, Any]:
    """F1 is the mean of that for linked and that for unlinked pairs."""
    rows = [
        (
            sum(p.is_found and p.is_gold for p in own),
            sum(p.is_found for p in own),
            sum(p.is_gold for p in own),
            len(own),
        )
        for own in reviews
        if own
    ]
    right, found, gold, pairs = np.sum(rows or [(0, 0, 0, 0)], axis=0).tolist()
    return {
        "f1": _macro_f1(right, found, gold, pairs),
        "f1_interval": interval(rows, _macro_f1),
        "f1_linking_all": _macro_f1(gold, pairs, gold, pairs),
        "pairs": pairs,
        "linked": gold,
        "reviews": len(rows),
    }


def _macro_f1(right: int, found: int, gold: int, pairs: int) -> float:
    sides = [Counts(right, found, gold), Counts(pairs - found - gold + right, pairs - found, pairs - gold)]
    present = [side.f1 for side in sides if side.predicted or side.gold]
    return round(sum(present) / max(len(present), 1), 2)
