"""A linker's scores on terms whose codes are known."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from medsem.learning.metrics import interval, percent
from medsem.thesaurus.linking.phrases import read_phrase
from medsem.thesaurus.linking.target import Target
from medsem.thesaurus.sheets import Example

_BINS = 10


class Verdict(NamedTuple):
    """Of the best code, however low its score. That is 0 where the linker has no candidate."""

    has_code: bool
    is_right: bool
    score: float
    is_seen: bool


def judge(target: Target, examples: Sequence[Example]) -> list[Verdict]:
    phrases = [read_phrase(one.term, one.context) for one in examples]
    return [
        Verdict(
            bool(one.code),
            bool(codes) and target.is_same(codes[0].code, one.code),
            codes[0].score if codes else 0,
            bool(target.meanings.votes(phrase)),
        )
        for one, phrase, codes in zip(examples, phrases, target.link(phrases, min_score=0), strict=True)
    ]


def scores(verdicts: Sequence[Verdict], min_score: float) -> dict[str, Any]:
    """In percent. Accuracy takes the best code always; `coded` and `precision` only where it is sure enough."""
    codable = [one for one in verdicts if one.has_code]
    given = [one for one in verdicts if one.score >= max(min_score, 1e-9)]
    unseen = [one for one in codable if not one.is_seen]
    return {
        "terms": len(verdicts),
        "accuracy": accuracy(codable),
        "accuracy_interval": interval([(one.is_right, 1) for one in codable], percent),
        "unseen": {"terms": len(unseen), "accuracy": accuracy(unseen)},
        "min_score": min_score,
        "coded": percent(len(given), len(verdicts)),
        "precision": accuracy(given),
        "calibration_error": _calibration_error([one for one in verdicts if one.score]),
    }


def accuracy(verdicts: Sequence[Verdict]) -> float:
    return percent(sum(one.is_right for one in verdicts), len(verdicts))


def _calibration_error(verdicts: Sequence[Verdict]) -> float:
    """The mean gap between score and accuracy, over ten bins of scores."""
    gaps: defaultdict[int, float] = defaultdict(float)
    for one in verdicts:
        gaps[min(int(one.score * _BINS), _BINS - 1)] += one.score - one.is_right
    return percent(sum(map(abs, gaps.values())), len(verdicts))
