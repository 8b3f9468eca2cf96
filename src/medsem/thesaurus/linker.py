"""The linker: codes for mentions, and the drugs that a table's drug cell names."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise

from medsem.grammar.tokens import normalize, tokenize
from medsem.records import Code, Drug
from medsem.thesaurus.concepts import Match, Thesaurus, starter_thesaurus
from medsem.thesaurus.drugs import DrugMatcher, name_key
from medsem.thesaurus.findings import FindingMatcher

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A plus sign before no word joins nothing: "Нурофен 12+".
_PART = re.compile(r"(?:[^+]|\+(?!\s*[^\W\d_]{3}))+")


class Linker:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus

    @cached_property
    def drugs(self) -> DrugMatcher:
        return DrugMatcher(self.thesaurus.of_kind("drug"))

    @cached_property
    def findings(self) -> FindingMatcher:
        return FindingMatcher(self.thesaurus)

    def drugs_in_cell(self, cell: str) -> list[Drug]:
        """A brand with its ingredients in brackets is one drug, "a + b" one combination, and "a; b" two drugs."""
        for name in (_BRACKETS.sub(" ", cell), cell):
            matches = list(self.drugs.find(tokenize(name)))
            concepts = list(dict.fromkeys(match.concept for match in matches))
            unknown = _unknown_ingredients(name, matches)
            if unknown or (len(concepts) > 1 and _joins_all(name, matches)):
                if not unknown and (whole := self.drugs.combination(concepts)):
                    return [Drug(whole.code, whole.name)]
                return [uncoded_drug(" + ".join(sorted([*(concept.name for concept in concepts), *unknown])))]
            if concepts:
                return [Drug(concept.code, concept.name) for concept in concepts]
        return [uncoded_drug(cell)] if name_key(cell) else []


def _unknown_ingredients(name: str, matches: Sequence[Match]) -> list[str]:
    """The parts of "a + b" that name no known drug."""
    parts = list(_PART.finditer(name))
    unknown = (part for part in parts if not any(m.start < part.end() and part.start() < m.end for m in matches))
    return [part[0].strip() for part in unknown if part[0].strip()] if len(parts) > 1 else []


def _joins_all(name: str, matches: Sequence[Match]) -> bool:
    return all({"+", "/"} & set(name[one.end : other.start]) for one, other in pairwise(matches))


def uncoded_drug(name: str) -> Drug:
    return Drug("?" + name_key(name), " ".join(normalize(word) for word in name.split()).strip("\"'«»“” "))


def codes_of(matches: Sequence[Match]) -> tuple[Code, ...]:
    codes = {(code.system, code.code): code for match in matches for code in match.concept.codes(match.score)}
    return tuple(codes.values())


@cache
def starter_linker() -> Linker:
    return Linker(starter_thesaurus())
