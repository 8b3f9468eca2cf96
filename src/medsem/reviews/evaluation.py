"""Scores a model on a corpus."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from medsem.errors import InputError
from medsem.formats.labelled import sentences_of, with_mentions
from medsem.grammar.text import read_text
from medsem.grammar.tokens import normalize
from medsem.learning.metrics import Counts, count_matches, f1_interval, percent, total
from medsem.records import DISEASE_LABELS, MEDICATION_LABELS, OWN_SYSTEM, REACTION, LabelledText, Mention, text_hash
from medsem.reviews.annotator import Annotator
from medsem.reviews.streams import batches_of
from medsem.reviews.tagger import Heads

# RDRS's published figures are for these, whatever the label within the group.
_GROUPS = {"Medication": MEDICATION_LABELS, "Disease": DISEASE_LABELS}


class Compared(NamedTuple):
    """A review or a sentence with its gold mentions, and what the model found there."""

    gold: LabelledText
    found: Sequence[Mention]


# The parts of each review. Intervals resample whole reviews.
Comparison = Sequence[Sequence[Compared]]


def labels_of(corpus: Sequence[LabelledText]) -> set[str]:
    return {mention.label for review in corpus for mention in review.mentions}


def check_labels(corpus: Sequence[LabelledText], labels: Collection[str]) -> None:
    if missing := set(labels) - labels_of(corpus):
        known = ", ".join(sorted(labels_of(corpus)))
        raise InputError(f"The corpus has no mention of {', '.join(sorted(missing))}. Give --label one of {known}.")


def only_labels(corpus: Sequence[LabelledText], labels: Collection[str]) -> list[LabelledText]:
    return [with_mentions(text, [n for n, m in enumerate(text.mentions) if m.label in labels]) for text in corpus]


def scheme_for(heads: Heads, corpus: Sequence[LabelledText]) -> str:
    """The first head that has all the corpus's labels, in the corpus's language if there is one."""
    if not (labels := labels_of(corpus)):
        raise InputError("The corpus has no mentions to score against. Give a labelled corpus.")
    [(language, _)] = Counter(read_text(text.text).language for text in corpus[:50]).most_common(1)
    if fitting := [scheme for scheme, head in heads.items() if labels <= head.labels]:
        return min(fitting, key=lambda scheme: language not in heads[scheme].languages)
    known = "; ".join(f"{scheme}: {', '.join(sorted(head.labels))}" for scheme, head in heads.items())
    raise InputError(
        f"The model has no head for the corpus's labels ({', '.join(sorted(labels))}). It has {known}. "
        "Choose some with --label, or train a head with `medsem reviews train`."
    )


def compare(annotator: Annotator, scheme: str, corpus: Sequence[LabelledText], by_sentence: bool = False) -> Comparison:
    """medsem's own scheme is scored as `annotate` gives it. `by_sentence` hides the rest of each review."""
    reviews = [sentences_of(review) if by_sentence else [review] for review in corpus]
    sources = [part.text for parts in reviews for part in parts]
    found = [mentions for batch in batches_of(sources) for mentions in annotator.tagger.tag(batch, scheme)]
    if scheme == OWN_SYSTEM == next(iter(annotator.tagger.heads)):
        found = [annotator.complete(text, read_text(text), own) for text, own in zip(sources, found, strict=True)]
        # A corpus without status marks only the reactions that happened.
        if all(mention.status == "affirmed" for review in corpus for mention in review.mentions):
            found = [[m for m in own if m.label != REACTION or m.status == "affirmed"] for own in found]
    each = iter(found)
    return [[Compared(part, next(each)) for part in parts] for parts in reviews]


def with_labels(comparison: Comparison, labels: Collection[str]) -> Comparison:
    return filtered(comparison, lambda mention: mention.label in labels)


def scores(comparison: Comparison, unseen: Comparison | None = None) -> dict[str, Any]:
    """Percentages. `unseen` is the same comparison without the phrases that training saw."""
    parts = [part for review in comparison for part in review]
    labels = sorted({mention.label for part in parts for mention in (*part.gold.mentions, *part.found)})
    result = {"reviews": len(comparison), **_label_scores(comparison, unseen)}
    result["labels"] = {
        label: _label_scores(with_labels(comparison, [label]), unseen and with_labels(unseen, [label]))
        for label in labels
    }
    for label, own in result["labels"].items():
        own["f1_partial"] = _partial_f1(parts, label)
    partial = [own["f1_partial"] for own in result["labels"].values() if own["mentions"]]
    result["f1_partial"] = round(sum(partial) / max(len(partial), 1), 2)
    if set(labels) & set(DISEASE_LABELS) and set(labels) & set(MEDICATION_LABELS):
        result["groups"] = {name: _exact(_as_one_label(comparison, own)) for name, own in _GROUPS.items()}
    return result | ({"choices": choices} if (choices := _choice_scores(parts)) else {})


