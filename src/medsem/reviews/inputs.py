"""Tokens as the network's inputs: subwords, letters and features, cut into windows and padded into batches."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from medsem.grammar.words import Word, analyze
from medsem.reviews.features import Dictionary, word_features

# With its two special marks, the length that the default encoder was pretrained on.
WINDOW = 126
# Without attention, a longer window costs no more for each word.
_RECURRENT_WINDOW = 510
# Subwords of context that a word is sure to have on each side, except at the ends of its text.
_CONTEXT = 16
# A link or a string of emoji is known by its beginning.
_SUBWORDS_A_WORD = 12
PIECES, LETTERS = 3, 12

Arrays = dict[str, NDArray[Any]]


class EncodedWord(NamedTuple):
    """`row` holds the features, then PIECES subwords, then LETTERS letters, as 32-bit numbers."""

    subwords: tuple[int, ...]
    features: tuple[int, ...]
    row: bytes = b""


class Window(NamedTuple):
    """The network reads the words in `seen`, and its answer is kept for those in `kept`."""

    seen: range
    kept: range


class SpecialIds(NamedTuple):
    start: int
    end: int
    pad: int
    mask: int


class Layout(NamedTuple):
    """What a network takes: subwords in a row for a transformer, a table of words for a character network, or both."""

    features: Sequence[str]
    has_transformer: bool = True
    has_letters: bool = False

    @property
    def window(self) -> int:
        return WINDOW if self.has_transformer else _RECURRENT_WINDOW


class Lexicon(NamedTuple):
    """The feature values that training saw, the dictionary, and the words that have a static vector."""

    features: Sequence[str]
    dictionary: Dictionary
    vector_words: Sequence[str] = ()


class WordEncoder:
    def __init__(self, tokenizer: Tokenizer, special: SpecialIds, layout: Layout, lexicon: Lexicon) -> None:
        self.tokenizer = tokenizer
        self.special = special
        self.layout = layout
        self.lexicon = lexicon
        # 0 stands for what training did not see.
        self._feature_ids = {feature: number for number, feature in enumerate(lexicon.features, 1)}
        self._vector_ids = {word: number for number, word in enumerate(lexicon.vector_words, 1)}
        self.encode = lru_cache(maxsize=50_000)(self._encode)

    def _encode(self, token: str) -> EncodedWord:
        word = analyze(token)
        form = word.form
        # A sign follows its word with no space, which is how the pretrained encoder saw it.
        sign = None if form[0].isalnum() else self.tokenizer.token_to_id(form[0])
        ids = [sign] if sign is not None else self.tokenizer.encode(" " + form[:100], add_special_tokens=False).ids
        subwords, features = tuple(ids[:_SUBWORDS_A_WORD]) or (self.special.mask,), self._features(token, word)
        if not self.layout.has_letters:
            return EncodedWord(subwords, features)
        # One byte a letter covers both alphabets. A long word keeps its ending.
        letters = (form if len(form) <= LETTERS else form[: LETTERS - 3] + form[-3:]).encode("cp1251", "replace")
        pieces = subwords[0], subwords[len(subwords) // 2], subwords[-1]
        return EncodedWord(subwords, features, array("i", [*features, *pieces, *letters.ljust(LETTERS)]).tobytes())

    def _features(self, token: str, word: Word) -> tuple[int, ...]:
        values = word_features(token, word, self.layout.features, self.lexicon.dictionary)
        ids = [self._feature_ids.get(value, 0) for value in values] or [0]
        if self._vector_ids:
            ids.append(next(filter(None, map(self._vector_ids.get, (*word.lemmas, word.form))), 0))
        return tuple(ids)

    def arrays(self, batch: Sequence[Sequence[EncodedWord]]) -> Arrays:
        arrays = self._subword_arrays(batch) if self.layout.has_transformer else {}
        return arrays | _word_arrays(batch) if self.layout.has_letters else arrays

    def batches(self, sequences: Sequence[Sequence[EncodedWord]]) -> Iterator[list[int]]:
        """Positions of sequences to run together. Attention feels padding, so there it never depends on neighbours."""
        by_length = defaultdict(list)
        for position, words in enumerate(sequences):
            length = padded_length(words) if self.layout.has_transformer else -(-len(words) // 40) * 40
            by_length[length].append(position)
        for length, positions in by_length.items():
            size = 6 * (self.layout.window + 2) // length
            yield from (positions[start : start + size] for start in range(0, len(positions), size))

    def _subword_arrays(self, batch: Sequence[Sequence[EncodedWord]]) -> Arrays:
        """`starts` gives each word's first subword, or 0 for padding."""
        width, most_words = max(map(padded_length, batch)), max(map(len, batch))
        subwords = np.full((len(batch), width), self.special.pad, dtype=np.int64)
        mask = np.zeros_like(subwords)
        features = np.zeros((len(batch), width, len(batch[0][0].features)), dtype=np.int64)
        starts = np.zeros((len(batch), most_words), dtype=np.int64)
        for row, words in enumerate(batch):
            pieces, described, _ = zip(*words, strict=True)
            ids = [self.special.start, *chain.from_iterable(pieces), self.special.end]
            firsts = list(accumulate(map(len, pieces[:-1]), initial=1))
            subwords[row, : len(ids)] = ids
            mask[row, : len(ids)] = 1
            starts[row, : len(words)] = firsts
            features[row, firsts] = described
        return {"subwords": subwords, "mask": mask, "features": features, "starts": starts}


def _word_arrays(batch: Sequence[Sequence[EncodedWord]]) -> Arrays:
    """Each distinct word is worked out once: `places` gives its row of `words`, counted from 1, or 0 for padding."""
    rows: dict[bytes, int] = {}
    places = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
    for number, words in enumerate(batch):
        places[number, : len(words)] = [rows.setdefault(word.row, len(rows) + 1) for word in words]
    return {"words": np.frombuffer(bytearray().join(rows), np.int32).reshape(len(rows), -1), "places": places}


def windows(words: Sequence[EncodedWord], size: int = WINDOW) -> Iterator[Window]:
    """Overlapping windows of `size` subwords, whose kept parts cover every word once."""
    offsets = list(accumulate([len(word.subwords) for word in words], initial=0))
    done = 0
    while done < len(words):
        first = bisect_left(offsets, offsets[done] - _CONTEXT)
        last = bisect_right(offsets, offsets[first] + size) - 1
        kept = last if last == len(words) else bisect_right(offsets, offsets[last] - _CONTEXT) - 1
        yield Window(range(first, last), range(done, kept))
        done = kept


def padded_length(words: Sequence[EncodedWord]) -> int:
    return -(-(sum([len(word.subwords) for word in words]) + 2) // 8) * 8
