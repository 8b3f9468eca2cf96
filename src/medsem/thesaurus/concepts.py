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
    def mapped(self) -> str:
        """A drug's ATC code or a finding's ICD-10 code, if it has one."""
        reference = self.reference("atc" if self.kind == "drug" else "icd10")
        return reference.target if reference else ""

    @property
    def mapped_name(self) -> str:
        if not self.mapped:
            return ""
        return self.name if self.kind == "drug" else _icd10_name(self.mapped)

    def codes(self, score: float) -> tuple[Code, ...]:
        own = Code(OWN_SYSTEM, self.code, self.name, score)
        if not self.mapped:
            return (own,)
        if self.kind == "drug":
            return Code("atc", self.mapped, self.mapped_name, score), own
        return own, Code("icd10", self.mapped, self.mapped_name, score)


class Match(NamedTuple):
    """A concept found in a text, between two character offsets."""

    concept: Concept
    score: float
    start: int
    end: int


@dataclass(frozen=True)
class Thesaurus:
    concepts: Mapping[str, Concept]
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
    return Thesaurus({concept.code: concept for concept in concepts}, text_hash("".join(drugs + findings))[:12])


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


def _icd10_name(code: str) -> str:
    import simple_icd_10

    return str(simple_icd_10.get_description(code))
