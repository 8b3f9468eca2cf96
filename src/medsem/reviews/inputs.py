"""Tokens as the network's inputs: subwords and word features, cut into windows and padded into batches."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from medsem.grammar.words import analyze

# With its two special marks, the length that the default encoder was pretrained on.
WINDOW = 126
# Subwords of context that a word is sure to have on each side, except at the ends of its text.
_CONTEXT = 16
# A link or a string of emoji is known by its beginning.
_SUBWORDS_A_WORD = 12
_PAD_TO = 8
_BATCH_SUBWORDS = 768


class EncodedWord(NamedTuple):
    subwords: tuple[int, ...]
    features: tuple[int, ...]


class Window(NamedTuple):
    """The network reads the words in `seen`, and its answer is kept for those in `kept`."""

    seen: range
    kept: range


class SpecialIds(NamedTuple):
    start: int
    end: int
    pad: int
    mask: int


class WordEncoder:
    def __init__(self, tokenizer: Tokenizer, special: SpecialIds, features: Sequence[str]) -> None:
        self.tokenizer = tokenizer
        self.special = special
        self.features = features
        # 0 stands for a feature that training did not see.
        self._feature_ids = {feature: number for number, feature in enumerate(features, 1)}
        self.encode = lru_cache(maxsize=50_000)(self._encode)

    def _encode(self, token: str) -> EncodedWord:
        form = analyze(token).form
        # A sign follows its word with no space, which is how the pretrained encoder saw it.
        sign = None if form[0].isalnum() else self.tokenizer.token_to_id(form[0])
        subwords = [sign] if sign is not None else self.tokenizer.encode(" " + form[:100], add_special_tokens=False).ids
        features = tuple(self._feature_ids.get(feature, 0) for feature in word_features(token))
        return EncodedWord(tuple(subwords[:_SUBWORDS_A_WORD]) or (self.special.mask,), features)

    def arrays(self, batch: Sequence[Sequence[EncodedWord]]) -> dict[str, NDArray[np.int64]]:
        """`starts` gives each word's first subword, or 0 for padding."""
        width, most_words = max(map(padded_length, batch)), max(map(len, batch))
        subwords = np.full((len(batch), width), self.special.pad, dtype=np.int64)
        mask = np.zeros_like(subwords)
        features = np.zeros((len(batch), width, len(batch[0][0].features)), dtype=np.int64)
        starts = np.zeros((len(batch), most_words), dtype=np.int64)
        for row, words in enumerate(batch):
            ids = [self.special.start, *(subword for word in words for subword in word.subwords), self.special.end]
            firsts = list(accumulate((len(word.subwords) for word in words[:-1]), initial=1))
            subwords[row, : len(ids)] = ids
            mask[row, : len(ids)] = 1
            starts[row, : len(words)] = firsts
            features[row, firsts] = [word.features for word in words]
        return {"subwords": subwords, "mask": mask, "features": features, "starts": starts}


def word_features(token: str) -> tuple[str, ...]:
    word = analyze(token)
    case = "upper" if token.isupper() and len(token) > 1 else "title" if token[0].isupper() else "lower"
    kind = "digit" if token[0].isdigit() else "sign" if not token[0].isalpha() else "latin" if token.isascii() else ""
    return (
        f"lemma={word.lemmas[0]}",
        f"prefix={word.form[:4]}",
        f"suffix={word.form[-3:]}",
        f"tag={word.part_of_speech},{word.inflection}",
        f"shape={case},{kind or ('known' if word.known else 'unknown')}",
    )


def windows(words: Sequence[EncodedWord]) -> Iterator[Window]:
    """Overlapping windows whose kept parts cover every word once."""
    offsets = list(accumulate((len(word.subwords) for word in words), initial=0))
    done = 0
    while done < len(words):
        first = bisect_left(offsets, offsets[done] - _CONTEXT)
        last = bisect_right(offsets, offsets[first] + WINDOW) - 1
        kept = last if last == len(words) else bisect_right(offsets, offsets[last] - _CONTEXT) - 1
        yield Window(range(first, last), range(done, kept))
        done = kept


def padded_length(words: Sequence[EncodedWord]) -> int:
    return -(-(sum(len(word.subwords) for word in words) + 2) // _PAD_TO) * _PAD_TO


def batches_by_length(sequences: Sequence[Sequence[EncodedWord]]) -> Iterator[list[int]]:
    """Positions of sequences to run together. A sequence's padding never depends on its neighbours."""
    by_length = defaultdict(list)
    for position, words in enumerate(sequences):
        by_length[padded_length(words)].append(position)
    for length, positions in by_length.items():
        size = _BATCH_SUBWORDS // length
        yield from (positions[start : start + size] for start in range(0, len(positions), size))
