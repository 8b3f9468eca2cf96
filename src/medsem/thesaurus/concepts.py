"""Concepts, their hierarchy, and the starter vocabulary that ships with medsem."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from medsem.records import OWN_SYSTEM, Code, text_hash

Kind = Literal["drug", "finding"]
STARTER = Path(__file__).parent / "starter"


@dataclass(frozen=True, slots=True)
class Concept:
    """One of medsem's own concepts. `mapped` is its ATC code (drugs) or ICD-10 code (findings), if it has one."""

    code: str
    kind: Kind
    name: str
    name_ru: str
    mapped: str
    terms: tuple[str, ...]
    parent: str = ""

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
        while concept.parent:
            concept = self.concepts[concept.parent]
            yield concept


@cache
def starter_thesaurus() -> Thesaurus:
    drugs, findings = ((STARTER / name).read_text("utf-8") for name in ("drugs.tsv", "findings.tsv"))
    concepts = [
        *(_concept(row, "drug", row["atc"], row["synonyms"], row["brands"]) for row in _rows(drugs)),
        *(_concept(row, "finding", row["icd10"], row["terms_ru"], row["terms_en"]) for row in _rows(findings)),
    ]
    return Thesaurus({concept.code: concept for concept in concepts}, text_hash(drugs + findings)[:12])


def _rows(table: str) -> Iterator[dict[str, str]]:
    return csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")


def _concept(row: Mapping[str, str], kind: Kind, mapped: str, *term_lists: str) -> Concept:
    terms = (row["name"], row["name_ru"], *(term for terms in term_lists for term in terms.split("|") if term))
    return Concept(row["code"], kind, row["name"], row["name_ru"], mapped, terms, row.get("parent", ""))


def _icd10_name(code: str) -> str:
    import simple_icd_10

    return str(simple_icd_10.get_description(code))
