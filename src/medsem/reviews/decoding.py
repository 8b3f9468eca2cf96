"""The best tag sequence of a linear-chain CRF and the probability of each of its tags, for many texts at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]


def decode(emissions: Sequence[Scores], transitions: Scores) -> list[tuple[NDArray[np.intp], NDArray[np.float64]]]:
    """For each text's (words, tags) scores: its best tags, and their marginal probabilities.

    `transitions[a, b]` scores tag b after tag a. A text starts as if after tag 0.
    """
    lengths = np.array([len(scores) for scores in emissions], dtype=np.intp)
    ends = np.cumsum(lengths)
    scores = np.concatenate(emissions)
    # Step t holds the row of word t in every text that has one. Longest first, so each step is a prefix of the last.
    firsts = (ends - lengths)[np.argsort(-lengths, kind="stable")]
    steps = [firsts[: np.count_nonzero(lengths > step)] + step for step in range(lengths.max())]
    best = _viterbi(scores, transitions, steps)
    probabilities = _marginals(scores, transitions, steps)[np.arange(len(best)), best]
    return list(zip(np.split(best, ends[:-1]), np.split(probabilities, ends[:-1]), strict=True))


def _viterbi(scores: Scores, transitions: Scores, steps: list[NDArray[np.intp]]) -> NDArray[np.intp]:
    totals = scores.astype(np.float64)
    for step, rows in enumerate(steps):
        totals[rows] += (totals[rows - 1, :, None] + transitions).max(axis=1) if step else transitions[0]
    best: NDArray[np.intp] = totals.argmax(axis=1)
    for rows in reversed(steps[1:]):
        best[rows - 1] = (totals[rows - 1] + transitions.T[best[rows]]).argmax(axis=1)
    return best


def _marginals(scores: Scores, transitions: Scores, steps: list[NDArray[np.intp]]) -> NDArray[np.float64]:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64)
    forward, backward = weights.copy(), np.ones_like(weights)
    for step, rows in enumerate(steps):
        forward[rows] = _normalized(weights[rows] * (forward[rows - 1] @ moves if step else moves[0]))
    for rows in reversed(steps[1:]):
        backward[rows - 1] = _normalized((weights[rows] * backward[rows]) @ moves.T)
    return _normalized(forward * backward)


def _normalized(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    sums: NDArray[np.float64] = rows.sum(axis=1, keepdims=True)
    return rows / sums
