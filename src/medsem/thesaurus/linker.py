"""The linker: a thesaurus's matchers, each built when first used."""

from collections.abc import Sequence
from functools import cache, cached_property

from medsem.records import Code
from medsem.thesaurus.concepts import Match, Thesaurus, starter_thesaurus
from medsem.thesaurus.drugs import DrugMatcher
from medsem.thesaurus.findings import FindingMatcher


class Linker:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus

    @cached_property
    def drugs(self) -> DrugMatcher:
        return DrugMatcher(self.thesaurus.of_kind("drug"))

    @cached_property
    def findings(self) -> FindingMatcher:
        return FindingMatcher(self.thesaurus)


def codes_of(matches: Sequence[Match]) -> tuple[Code, ...]:
    codes = {(code.system, code.code): code for match in matches for code in match.concept.codes(match.score)}
    return tuple(codes.values())


@cache
def starter_linker() -> Linker:
    return Linker(starter_thesaurus())
