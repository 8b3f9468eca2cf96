"""medsem's own concepts, their hierarchy and their codes in other systems: the starter vocabulary."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from medsem.records import OWN_SYSTEM, Code, text_hash
from medsem.thesaurus.facts import Reference

Kind = Literal["drug", "finding"]
STARTER = Path(__file__).parent / "starter"
MAPPED_SYSTEMS = ("atc", "icd10", "hpo", "meddra", "umls", "snomed")


@dataclass(frozen=True, slots=True, eq=False)
class Concept:
    """`brands` has each trade name with its ATC code, which is "" where it is the ingredient's."""

    code: str
    kind: Kind
    name: str
    name_ru: str
    terms: tuple[str, ...]
    parents: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()
    brands: Mapping[str, str] = field(default_factory=dict)

    def reference(self, system: str) -> Reference | None:
        return next((one for one in self.references if one.system == system), None)

    @property
    def generic_names(self) -> list[str]:
        return [term for term in self.terms if term not in self.brands]

    @property
    def mapped(self) -> str:
        """A drug's ATC code or a finding's ICD-10 code, if it has one."""
        reference = self.reference("atc" if self.kind == "drug" else "icd10")
        return reference.target if reference else ""

    @property
    def mapped_name(self) -> str:
        if not self.mapped:
            return ""
        return self.name if self.kind == "drug" else icd10_name(self.mapped)


class Match(NamedTuple):
    """A concept found in a text, between two character offsets. `atc` is a brand's own code, if it has one."""

    concept: Concept
    score: float
    start: int
    end: int
    atc: str = ""

    @property
    def codes(self) -> tuple[Code, ...]:
        concept = self.concept
        own = Code(OWN_SYSTEM, concept.code, concept.name, self.score)
        if not (mapped := self.atc or concept.mapped):
            return (own,)
        if concept.kind == "drug":
            return Code("atc", mapped, concept.name, self.score), own
        return own, Code("icd10", mapped, concept.mapped_name, self.score)


@dataclass(frozen=True)
class Thesaurus:
    """`look_alikes` are English words and other drugs that sound like one of these drugs, or hold its name."""

    concepts: Mapping[str, Concept]
    look_alikes: frozenset[str]
    version: str

    def of_kind(self, kind: Kind) -> list[Concept]:
        return [concept for concept in self.concepts.values() if concept.kind == kind]

    def ancestors(self, concept: Concept) -> Iterator[Concept]:
        for parent in map(self.concepts.__getitem__, concept.parents):
            yield parent
            yield from self.ancestors(parent)


@cache
def starter_thesaurus() -> Thesaurus:
    drugs, findings = (
        [file.read_text("utf-8") for file in sorted((STARTER / folder).glob("*.tsv"))]
        for folder in ("drugs", "findings")
    )
    concepts = [
        *(_concept(row, "drug") for table in drugs for row in rows_of(table)),
        *(_concept(row, "finding") for table in findings for row in rows_of(table)),
    ]
    look_alikes = (STARTER / "look-alikes.txt").read_text("utf-8")
    version = text_hash("".join([*drugs, *findings, look_alikes]))[:12]
    return Thesaurus({concept.code: concept for concept in concepts}, frozenset(look_alikes.splitlines()), version)


def rows_of(table: str) -> Iterator[dict[str, str]]:
    return csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")


def _concept(row: Mapping[str, str], kind: Kind) -> Concept:
    def listed(*columns: str) -> list[str]:
        return [item for column in columns for item in row.get(column, "").split("|") if item]

    brands = dict(brand.partition("=")[::2] for brand in listed("brands"))
    references = (
        Reference(row["code"], system, target.removeprefix("<"), "broader" if target[0] == "<" else "exact")
        for system in MAPPED_SYSTEMS
        for target in listed(system)
    )
    terms = (*listed("name", "name_ru", "synonyms", "terms_ru", "terms_en"), *brands)
    parents = tuple(listed("parents"))
    return Concept(row["code"], kind, row["name"], row["name_ru"], terms, parents, tuple(references), brands)


@cache
def icd10_name(code: str) -> str:
    """A national subdivision goes by the name of WHO's code above it."""
    import simple_icd_10

    known = (own for own in (code, code[:5], code[:3]) if simple_icd_10.is_valid_item(own))
    return next((str(simple_icd_10.get_description(own)) for own in known), "")
