"""The data model. Offsets count code points in the untouched text, from 0, end excluded."""

import datetime
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal, get_args

AnyPath = str | PathLike[str]
# Told the number of rows done, and the number there are.
Progress = Callable[[int, int], None]
Span = tuple[int, int]
Status = Literal["affirmed", "denied", "uncertain", "hearsay"]
Outcome = Literal["indexed", "already_there", "empty", "other_language", "failed"]

STATUSES: tuple[Status, ...] = get_args(Status)
OWN_SYSTEM = "medsem"
DRUG, BRAND, SOURCE = "Drugname", "DrugBrand", "SourceInfoDrug"
REACTION, DISEASE, INDICATION, NOTE = "ADR", "Diseasename", "Indication", "Note"
DOSAGE, FREQUENCY, DURATION = "Dosage", "Frequency", "Duration"
MEDICATION_LABELS = (DRUG, BRAND, "Drugform", "Drugclass", "MedMaker", FREQUENCY, DOSAGE, DURATION, "Route", SOURCE)
# The drug helped; the illness got worse on it; it did not help; the illness was worse after the course.
EFFECTS = HELPED, GOT_WORSE, NO_EFFECT, WORSE_AFTER = "BNE-Pos", "ADE-Neg", "NegatedADE", "Worse"
DISEASE_LABELS = (DISEASE, INDICATION, *EFFECTS)
LABELS = (REACTION, NOTE, *MEDICATION_LABELS, *DISEASE_LABELS)
# The values of a SourceInfoDrug's attribute "source". Media are advertising and the internet.
SOURCES = ("doctor", "pharmacist", "acquaintances", "media")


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
    """`is_retired` says that the loaded release has dropped the code, and names no one successor."""

    system: str
    code: str
    name: str
    score: float = 1.0
    is_retired: bool = False

    def to_json(self) -> dict[str, Any]:
        fields = {"system": self.system, "code": self.code, "name": self.name, "score": self.score}
        return fields | {"retired": True} if self.is_retired else fields


@dataclass(frozen=True, slots=True)
class Quantity:
    """A dose, frequency or duration. `low` and `high` differ for a range, as in "1-2 tablets"."""

    low: float
    high: float
    unit: str


@dataclass(frozen=True, slots=True)
class Mention:
    """A finding in a text. It may have several ranges, and may overlap other mentions.

    `cue` is the range of the words that decided its status, if any did.
    """

    label: str
    spans: tuple[Span, ...]
    text: str
    score: float = 1.0
    status: Status = "affirmed"
    codes: tuple[Code, ...] = ()
    cue: Span | None = None
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    value: Quantity | None = None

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
            "mentions": [_mention_json(number, mention, self.text) for number, mention in enumerate(self.mentions)],
            "relations": [{"label": link.label, "from": link.source, "to": link.target} for link in self.relations],
            "drugs": [
                {"name": drug.name, "code": drug.concept, "mentions": list(drug.findings)} for drug in self.drugs
            ],
        }


@dataclass(frozen=True, slots=True)
class Drug:
    """A drug that a review is about, with the positions of the reactions and complaints that belong to it.

    Reviews are counted by `key`: the concept's code or, for a name that the vocabulary lacks, its stem after a "?".
    `codes` are those of its names as `written`, since a brand may have codes that its ingredient has not.
    """

    key: str
    name: str
    findings: tuple[int, ...] = ()
    written: tuple[str, ...] = ()
    codes: tuple[Code, ...] = ()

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
    relations: tuple[Relation, ...] = ()


def mention_at(text: str, label: str, spans: tuple[Span, ...], score: float = 1.0) -> Mention:
    return Mention(label, spans, " ".join(text[start:end] for start, end in spans), score)


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def _mention_json(number: int, mention: Mention, text: str) -> dict[str, Any]:
    fields = {
        "id": number,
        "label": mention.label,
        "spans": [list(span) for span in mention.spans],
        "text": mention.text,
        "status": mention.status,
        "score": mention.score,
        "codes": [code.to_json() for code in mention.codes],
    }
    if mention.cue:
        fields["cue"] = {"span": list(mention.cue), "text": text[slice(*mention.cue)]}
    if mention.attributes:
        fields["attributes"] = dict(mention.attributes)
    if mention.value:
        fields["value"] = {"low": mention.value.low, "high": mention.value.high, "unit": mention.value.unit}
    return fields
