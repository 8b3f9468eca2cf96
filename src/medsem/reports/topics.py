"""The things that reports count, and their evidence in a review."""

from typing import Literal, NamedTuple

from medsem.records import Span

Kind = Literal[
    "reaction",
    "disease",
    "uncoded reaction",
    "uncoded complaint",
    "uncoded drug name",
    "drug",
    "effect",
    "source",
    "outcome",
]
NO_DRUG = ""


class Topic(NamedTuple):
    """`key` is a concept's code, a disease's ICD-10 code, a drug's key, an effect's label, a source or a phrase."""

    kind: Kind
    key: str


class Mark(NamedTuple):
    topic: Topic
    drug: str
    spans: tuple[Span, ...]
