"""Scores a tagger on a corpus: a mention is right if its label and all its ranges are."""

from collections.abc import Sequence
from typing import Any

from medsem.errors import InputError
from medsem.formats.corpora import sentences_of
from medsem.learning.metrics import Counts, f1_interval, total
from medsem.records import LabelledText, Span
from medsem.reviews.tagger import Tagger

_Found = set[tuple[int, str, tuple[Span, ...]]]


def labels_of(corpus: Sequence[LabelledText]) -> set[str]:
    return {mention.label for review in corpus for mention in review.mentions}


def evaluate(tagger: Tagger, corpus: Sequence[LabelledText], by_sentence: bool = False) -> dict[str, Any]:
    """Percentages, from the head that has the corpus's labels. `by_sentence` hides the rest of each review."""
    scheme = _scheme_for(tagger, labels_of(corpus))
    reviews = [sentences_of(review) if by_sentence else [review] for review in corpus]
    tagged = iter(tagger.tag([part.text for parts in reviews for part in parts], scheme))
    pairs = [
        (
            {(number, m.label, m.spans) for number in range(len(parts)) for m in next(tagged)},
            {(number, m.label, m.spans) for number, part in enumerate(parts) for m in part.mentions},
        )
        for parts in reviews
    ]
    counts = [_count(*pair) for pair in pairs]
    return {
        "scheme": scheme,
        "reviews": len(corpus),
        **total(counts).to_json(),
        "f1_interval": f1_interval(counts),
        "labels": {
            label: total([_count(_only(label, found), _only(label, gold)) for found, gold in pairs]).to_json()
            for label in sorted(tagger.labels(scheme))
        },
    }


def _scheme_for(tagger: Tagger, labels: set[str]) -> str:
    if not labels:
        raise InputError("The corpus has no mentions to score against. Give a labelled corpus.")
    if fitting := [scheme for scheme in tagger.heads if labels <= tagger.labels(scheme)]:
        return min(fitting, key=lambda scheme: len(tagger.labels(scheme)))
    known = "; ".join(f"{scheme}: {', '.join(sorted(tagger.labels(scheme)))}" for scheme in tagger.heads)
    raise InputError(
        f"The model has no head for the corpus's labels ({', '.join(sorted(labels))}). It has {known}. "
        "Train one with `medsem reviews train`."
    )


def _only(label: str, found: _Found) -> _Found:
    return {mention for mention in found if mention[1] == label}


def _count(found: _Found, gold: _Found) -> Counts:
    return Counts(len(found & gold), len(found), len(gold))
