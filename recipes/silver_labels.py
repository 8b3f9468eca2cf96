"""RuDReC-scheme labels for texts that have none: a teacher model's ranges, checked against the model labels."""

from collections.abc import Sequence
from dataclasses import replace

from medsem.formats.labelled import labelled_text
from medsem.records import DISEASE, DRUG, INDICATION, REACTION, LabelledText, Mention

_RUDREC = {
    REACTION: "ADR",
    DISEASE: "DI",
    INDICATION: "DI",
    DRUG: DRUG,
    "Drugform": "Drugform",
    "Drugclass": "Drugclass",
}
_SURE = 0.7


def reconciled(review: LabelledText, taught: Sequence[Mention]) -> LabelledText:
    """The teacher knows the corpus's ranges better, and the model labels tell a reaction from a complaint better."""
    own = [mention for mention in review.mentions if mention.label in _RUDREC]
    kept = []
    for mention in taught:
        if other := next((other for other in own if _overlap(mention, other)), None):
            kept.append(replace(mention, label=_label(other) or mention.label))
        elif mention.score >= _SURE:
            kept.append(mention)
    for other in own:
        if (label := _label(other)) and len(other.spans) == 1 and not any(_overlap(other, one) for one in kept):
            kept.append(Mention(label, other.spans, other.text))
    return labelled_text(review.id, review.text, kept)


def _label(mention: Mention) -> str | None:
    """RuDReC is of two minds about what is feared or heard of."""
    if mention.status == "affirmed":
        return _RUDREC[mention.label]
    return "Finding" if mention.status == "denied" else None


def _overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end
