"""The starter vocabulary's matchers, each built when first used."""

from collections.abc import Sequence
from functools import cache, cached_property

from medsem.records import Code
from medsem.thesaurus.concepts import Match, Thesaurus, starter_thesaurus
from medsem.thesaurus.drugs import DrugMatcher
from medsem.thesaurus.findings import FindingMatcher


class Matchers:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus

    @cached_property
    def drugs(self) -> DrugMatcher:
        return DrugMatcher(self.thesaurus.of_kind("drug"), self.thesaurus.look_alikes)

    @cached_property
    def findings(self) -> FindingMatcher:
        return FindingMatcher(self.thesaurus)


def codes_of(matches: Sequence[Match]) -> tuple[Code, ...]:
    return tuple({(code.system, code.code): code for match in matches for code in match.codes}.values())


@cache
def starter_matchers() -> Matchers:
    return Matchers(starter_thesaurus())
