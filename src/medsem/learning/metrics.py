"""Precision, recall and F1 from counts, with a bootstrap interval."""

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

import numpy as np

_RESAMPLES = 2000


class Counts(NamedTuple):
    right: int
    predicted: int
    gold: int

    @property
    def f1(self) -> float:
        return percent(2 * self.right, self.predicted + self.gold)

    def to_json(self) -> dict[str, float]:
        return {
            "precision": percent(self.right, self.predicted),
            "recall": percent(self.right, self.gold),
            "f1": self.f1,
            "mentions": self.gold,
        }


def count_matches(predicted: Set[object], gold: Set[object]) -> Counts:
    return Counts(len(predicted & gold), len(predicted), len(gold))


def total(counts: Sequence[Counts]) -> Counts:
    return Counts(*map(sum, zip((0, 0, 0), *counts, strict=True)))


def f1_interval(counts: Sequence[Counts]) -> tuple[float, float]:
    """The 95% interval of micro F1 when whole texts are resampled."""
    return interval(counts, lambda *sums: Counts(*sums).f1)


def interval(rows: Sequence[Sequence[int]], score: Callable[..., float]) -> tuple[float, float]:
    """The 95% interval of a score of the columns' sums, when the rows are resampled."""
    if not rows:
        return 0.0, 0.0
    kinds, copies = np.unique(rows, axis=0, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(len(rows), copies / len(rows), _RESAMPLES)
    low, high = np.percentile([score(*sums) for sums in (drawn @ kinds).tolist()], [2.5, 97.5]).round(1).tolist()
    return low, high


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0
