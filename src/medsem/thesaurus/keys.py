"""The hashes under which a term is looked up. A change to them needs new store and model formats."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import islice, product

from medsem.grammar.tokens import normalize
from medsem.grammar.words import analyze, english_singular
from medsem.thesaurus.spelling import SHORTEST_MISSPELT, base, in_either_alphabet

_WORD = re.compile(r"[^\W_]+")
_MOST_READINGS = 8
_LONGEST_NAME = 2


def words_of(term: str) -> list[str]:
    return _WORD.findall(normalize(term))


def is_abbreviation(term: str) -> bool:
    """It matches only in capitals: "ALL" is a leukaemia, and "all" is not."""
    return len(term) <= 3 and term.isupper()


def stored_keys(term: str) -> set[int]:
    if is_abbreviation(term):
        return {key_of(term)}
    words = words_of(term)
    return {written_key(words), _stems_key([_stem(word) for word in words]), *sound_keys(words)} if words else set()


def phrase_key(term: str) -> int:
    return key_of(term.strip()) if is_abbreviation(term.strip()) else written_key(words_of(term))


def written_key(words: Sequence[str]) -> int:
    return key_of(" ".join(words))


def lemma_keys(words: Sequence[str]) -> Iterator[int]:
    """Only a query is lemmatised: a stored term is merely stemmed, which lets millions be imported in minutes."""
    # "Раз" has the stem of the brand Разо, but is no form of it.
    if len(words) == 1 and (word := analyze(words[0])).known:
        yield from (written_key([lemma]) for lemma in word.lemmas)
        return
    stems = [dict.fromkeys(map(_stem, (word, *analyze(word).lemmas[:2]))) for word in words]
    yield from map(_stems_key, islice(product(*stems), _MOST_READINGS))


def sound_keys(words: Sequence[str]) -> list[int]:
    sounds = in_either_alphabet("".join(words)) if len(words) <= _LONGEST_NAME else ""
    return [key_of("~" + sounds)] if len(sounds) >= SHORTEST_MISSPELT else []


def key_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest(), signed=True)


def _stem(word: str) -> str:
    return english_singular(word) if word.isascii() else base(word)


def _stems_key(stems: Sequence[str]) -> int:
    # In "stage 1, grade 2" the order counts.
    return key_of("=" + " ".join(stems if sum(len(stem) <= 2 for stem in stems) > 1 else sorted(stems)))
