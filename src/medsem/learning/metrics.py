"""Precision, recall and F1 from counts, with a bootstrap interval."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Counts(NamedTuple):
    right: int
    predicted: int
    gold: int

    @property
    def f1(self) -> float:
        return _percent(2 * self.right, self.predicted + self.gold)

    def to_json(self) -> dict[str, float]:
        return {
            "precision": _percent(self.right, self.predicted),
            "recall": _percent(self.right, self.gold),
            "f1": self.f1,
            "mentions": self.gold,
        }


def total(counts: Sequence[Counts]) -> Counts:
    return Counts(*np.sum(counts, axis=0).tolist())


def f1_interval(counts: Sequence[Counts], resamples: int = 2000) -> tuple[float, float]:
    """The 95% interval of micro F1 when whole texts are resampled."""
    table, random = np.array(counts), np.random.default_rng(0)
    scores = [Counts(*random.choice(table, len(table)).sum(axis=0)).f1 for _ in range(resamples)]
    low, high = np.percentile(scores, [2.5, 97.5]).round(1).tolist()
    return low, high


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0
