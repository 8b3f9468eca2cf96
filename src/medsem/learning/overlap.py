"""Keeps held-out texts out of training, however another corpus numbers, wraps or tokenises them."""

from collections.abc import Iterable, Sequence

from medsem.grammar.tokens import normalize, tokenize
from medsem.records import LabelledText

_SHINGLE = 6
# Reviews of one drug quote the same leaflet, so a few shared phrases do not make a copy.
_SHARED = 0.3


def without_copies(texts: Sequence[LabelledText], held_out: Iterable[LabelledText]) -> list[LabelledText]:
    known = {shingle for text in held_out for shingle in _shingles(text.text)}
    return [text for text in texts if len((own := _shingles(text.text)) & known) <= _SHARED * len(own)]


def _shingles(text: str) -> set[tuple[str, ...]]:
    words = [normalize(token.text) for token in tokenize(text) if token.text[0].isalnum()]
    return {tuple(words[start : start + _SHINGLE]) for start in range(max(len(words) - _SHINGLE + 1, 1))}
