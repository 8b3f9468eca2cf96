"""From a phrase's nearest vectors to its likeliest code, and the probability that it is right."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from medsem.thesaurus.linking.model import Calibration
from medsem.thesaurus.store.vectors import MARGIN, Neighbour

# Similarities times this are log odds. Training uses the same scale.
SHARPNESS = 14
_HINT, _SEEN, _EACH_DOUBLING = 1.0, 4.0, 2.0


class Evidence(NamedTuple):
    """`share` is the code's part of all candidates' odds. `term` is that of the code's nearest neighbour."""

    code: str
    term: int
    similarity: float
    share: float
    hint: float
    is_seen: bool

    @property
    def clues(self) -> tuple[float, ...]:
        odds = math.log((self.share + 0.001) / (1.001 - self.share))
        return 1.0, 10 * (self.similarity - 0.6), odds, self.hint, float(self.is_seen)

    def probability(self, calibration: Calibration) -> float:
        odds = sum(weight * clue for weight, clue in zip(calibration, self.clues, strict=True))
        return round(1 / (1 + math.exp(-odds)), 2)


def weigh(
    neighbours: Sequence[Neighbour], hints: Mapping[str, float], votes: Mapping[str, int], obey_votes: bool
) -> Evidence | None:
    """`hints` are the codes of the phrase's own concepts, with scores, and `votes` those that training gave it."""
    if not neighbours:
        return None
    ranked = sorted(neighbours)
    nearest = {code: Neighbour(ranked[-1].similarity - MARGIN, code, 0) for code in (*hints, *votes)}
    nearest |= {one.code: one for one in ranked}
    odds = {
        code: math.exp(
            SHARPNESS * one.similarity
            + _HINT * hints.get(code, 0)
            + (_SEEN + _EACH_DOUBLING * math.log2(votes[code]) if code in votes else 0)
        )
        for code, one in nearest.items()
    }
    best = nearest[max(sorted(votes if votes and obey_votes else odds), key=odds.__getitem__)]
    share = odds[best.code] / math.fsum(odds.values())
    return Evidence(best.code, best.term, best.similarity, share, hints.get(best.code, 0), best.code in votes)
