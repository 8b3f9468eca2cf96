"""What a thesaurus release says, as a flat stream in any order, so that no reader holds a release in memory."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

# "primary" names one of a concept's own ancestors as the one to count it under, as MedDRA does for organ classes.
Closeness = Literal["exact", "broader", "narrower", "related", "primary"]


class Entry(NamedTuple):
    """A concept. `level` is the release's own word for its rank, in lower case ("pt", "chapter"), if it has ranks."""

    code: str
    level: str = ""
    is_retired: bool = False


class Term(NamedTuple):
    """`language` is an ISO 639-1 code, or "" if the release does not say."""

    code: str
    text: str
    language: str = ""
    is_preferred: bool = False


class Parent(NamedTuple):
    code: str
    parent: str


class Reference(NamedTuple):
    """`closeness` is said of the target: "broader" means that it covers more than the concept does."""

    code: str
    system: str
    target: str
    closeness: Closeness = "exact"


class Successor(NamedTuple):
    code: str
    successor: str


Fact = Entry | Term | Parent | Reference | Successor


class Release(NamedTuple):
    """`system` is the name that the release goes by unless the user gives another. `facts` is read once."""

    system: str
    version: str
    facts: Iterable[Fact]
