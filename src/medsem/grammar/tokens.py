"""Words and sentences with exact offsets, and the spelling by which words are compared."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

# Stored with every indexed review. Raise it when tokens, spelling or lemmas change.
VERSION = "1"

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff"
_ACCENTS = "\u0300-\u036f"
_HYPHENS = "\u2010\u2011\\-"
_TOKEN = re.compile(
    rf"""
    [^\W_]+ (?: (?: [{_ACCENTS}{_INVISIBLE}]+ | [{_HYPHENS}'’] | (?<=\d)[.,](?=\d) ) [^\W_]+ )* [{_ACCENTS}]*
    | ([^\s{_INVISIBLE}]) \1*
    """,
    re.VERBOSE,
)
_BETWEEN_HYPHENS = re.compile(f"[^{_HYPHENS}]+")
_UNSEEN = re.compile(f"[{_ACCENTS}{_INVISIBLE}]")
_LATIN_TWINS, _CYRILLIC_TWINS = "aceopxykABCEHKMOPTXY", "асеорхукАВСЕНКМОРТХУ"
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS + "ë", _CYRILLIC_TWINS + "ё")
TO_LATIN = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS)
_PLAIN = str.maketrans("ё\u2010\u2011’", "е--'")
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
LATIN = re.compile("[a-z]", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]+")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Hyphenated words and decimal numbers are one token, and so is a run of one sign ("!!!")."""
    # This skips the named tuple's own constructor, which takes as long as the search.
    return [tuple.__new__(Token, (match[0], match.start(), match.end())) for match in _TOKEN.finditer(text)]


def split_hyphens(tokens: Iterable[Token]) -> list[Token]:
    """Hyphenated words as their parts, without any hyphens."""
    parts = []
    for token in tokens:
        if token.text.isalpha():
            parts.append(token)
        else:
            pieces = _BETWEEN_HYPHENS.finditer(token.text)
            parts += [Token(piece[0], token.start + piece.start(), token.start + piece.end()) for piece in pieces]
    return parts


def split_sentences(text: str, tokens: Sequence[Token]) -> list[range]:
    """Token ranges that end at a full stop, a question or exclamation mark, or a line break."""
    starts = [
        position
        for position, (before, token) in enumerate(pairwise(tokens), 1)
        if (before.text[0] in ".!?…" and token.text[0] not in ".!?…,)") or "\n" in text[before.end : token.start]
    ]
    return [range(start, end) for start, end in pairwise([0, *starts, len(tokens)]) if start < end]


def normalize(word: str) -> str:
    """Lower case, one alphabet, е for ё, and no stress marks or invisible characters."""
    if word.isascii():
        return word.lower()
    word = _UNSEEN.sub("", unicodedata.normalize("NFC", word)) or word
    if not LATIN.search(word) and "ë" not in word:
        return word.lower().translate(_PLAIN)
    return _LETTERS.sub(_one_alphabet, word).lower().translate(_PLAIN)


def _one_alphabet(match: re.Match[str]) -> str:
    letters = match[0]
    if not CYRILLIC.search(letters):
        return letters
    if not LATIN.search(cyrillic := letters.translate(_TO_CYRILLIC)):
        return cyrillic
    return letters if CYRILLIC.search(latin := letters.translate(TO_LATIN)) else latin
