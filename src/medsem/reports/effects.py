"""Effects, sources of advice, and the outcome that each source's advice had."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from medsem.records import GOT_WORSE, HELPED, NO_EFFECT, REACTION, SOURCES, WORSE_AFTER
from medsem.reports.topics import NO_DRUG, Mark, Topic

EFFECT_NAMES = {
    REACTION: "adverse reaction",
    HELPED: "helped",
    GOT_WORSE: "got worse on it",
    NO_EFFECT: "did not help",
    WORSE_AFTER: "worse after it",
}
UNSTATED = "unstated"
SOURCE_NAMES = dict(zip(SOURCES, ("doctor", "pharmacist", "acquaintances", "advertising or internet"), strict=True))
SOURCE_NAMES[UNSTATED] = "not said who"
OUTCOMES = ("positive", "mixed", "negative")


def outcome_topic(source: str, outcome: str) -> Topic:
    return Topic("outcome", f"{SOURCE_NAMES[source]}: {outcome}")


def outcome_marks(marks: Sequence[Mark]) -> Iterator[Mark]:
    """A source's outcome is that of the drugs it advised. A reaction does not say whether a drug worked."""
    advice = defaultdict(list)
    for mark in marks:
        if mark.topic.kind == "source" and mark.drug != NO_DRUG:
            advice[mark.topic.key].append(mark)
    for source, own in advice.items():
        drugs = {mark.drug for mark in own}
        effects = [m for m in marks if m.topic.kind == "effect" and m.topic.key != REACTION and m.drug in drugs]
        if signs := {mark.topic.key == HELPED for mark in effects}:
            outcome = "mixed" if len(signs) == 2 else "positive" if True in signs else "negative"
            spans = tuple(sorted({span for mark in (*own, *effects) for span in mark.spans}))
            yield Mark(outcome_topic(source, outcome), NO_DRUG, spans)
