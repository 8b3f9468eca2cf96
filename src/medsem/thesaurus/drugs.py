"""Drug names to ingredients. A name matches in any case ending, and misspelt only if no other drug sounds the same."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from medsem.grammar.tokens import Token, normalize, split_hyphens, tokenize
from medsem.grammar.words import analyze
from medsem.thesaurus.concepts import Concept, Match
from medsem.thesaurus.spelling import APPROXIMATE, SHORTEST_MISSPELT, sound

_ENDINGS = re.compile(r"(?<=...)(?:ами|ями|[ое]го|[ое]му|[ыиоеая][мх]|[ое]в|[аяуюеыиоьй]|'s){1,3}$")
_JOINS = frozenset("+/")
# In words and plus signs.
LONGEST_NAME = 14
# After a brand these mean another composition: "Энап Н" is not "Энап".
_OTHER_PRODUCT = re.compile(r"плюс|plus|[нh][дл]?\d*|hct|ам|комби|combi|комплекс|гента|дуо|duo|d|dm|pm")


class DrugMatcher:
    def __init__(self, concepts: Iterable[Concept]) -> None:
        self._concepts = {concept.code: concept for concept in concepts}
        self._names: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        self._beginnings: set[str] = set()
        self._first_words: set[str] = set()
        for concept in self._concepts.values():
            for term in concept.terms:
                parts = [normalize(term)] if term.isalpha() else [part.text for part in _parts(tokenize(term))]
                parts = [part for part in parts if part not in _JOINS]
                self._beginnings.add(sound("".join(parts))[:3])
                self._first_words |= {_base_sound(parts[0]), _base_sound("".join(parts))}
                for key in _keys(parts):
                    self._names[key].add(concept.code)
        self._by_ingredients = {frozenset(concept.name.split(" + ")): concept for concept in self._concepts.values()}

    def find(self, tokens: Sequence[Token], before: float = math.inf) -> Iterator[Match]:
        """The longest name at each place, from left to right, that starts before the given offset."""
        parts, position = _parts(tokens), 0
        while position < len(parts) and parts[position].start < before:
            length, match = self._longest(parts[position : position + LONGEST_NAME + 1])
            if match:
                yield match
            position += length

    def may_open_name(self, form: str) -> bool:
        return _base_sound(form.partition("-")[0]) in self._first_words

    def name_at(self, tokens: Sequence[Token]) -> Match | None:
        """The longest name that starts at the first token, which is a word."""
        return self._longest(_parts(tokens))[1]

    def combination(self, ingredients: Iterable[Concept]) -> Concept | None:
        return self._by_ingredients.get(frozenset(name for drug in ingredients for name in drug.name.split(" + ")))

    def _may_begin(self, form: str) -> bool:
        return len(beginning := sound(form)[:3]) < 3 or beginning in self._beginnings

    def _longest(self, parts: Sequence[Token]) -> tuple[int, Match | None]:
        if not self._may_begin(parts[0].text):
            return 1, None
        run = list(takewhile(lambda part: part.text[0].isalnum() or part.text in _JOINS, parts[:LONGEST_NAME]))
        for length in range(len(run), 0, -1):
            words = [part.text for part in run[:length] if part.text not in _JOINS]
            if _JOINS.isdisjoint((run[0].text, run[length - 1].text)) and (found := self._look_up(words)):
                if length < len(parts) and _OTHER_PRODUCT.fullmatch(parts[length].text):
                    return length + 1, None
                return length, Match(*found, run[0].start, run[length - 1].end)
        return 1, None

    def _look_up(self, words: Sequence[str]) -> tuple[Concept, float] | None:
        for level, key in _keys(words):
            if len(codes := self._names.get((level, key), ())) == 1:
                concept = self._concepts[next(iter(codes))]
                if level < 2:
                    return concept, 1.0
                if len(key) >= SHORTEST_MISSPELT and not all(analyze(word).known for word in words):
                    return concept, APPROXIMATE
        return None


def name_key(name: str) -> str:
    """The same for every case of a name."""
    return " ".join(_base(part.text) for part in _parts(tokenize(name)) if part.text[0].isalnum())


def _keys(words: Sequence[str]) -> Iterator[tuple[int, str]]:
    """As written, without endings, and by sound. Spaces and hyphens do not count."""
    joined = "".join(words)
    yield 0, joined
    bases = ["".join(map(_base, words))]
    # Joining "нурофен" and "и" would make a case form of the first.
    if len(words) > 1 and len(_base(joined)) > len(joined) - len(words[-1]):
        bases.append(_base(joined))
    yield from ((1, base) for base in bases)
    yield from ((2, sound(base)) for base in bases)


@lru_cache(maxsize=20_000)
def _base(form: str) -> str:
    return _ENDINGS.sub("", form)


@lru_cache(maxsize=20_000)
def _base_sound(form: str) -> str:
    return sound(_base(form))


def _parts(tokens: Iterable[Token]) -> list[Token]:
    """Normalised words, with hyphenated ones split. Quotes, number and trade mark signs are passed over."""
    parts = (part for part in split_hyphens(tokens) if part.text[0] not in "\"'«»“”„®™#")
    return [Token(normalize(part.text), part.start, part.end) for part in parts]
