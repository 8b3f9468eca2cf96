"""A saved model tried on a corpus."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from medsem.learning.metrics import total
from medsem.models.folder import ModelFolder
from medsem.records import DRUG, LabelledText
from medsem.reviews.annotator import load_annotator
from medsem.reviews.evaluation import (
    Comparison,
    compare,
    exact_counts,
    filtered,
    mention_key,
    scheme_for,
    scores,
    with_labels,
)
from medsem.reviews.relation_scores import JudgedReview, judge_relations, relation_scores
from medsem.reviews.relations import RELATIONS
from medsem.reviews.storage import load_seen


@dataclass(frozen=True)
class Trial:
    """`unseen` is the comparison without the phrases of the model's training mentions, if the model knows them."""

    scheme: str
    comparison: Comparison
    unseen: Comparison | None
    relations: Sequence[JudgedReview]

    @property
    def f1(self) -> float:
        return total(exact_counts(self.comparison)).f1

    def only(self, labels: Collection[str]) -> "Trial":
        unseen = self.unseen and with_labels(self.unseen, labels)
        kept = [name for ends, name in RELATIONS.items() if set(ends) <= set(labels) | {DRUG}]
        relations = [one._replace(pairs=[pair for pair in one.pairs if pair.label in kept]) for one in self.relations]
        return Trial(self.scheme, with_labels(self.comparison, labels), unseen, relations)

    def to_json(self) -> dict[str, Any]:
        result = {"scheme": self.scheme, **scores(self.comparison, self.unseen)}
        has_pairs = any(review.pairs for review in self.relations)
        return result | ({"relations": relation_scores(self.relations)} if has_pairs else {})


def try_model(
    folder: ModelFolder, corpus: Sequence[LabelledText], by_sentence: bool = False, scheme: str | None = None
) -> Trial:
    annotator, seen = load_annotator(folder), load_seen(folder)
    scheme = scheme or scheme_for(annotator.tagger.heads, corpus)
    comparison = compare(annotator, scheme, corpus, by_sentence)
    unseen = None if seen is None else filtered(comparison, lambda mention: mention_key(mention) not in seen[scheme])
    return Trial(scheme, comparison, unseen, judge_relations(annotator, corpus))


def pooled(trials: Sequence[Trial]) -> Trial:
    return Trial(
        trials[0].scheme,
        [review for trial in trials for review in trial.comparison],
        [review for trial in trials for review in trial.unseen or ()],
        [review for trial in trials for review in trial.relations],
    )
