"""Drug names to ingredients. A name matches in any case ending, and misspelt only if no other drug is as near."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from medsem.grammar.tokens import Token, normalize, split_hyphens, tokenize
from medsem.grammar.words import analyze
from medsem.thesaurus.concepts import Concept, Match
from medsem.thesaurus.spelling import (
    HAS_SLIP,
    SHORTEST_MISSPELT,
    SOUNDS_ALIKE,
    base,
    in_either_alphabet,
    is_slip,
    sound,
    unslipped_parts,
)

_JOINS = frozenset("+/")
# In words and plus signs.
LONGEST_NAME = 14
# A dictionary word this long that spells a drug is one ("аспирин"); a shorter one may not be ("лирика").
_SURELY_A_NAME = 7
# "Vitamin I" is no misspelling of vitamin E.
_SHORTEST_PART = 5
# After a brand these mean another composition: "Энап Н" is not "Энап".
OTHER_PRODUCT = re.compile(r"плюс|plus|[нh][дл]?\d*|hct|ам|комби|combi|комплекс|гента|дуо|duo|[dд]|dm|pm")
# Before these stands an ingredient's formal name, which is not to be mended into another.
_CHEMICAL = re.compile(r"кислот\w+|натри[йя]|кали[йя]|кальци[йя]|acid|sodium|potassium|calcium")


class _Product(NamedTuple):
    concept: Concept
    atc: str


_Names = dict[str, list[_Product]]


class DrugMatcher:
    def __init__(self, concepts: Iterable[Concept], look_alikes: Collection[str]) -> None:
        self.look_alikes = look_alikes
        self._look_up = lru_cache(20_000)(self._find_product)
        self._written: _Names = defaultdict(list)
        self._bases: _Names = defaultdict(list)
        self._first_words: set[str] = set()
        self._by_ingredients = {frozenset(concept.name.split(" + ")): concept for concept in concepts}
        for concept in self._by_ingredients.values():
            for term in concept.terms:
                parts = [normalize(term)] if term.isalpha() else [part.text for part in _parts(tokenize(term))]
                parts = [part for part in parts if part not in _JOINS]
                product = _Product(concept, concept.brands.get(term, ""))
                self._written["".join(parts)].append(product)
                if len(parts) > 1:
                    self._first_words.add(sound(base(parts[0])))
                for stem in _bases(parts):
                    self._bases[stem].append(product)
        others = [[part.text for part in _parts(tokenize(name))] for name in look_alikes if " " in name]
        self._other_drugs = {stem for parts in others for stem in _bases(parts)}
        self._first_words |= {sound(base(parts[0])) for parts in others}
        self._sounds: _Names = defaultdict(list)
        for stem, products in self._bases.items():
            self._sounds[sound(stem)] += products

    def find(self, tokens: Sequence[Token], before: float = math.inf) -> Iterator[Match]:
        """The longest name at each place, from left to right, that starts before the given offset."""
        parts, position = _parts(tokens), 0
        while position < len(parts) and parts[position].start < before:
            length, match = self._longest(parts[position : position + LONGEST_NAME + 1])
            if match:
                yield match
            position += length

    def may_open_name(self, form: str) -> bool:
        key = sound(base(form.partition("-")[0]))
        return key in self._sounds or key in self._first_words

    def name_at(self, tokens: Sequence[Token]) -> Match | None:
        """The longest name that starts at the first token, which is a word."""
        return self._longest(_parts(tokens))[1]

    def combination(self, ingredients: Iterable[Concept]) -> Concept | None:
        return self._by_ingredients.get(frozenset(name for drug in ingredients for name in drug.name.split(" + ")))

    def _longest(self, parts: Sequence[Token]) -> tuple[int, Match | None]:
        run = list(takewhile(lambda part: part.text[0].isalnum() or part.text in _JOINS, parts[:LONGEST_NAME]))
        # A name may be typed in two halves, but a longer one begins with a known word.
        if run and sound(base(run[0].text)) not in self._first_words:
            run = run[:2]
        for length in range(len(run), 0, -1):
            words = [part.text for part in run[:length] if part.text not in _JOINS]
            if len(words) > 1 and _bases(words)[0] in self._other_drugs:
                return length, None
            if _JOINS.isdisjoint((run[0].text, run[length - 1].text)) and (found := self._look_up(tuple(words))):
                if length < len(parts) and OTHER_PRODUCT.fullmatch(parts[length].text):
                    return length + 1, None
                product, score = found
                if score < 1 and length < len(parts) and _CHEMICAL.fullmatch(parts[length].text):
                    return length + 1, None
                return length, Match(product.concept, score, run[0].start, run[length - 1].end, product.atc)
        return 1, None

    def _find_product(self, words: Sequence[str]) -> tuple[_Product, float] | None:
        for products, score in self._candidates(words):
            if products:
                if len({product.concept for product in products}) == 1:
                    return products[0], score
                if score < 1:
                    return None
        return None

    def _candidates(self, words: Sequence[str]) -> Iterator[tuple[Sequence[_Product], float]]:
        """From the surest way of matching to the least sure. Spaces and hyphens do not count."""
        joined, stems = "".join(words), _bases(words)
        yield self._written.get(joined, ()), 1.0
        are_known = all(analyze(word).known for word in words)
        # "Лирику" is a form of Лирика, but "раз" is none of Разо.
        if are_known and len(words) == 1:
            yield from ((self._written.get(lemma, ()), 1.0) for lemma in analyze(joined).lemmas)
        else:
            yield from ((self._bases.get(stem, ()), 1.0) for stem in stems)
        if are_known or joined in self.look_alikes or min(map(len, words)) < _SHORTEST_PART:
            return
        keys = [key for key in map(sound, stems) if len(key) >= SHORTEST_MISSPELT]
        yield from ((self._sounds.get(key, ()), SOUNDS_ALIKE) for key in keys)
        if keys and len(words) == 1:
            yield self._other_alphabet.get((not joined.isascii(), in_either_alphabet(joined)), ()), SOUNDS_ALIKE
            near = {name for part in unslipped_parts(stems[0]) for name in self._by_part.get(part, ())}
            yield (
                [product for name in sorted(near) if is_slip(stems[0], name) for product in self._bases[name]],
                HAS_SLIP,
            )

    @cached_property
    def _by_part(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self._bases:
            for part in unslipped_parts(name):
                names[part].append(name)
        return names

    @cached_property
    def _other_alphabet(self) -> dict[tuple[bool, str], list[_Product]]:
        names: dict[tuple[bool, str], list[_Product]] = defaultdict(list)
        for name, products in self._written.items():
            names[name.isascii(), in_either_alphabet(name)] += products
        return names


def is_ordinary(token: str, look_alikes: Collection[str]) -> bool:
    """Whether a word that spells a drug may well mean something else."""
    word = analyze(token)
    return word.form in look_alikes or (word.known and len(word.lemmas[0]) < _SURELY_A_NAME)


def name_key(name: str) -> str:
    """The same for every case of a name."""
    return " ".join(base(part.text) for part in _parts(tokenize(name)) if part.text[0].isalnum())


def _bases(words: Sequence[str]) -> list[str]:
    # A last letter stays apart, or "витаминку" would be a form of "витамин К".
    if len(words) > 1 and len(words[-1]) == 1:
        return ["".join(map(base, words[:-1])) + " " + words[-1]]
    stems = ["".join(map(base, words))]
    # Joining "нурофен" and "и" would make a case form of the first.
    if len(words) > 1 and len(whole := base(joined := "".join(words))) > len(joined) - len(words[-1]):
        stems.append(whole)
    return stems


def _parts(tokens: Iterable[Token]) -> list[Token]:
    """Normalised words, with hyphenated ones split. Quotes, number and trade mark signs are passed over."""
    parts = (part for part in split_hyphens(tokens) if part.text[0] not in "\"'«»“”„®™#")
    return [Token(normalize(part.text), part.start, part.end) for part in parts]
