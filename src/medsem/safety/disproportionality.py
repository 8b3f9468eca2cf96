"""PRR, ROR and the information component of one 2x2 table, with 95% intervals."""

import math
from typing import NamedTuple

FEWEST_REVIEWS = 3
NO_COMPARATOR = "no comparator"
CORRECTED = "zero cell: 0.5 added to each cell for PRR and ROR"
_Z = 1.959964


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Measures(NamedTuple):
    """With no review of another drug to compare with, there are no estimates."""

    prr: Estimate | None
    ror: Estimate | None
    ic: Estimate | None
    flagged: bool
    note: str


def measure(a: int, b: int, c: int, d: int) -> Measures:
    """Of the drug's reviews, a have the reaction and b do not; c and d are the same for the other drugs' reviews."""
    if c + d == 0:
        return Measures(None, None, None, flagged=False, note=NO_COMPARATOR)
    has_zero = 0 in (a, b, c, d)
    prr, ror = _ratios(*(cell + 0.5 * has_zero for cell in (a, b, c, d)))
    ic = _information_component(a, expected=(a + b) * (a + c) / (a + b + c + d))
    return Measures(prr, ror, ic, a >= FEWEST_REVIEWS and ror.low > 1, CORRECTED if has_zero else "")


def _ratios(a: float, b: float, c: float, d: float) -> tuple[Estimate, Estimate]:
    return (
        _log_normal(a / (a + b) / (c / (c + d)), variance=1 / a - 1 / (a + b) + 1 / c - 1 / (c + d)),
        _log_normal(a * d / (b * c), variance=1 / a + 1 / b + 1 / c + 1 / d),
    )


def _log_normal(ratio: float, variance: float) -> Estimate:
    margin = math.exp(_Z * math.sqrt(variance))
    return Estimate(ratio, ratio / margin, ratio * margin)


def _information_component(observed: int, expected: float) -> Estimate:
    """The interval is the usual closed form for the quantiles of the gamma posterior."""
    shrunk = observed + 0.5
    value = math.log2(shrunk / (expected + 0.5))
    return Estimate(
        value, value - 3.3 * shrunk**-0.5 - 2 * shrunk**-1.5, value + 2.4 * shrunk**-0.5 - 0.5 * shrunk**-1.5
    )
