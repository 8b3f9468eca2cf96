"""Where nearness of vectors proves nothing: the names of drugs, and the numbers and letters that tell kinds apart."""

import re
from collections.abc import Callable

from medsem.thesaurus.drugs import OTHER_PRODUCT
from medsem.thesaurus.encoder import Floats, Words, pieces
from medsem.thesaurus.spelling import base, in_either_alphabet, is_slip

_SHORTEST_NAME = 4
_DIRECTIONS = {
    "up": re.compile(
        "^(гипер|тахи|hyper|tachy)|(?<!гранул)оцитоз|(?<!granul)ocytosis|фили[яиюе]|philia|^(high|raised|elevated|increased)$"
    ),
    "down": re.compile(
        "^(гипо|бради|агрануло|hypo|brady|agranulo)|([оу]пени[яию]|penia)$|^(low|decreased|deficiency)$"
    ),
}
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_LETTER_NAMES = str.maketrans("авсдек", "abcdek")


def is_drug_name(weights: Floats, word: str) -> bool:
    """Whether the word is spelt as drugs' names are. The last weight is the bias."""
    if len(word) < _SHORTEST_NAME or not word.isalpha():
        return False
    rows = pieces(word, len(weights) - 1)
    return bool(weights[rows].sum() / len(rows) ** 0.5 + weights[-1] > 0)


def may_mean(phrase: Words, term: Words, is_name: Callable[[str], bool]) -> bool:
    """A phrase and a term that name drugs must name the same ones."""
    own, other = _kind_marks(phrase), _kind_marks(term)
    if own and other and not (own <= other or other <= own):
        return False
    if not any(map(is_name, (*phrase, *term))):
        return True
    is_whole = all(any(_is_spelling(word, name) for word in phrase) for name in term)
    extra = [word for word in phrase if not any(_is_spelling(word, name) for name in term)]
    return is_whole and not any(is_name(word) or OTHER_PRODUCT.fullmatch(word) for word in extra)


def are_opposite(phrase: Words, name: Words) -> bool:
    """ "Thrombocytosis" and "thrombocytopenia" are spelt alike, and so lie near each other."""
    own, other = (
        {way for way, pattern in _DIRECTIONS.items() if any(map(pattern.search, words))} for words in (phrase, name)
    )
    return len(own) == len(other) == 1 and own != other


def _is_spelling(word: str, name: str) -> bool:
    return in_either_alphabet(word) == in_either_alphabet(name) or is_slip(base(word), base(name))


def _kind_marks(words: Words) -> set[str]:
    """As in "type 2", "vitamin B12" and "гепатит С". A lone letter counts only last, where it is no preposition."""
    marks = {word for word in words if word in _ROMAN or not word.isalpha()}
    marks |= {word for word in words[1:][-1:] if len(word) == 1}
    return {_ROMAN.get(mark, mark.translate(_LETTER_NAMES)) for mark in marks}
