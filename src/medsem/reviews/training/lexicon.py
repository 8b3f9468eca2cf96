"""What a model remembers of words: feature values, a dictionary of drugs and findings, and static vectors."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from medsem.errors import InputError
from medsem.grammar.tokens import normalize, tokenize
from medsem.grammar.words import analyze
from medsem.reviews.features import FEATURES, word_features
from medsem.reviews.inputs import Lexicon
from medsem.thesaurus.concepts import starter_thesaurus

_SEEN = 3
_MOST_VECTORS = 30_000


def make_lexicon(tokens: Counter[str], features: Sequence[str]) -> Lexicon:
    if unknown := set(features) - set(FEATURES):
        raise InputError(f"--features has {', '.join(sorted(unknown))}. Choose from {', '.join(FEATURES)}.")
    dictionary = _dictionary() if "dictionary" in features else {}
    counts: Counter[str] = Counter()
    for token, count in tokens.items():
        counts.update(dict.fromkeys(word_features(token, analyze(token), features, dictionary), count))
    return Lexicon(sorted(value for value, count in counts.items() if count >= _SEEN), dictionary)


def read_vectors(path: Path, needed: Collection[str]) -> dict[str, NDArray[np.float32]]:
    """From word2vec's text format, which lists common words first: the first words, and those that are `needed`."""
    vectors: dict[str, NDArray[np.float32]] = {}
    number = width = 0
    try:
        with path.open(encoding="utf-8") as lines:
            for number, line in enumerate(lines, 1):
                word, _, numbers = line.partition(" ")
                is_header = number == 1 and word.isdigit() and numbers.strip().isdigit()
                if numbers and not is_header and (len(vectors) < _MOST_VECTORS or normalize(word) in needed):
                    vector = np.array(numbers.split(), dtype=np.float32)
                    if len(vector) != (width := width or len(vector)):
                        raise ValueError(f"it has {len(vector)} numbers, and the first has {width}")
                    vectors.setdefault(normalize(word), vector)
        if not vectors:
            raise ValueError("it has no vectors")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}, row {number}: {error}. Give --vectors a word2vec text file in UTF-8.") from None
    return vectors


def _dictionary() -> dict[str, str]:
    """The model keeps its own copy, so that a later vocabulary cannot change what it sees."""
    thesaurus = starter_thesaurus()
    classes: dict[str, str] = {}
    for kind in ("finding", "drug"):
        terms = [tokenize(term) for concept in thesaurus.of_kind(kind) for term in concept.terms]
        for term in sorted(terms, key=len, reverse=True):
            for word in (analyze(token.text) for token in term if len(token.text) > 2):
                if kind == "finding":
                    classes[word.lemmas[0]] = kind if len(term) == 1 else "in finding"
                elif len(term) == 1 or (not word.known and not word.form.isascii()):
                    classes |= dict.fromkeys(word.lemmas[:1] if word.known else word.lemmas[-2:], kind)
    return classes
