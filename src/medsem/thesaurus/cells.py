"""The drugs that a table's drug cell names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from medsem.grammar.tokens import normalize, tokenize
from medsem.grammar.words import analyze
from medsem.records import Drug
from medsem.thesaurus.concepts import Match
from medsem.thesaurus.drugs import DrugMatcher, name_key

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORD = r"[^\W\d_]{3,}"
_JOINED_AFTER, _JOINED_BEFORE = re.compile(rf"\s*([+/])\s*({_WORD})"), re.compile(rf"({_WORD})\s*([+/])\s*$")
_PACKAGING = re.compile(
    r"(?i)\d[\d.,]*\s*(?:(?:мк?г|мл|г|ме|шт|mc?g|ml|g|iu)\b\.?|%)|№\s*\d+|\b(?:таблетк|капсул|сироп|суспензи|спре|капл"
    r"|маз|гел|крем|раствор|порош|свеч|tablet|capsule|syrup|spray|cream|gel)\w{0,2}\b|[,/]"
)
_NO_DRUG = {"прочее", "другое", "разное", "other", "0"}


def drugs_in_cell(matcher: DrugMatcher, cell: str) -> list[Drug]:
    """A brand with its ingredients in brackets is one drug, "a + b" one combination, and "a; b" two drugs."""
    drugs: dict[str, Drug] = {}
    for part in _parts(cell):
        for found in (named := _drugs_in(matcher, part)):
            # A brand that the vocabulary lacks may stand beside its ingredient, so one drug keeps all the words.
            name = part if len(named) == 1 or isinstance(found, str) else part[found.start : found.end]
            drug = uncoded_drug(found) if isinstance(found, str) else Drug(found.concept.code, found.concept.name)
            drug = drugs.get(drug.key, replace(drug, written=(), codes=() if isinstance(found, str) else found.codes))
            drugs[drug.key] = replace(drug, written=(*drug.written, name))
    return list(drugs.values())


def matches_in_cell(matcher: DrugMatcher, cell: str) -> list[Match]:
    return [found for part in _parts(cell) for found in _drugs_in(matcher, part) if isinstance(found, Match)]


def uncoded_drug(name: str) -> Drug:
    shown = " ".join(normalize(word) for word in name.split()).strip("\"'«»“” ")
    return Drug("?" + name_key(name), shown, written=(name,))


def without_packaging(name: str) -> str:
    return _PACKAGING.sub(" ", _BRACKETS.sub(" ", name)).strip()


def _parts(cell: str) -> list[str]:
    return re.split(r";(?![^()]*\))", cell)


def _drugs_in(matcher: DrugMatcher, part: str) -> Sequence[Match | str]:
    """A drug that the vocabulary lacks is given as its name."""
    outside = _BRACKETS.sub(lambda aside: " " * len(aside[0]), part)
    for name in dict.fromkeys((outside, part)):
        matches = list(matcher.find(tokenize(name)))
        concepts = list(dict.fromkeys(match.concept for match in matches))
        unknown = list(_unknown_ingredients(name, matches))
        if unknown or (len(concepts) > 1 and _joins_all(name, matches)):
            if not unknown and (whole := matcher.combination(concepts)):
                return [Match(whole, min(match.score for match in matches), matches[0].start, matches[-1].end)]
            return [" + ".join(sorted({*(concept.name for concept in concepts), *unknown}))]
        if concepts:
            return [next(match for match in matches if match.concept is concept) for concept in concepts]
    name = without_packaging(part)
    return [name] if name_key(name) and name.strip().lower() not in _NO_DRUG else []


def _unknown_ingredients(name: str, matches: Sequence[Match]) -> Iterator[str]:
    """Words joined to a known drug by a plus sign or, unless they are ordinary words, by a slash."""
    for match in matches:
        for found, word, sign in (
            (_JOINED_AFTER.match(name, match.end), 2, 1),
            (_JOINED_BEFORE.search(name, max(match.start - 60, 0), match.start), 1, 2),
        ):
            is_unknown = found and not any(
                one.start < found.end(word) and found.start(word) < one.end for one in matches
            )
            if found and is_unknown and (found[sign] == "+" or not _is_ordinary(found[word])):
                yield found[word]


def _is_ordinary(word: str) -> bool:
    return analyze(word).known or bool(_PACKAGING.fullmatch(word))


def _joins_all(name: str, matches: Sequence[Match]) -> bool:
    gaps = (name[one.end : other.start] for one, other in pairwise(matches))
    return all(gap == "-" or "+" in gap or "/" in gap for gap in gaps)
