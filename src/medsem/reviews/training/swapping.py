"""Another drug's name in the place of one, in the same alphabet, letter case and grammatical case."""

import random
import re
from functools import cache

from medsem.thesaurus.concepts import starter_thesaurus

_ENDING = re.compile(r"(?:ом|[ауеыи]|ой)$")


def other_name(name: str, chance: random.Random) -> str:
    """Half are made up from two real names, since users will bring drugs that no vocabulary has."""
    first, second = chance.choices(_names(name.isascii()), k=2)
    new = first if chance.random() < 0.5 else first[: len(first) // 2] + second[len(second) // 2 :]
    if ending := _ENDING.search(name.lower()):
        new += ending[0]
    return new.upper() if name.isupper() else new.capitalize() if name[0].isupper() else new


@cache
def _names(is_latin: bool) -> list[str]:
    spelling = re.compile("[a-z]{5,}" if is_latin else "[а-я]{4,}[бвдзклмнпрстфц]")
    terms = {term.lower() for drug in starter_thesaurus().of_kind("drug") for term in drug.terms}
    return sorted(filter(spelling.fullmatch, terms))
