"""The data model. Offsets count code points in the untouched text, from 0, end excluded."""

import datetime
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal

AnyPath = str | PathLike[str]
# Told the number of rows done, and the number there are.
Progress = Callable[[int, int], None]
Span = tuple[int, int]
Status = Literal["affirmed", "denied", "uncertain", "hearsay"]
Outcome = Literal["indexed", "already_there", "empty", "other_language", "failed"]

OWN_SYSTEM = "medsem"
DRUG, REACTION, INDICATION, NOTE = "Drugname", "ADR", "Indication", "Note"


@dataclass(frozen=True, slots=True)
class Record:
    """One review as its source gave it. `columns` holds every cell of its row but the text, as typed."""

    id: str
    text: str
    row: int = 1
    drug: str = ""
    date: datetime.date | None = None
    rating: float | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_words(self) -> bool:
        return any(character.isalpha() for character in self.text)


@dataclass(frozen=True, slots=True)
class SetAside:
    """A row of a source that adds no review to the index, and why."""

    row: int
    outcome: Outcome
    reason: str


@dataclass(frozen=True, slots=True)
class Code:
    system: str
    code: str
    name: str
    score: float = 1.0


@dataclass(frozen=True, slots=True)
class Mention:
    """A finding in a text. It may have several ranges, and may overlap other mentions."""

    label: str
    spans: tuple[Span, ...]
    text: str
    score: float = 1.0
    status: Status = "affirmed"
    codes: tuple[Code, ...] = ()

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def concepts(self) -> tuple[str, ...]:
        """The codes of medsem's own concepts, by which reviews are counted."""
        return tuple(code.code for code in self.codes if code.system == OWN_SYSTEM)


@dataclass(frozen=True, slots=True)
class Relation:
    """A link between two mentions, given by their positions in the annotation."""

    label: str
    source: int
    target: int


@dataclass(frozen=True, slots=True)
class Annotation:
    """All that medsem found in one record. `drugs` are those that the review is about."""

    id: str
    text: str
    language: str
    mentions: tuple[Mention, ...] = ()
    relations: tuple[Relation, ...] = ()
    drugs: tuple["Drug", ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "text": self.text,
            "language": self.language,
            "mentions": [_mention_json(number, mention) for number, mention in enumerate(self.mentions)],
            "relations": [{"label": link.label, "from": link.source, "to": link.target} for link in self.relations],
            "drugs": [
                {"name": drug.name, "code": drug.concept, "mentions": list(drug.findings)} for drug in self.drugs
            ],
        }


@dataclass(frozen=True, slots=True)
class Drug:
    """A drug that a review is about, with the positions of the reactions and complaints that belong to it.

    Reviews are counted by `key`: the concept's code or, for a name that the vocabulary lacks, its stem after a "?".
    """

    key: str
    name: str
    findings: tuple[int, ...] = ()

    @property
    def concept(self) -> str | None:
        return None if self.key.startswith("?") else self.key


@dataclass(frozen=True, slots=True)
class LabelledText:
    """A corpus text with its gold mentions, and its sentences where the corpus marks them."""

    id: str
    text: str
    mentions: tuple[Mention, ...] = ()
    sentences: tuple[Span, ...] = ()


def mention_at(text: str, label: str, spans: tuple[Span, ...], score: float = 1.0) -> Mention:
    return Mention(label, spans, " ".join(text[start:end] for start, end in spans), score)


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def _mention_json(number: int, mention: Mention) -> dict[str, Any]:
    return {
        "id": number,
        "label": mention.label,
        "spans": [list(span) for span in mention.spans],
        "text": mention.text,
        "status": mention.status,
        "score": mention.score,
        "codes": [{"system": c.system, "code": c.code, "name": c.name, "score": c.score} for c in mention.codes],
    }