def exact_counts(comparison: Comparison) -> list[Counts]:
    def keys(mentions: Sequence[Mention]) -> set[object]:
        return {(mention.label, mention.spans) for mention in mentions}

    return [total([count_matches(keys(p.found), keys(p.gold.mentions)) for p in parts]) for parts in comparison]


def mention_key(mention: Mention) -> str:
    """Short enough that a shared model does not give away its training phrases."""
    return text_hash(" ".join(normalize(word) for word in mention.text.split()))[:6]


def overlaps(one: Mention, other: Mention) -> bool:
    return any(start < stop and begin < end for start, end in one.spans for begin, stop in other.spans)


def _label_scores(comparison: Comparison, unseen: Comparison | None) -> dict[str, Any]:
    result = _exact(comparison) | {"f1_overlap": _overlap_f1([part for parts in comparison for part in parts])}
    return result | ({"unseen": total(exact_counts(unseen)).to_json()} if unseen else {})


def _exact(comparison: Comparison) -> dict[str, Any]:
    counts = exact_counts(comparison)
    return {**total(counts).to_json(), "f1_interval": f1_interval(counts)}


def _overlap_f1(parts: Sequence[Compared]) -> float:
    """A mention is right, or found, if it shares a character with one of its label on the other side."""

    def share(sides: Sequence[tuple[Sequence[Mention], Sequence[Mention]]]) -> float:
        met = [any(m.label == o.label and overlaps(m, o) for o in others) for own, others in sides for m in own]
        return sum(met) / max(len(met), 1)

    precision = share([(part.found, part.gold.mentions) for part in parts])
    recall = share([(part.gold.mentions, part.found) for part in parts])
    return percent(2 * precision * recall, precision + recall)


def _partial_f1(parts: Sequence[Compared], label: str) -> float:
    """F1 over tokens in each sentence whose gold has the label, averaged."""
    each = []
    for part in parts:
        if any(mention.label == label for mention in part.gold.mentions):
            text = read_text(part.gold.text)
            found, gold = (
                {at for m in mentions if m.label == label for span in m.spans for at in text.covering(span)}
                for mentions in (part.found, part.gold.mentions)
            )
            sentences = [set(s) for s in map(text.covering, part.gold.sentences)] or list(map(set, text.sentences))
            each += [count_matches(found & own, gold & own).f1 for own in sentences if gold & own]
    return round(sum(each) / max(len(each), 1), 2)


def _choice_scores(parts: Sequence[Compared]) -> dict[str, Any]:
    """Status and attributes, on the mentions whose label and ranges are right."""
    pairs = [
        ({"status": found.status, **found.attributes}, {"status": gold.status, **gold.attributes})
        for part in parts
        for gold in part.gold.mentions
        for found in part.found
        if (found.label, found.spans) == (gold.label, gold.spans)
    ]
    choices = sorted({choice for _, gold in pairs for choice in gold.items()} - {("status", "affirmed")})
    return {
        "=".join(choice): count_matches(
            *({number for number, pair in enumerate(pairs) if choice in pair[side].items()} for side in (0, 1))
        ).to_json()
        for choice in choices
    }


def filtered(comparison: Comparison, is_kept: Callable[[Mention], bool]) -> Comparison:
    return _mapped(comparison, lambda mentions: tuple(filter(is_kept, mentions)))


def _as_one_label(comparison: Comparison, labels: Collection[str]) -> Comparison:
    return _mapped(comparison, lambda mentions: tuple(replace(m, label="") for m in mentions if m.label in labels))


def _mapped(comparison: Comparison, change: Callable[[Sequence[Mention]], tuple[Mention, ...]]) -> Comparison:
    return [
        [Compared(replace(p.gold, mentions=change(p.gold.mentions), relations=()), change(p.found)) for p in parts]
        for parts in comparison
    ]
