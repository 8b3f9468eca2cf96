"""The best tag sequence of a linear-chain CRF and the probability of each of its tags, for many texts at once."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
# A word whose score for no mention leads by this much is in none. Most words are such, and they cut the chain.
_SURE_LEAD = 7.0


class _Lattice:
    """The words of many chains, reordered so that each step of the chains is one block of rows."""

    def __init__(self, firsts: NDArray[np.intp], sizes: NDArray[np.intp]) -> None:
        # Longest first, so each step's chains are the first of the step before.
        order = np.argsort(-sizes, kind="stable")
        firsts = firsts[order]
        counts = np.searchsorted(-sizes[order], -np.arange(sizes.max(initial=0))).tolist()
        self.rows = np.concatenate([firsts[:0], *(firsts[:count] + step for step, count in enumerate(counts))])
        blocks = [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]
        self.first = blocks[0] if blocks else slice(0)
        self.steps = [(slice(a.start, a.start + b.stop - b.start), b) for a, b in pairwise(blocks)]


def decode(scores: Scores, transitions: Scores, lengths: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """For the (words, tags) scores of texts laid end to end: the best tags, and their marginal probabilities.

    `transitions[a, b]` scores tag b after tag a. A text starts as if after tag 0.
    """
    is_open = scores[:, 1:].max(axis=1, initial=-np.inf) > scores[:, 0] - _SURE_LEAD
    # By the gap before each word, and after the last.
    is_text_edge, is_linked = np.zeros((2, len(scores) + 1), dtype=bool)
    is_text_edge[np.cumsum(lengths)] = True
    is_linked[1:-1] = is_open[:-1] & is_open[1:] & ~is_text_edge[1:-1]
    firsts, lasts = np.flatnonzero(is_open & ~is_linked[:-1]), np.flatnonzero(is_open & ~is_linked[1:])
    lattice = _Lattice(firsts, lasts + 1 - firsts)
    ordered = scores[lattice.rows]
    ordered[~(is_linked | is_text_edge)[lattice.rows + 1]] += transitions[:, 0]
    ordered -= ordered.max(axis=1, keepdims=True)
    path = _viterbi(ordered, transitions, lattice)
    best, probabilities = np.zeros(len(scores), dtype=np.intp), np.ones(len(scores))
    best[lattice.rows] = path
    probabilities[lattice.rows] = _marginals(ordered, transitions, lattice, path)
    return best, probabilities


def _viterbi(scores: Scores, transitions: Scores, lattice: _Lattice) -> NDArray[np.intp]:
    totals, moves, arrivals = scores.copy(), transitions[:, None, :], transitions.T.copy()
    totals[lattice.first] += transitions[0]
    for before, rows in lattice.steps:
        totals[rows] += np.maximum.reduce(totals[before].T[:, :, None] + moves)
    best: NDArray[np.intp] = totals.argmax(axis=1)
    for before, rows in reversed(lattice.steps):
        best[before] = (totals[before] + arrivals[best[rows]]).argmax(axis=1)
    return best


def _marginals(scores: Scores, transitions: Scores, lattice: _Lattice, tags: NDArray[np.intp]) -> NDArray[np.float64]:
    weights, moves = np.exp(scores, dtype=np.float64), np.exp(transitions, dtype=np.float64)
    forward, backward = weights.copy(), np.ones_like(weights)
    forward[lattice.first] *= moves[0]
    for step, (before, rows) in enumerate(lattice.steps):
        forward[rows] *= _rescaled(forward[before] @ moves, step)
    for step, (before, rows) in reversed(list(enumerate(lattice.steps))):
        backward[before] = _rescaled((weights[rows] * backward[rows]) @ moves.T, step)
    joint = forward * backward
    probabilities: NDArray[np.float64] = joint[np.arange(len(tags)), tags] / joint.sum(axis=1)
    return probabilities


def _rescaled(rows: NDArray[np.float64], step: int) -> NDArray[np.float64]:
    """Doubles take a few steps to overflow."""
    return rows if step % 4 else rows / rows.sum(axis=1, keepdims=True)
