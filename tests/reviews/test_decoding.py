from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsem.reviews.decoding import decode
from medsem.reviews.inputs import WINDOW, EncodedWord, windows


@given(st.lists(st.integers(0, 5), min_size=1, max_size=4), st.integers(0, 1000))
def test_decoding_agrees_with_trying_every_sequence(lengths, seed):
    random = np.random.default_rng(seed)
    transitions = random.normal(size=(3, 3)).astype(np.float32)
    transitions[0, 2] = -1e4
    emissions = [3 * random.normal(size=(length, 3)).astype(np.float32) for length in lengths]
    for scores in emissions:
        # A word is either sure to be outside, or well open to doubt.
        scores[:, 0] = scores[:, 1:].max(axis=1) + random.choice([*random.uniform(-4, 4, 20), *[30] * 8], len(scores))
    decoded = decode(np.concatenate(emissions), transitions, lengths)
    by_text = (np.split(column, np.cumsum(lengths)[:-1]) for column in decoded)
    for scores, best, probabilities in zip(emissions, *by_text, strict=True):
        weights = {
            path: np.exp(
                float(sum(transitions[a, b] + scores[at, b] for at, (a, b) in enumerate(pairwise((0, *path)))))
            )
            for path in product(range(3), repeat=len(scores))
        }
        assert tuple(best) == max(weights, key=weights.get)
        shares = [sum(w for path, w in weights.items() if path[at] == tag) for at, tag in enumerate(best)]
        assert probabilities == pytest.approx(np.array(shares) / sum(weights.values()), abs=1e-4)


@given(st.lists(st.integers(1, 12), max_size=60), st.integers(1, 10))
def test_windows_fit_and_keep_each_word_once(sizes, repeats):
    words = [EncodedWord((0,) * size, ()) for size in sizes * repeats]
    cut = list(windows(words))
    assert [at for window in cut for at in window.kept] == list(range(len(words)))
    assert all(sum(len(words[at].subwords) for at in window.seen) <= WINDOW for window in cut)
    assert all(one.kept.stop < one.seen.stop and other.seen.start < other.kept.start for one, other in pairwise(cut))
