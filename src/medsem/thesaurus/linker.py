"""The linker: codes for mentions, and the drugs that a table's drug cell names."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from medsem.grammar.tokens import normalize, tokenize
from medsem.records import Code, Drug
from medsem.thesaurus.concepts import Match, Thesaurus, starter_thesaurus
from medsem.thesaurus.drugs import DrugMatcher, name_key
from medsem.thesaurus.findings import FindingMatcher

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A slash between short words or numbers is a dose or a form: "100 мг/5 мл", "р-р д/инъекций".
_PART = re.compile(r"(?:[^+/]|\+(?!\s*[^\W\d_]{3})|(?<![^\W\d_]{4})(?<! )/|/(?!\s*[^\W\d_]{4}))+")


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
        """ "Цитрамон П (парацетамол, кофеин), таблетки" is one drug, "a + b" one combination, and "a; b" two drugs."""
        for name in (_BRACKETS.sub(" ", cell), cell):
            matches = list(self.drugs.find(tokenize(name)))
            concepts = list(dict.fromkeys(match.concept for match in matches))
            parts = _joined_parts(name, matches)
            unknown = [part for part, is_known in parts if not is_known]
            if len(parts) > 1 and (unknown or len(concepts) > 1):
                if not unknown and (whole := self.drugs.combination(concepts)):
                    return [Drug(whole.code, whole.name)]
                return [uncoded_drug(" + ".join(sorted([*(concept.name for concept in concepts), *unknown])))]
            if concepts:
                return [Drug(concept.code, concept.name) for concept in concepts]
        return [uncoded_drug(cell)] if name_key(cell) else []


def _joined_parts(name: str, matches: Sequence[Match]) -> list[tuple[str, bool]]:
    """The parts between plus signs and slashes, and whether each names a known drug."""
    parts = [part for part in _PART.finditer(name) if part[0].strip()]
    return [
        (part[0].strip(), any(match.start < part.end() and part.start() < match.end for match in matches))
        for part in parts
    ]


def uncoded_drug(name: str) -> Drug:
    return Drug("?" + name_key(name), " ".join(normalize(word) for word in name.split()).strip("\"'«»“” "))


def codes_of(matches: Sequence[Match]) -> tuple[Code, ...]:
    codes = {(code.system, code.code): code for match in matches for code in match.concept.codes(match.score)}
    return tuple(codes.values())


@cache
def starter_linker() -> Linker:
    return Linker(starter_thesaurus())
