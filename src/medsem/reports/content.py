"""What both reports show, gathered from one snapshot of the index."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from medsem.formats.columns import find_column
from medsem.grammar.tokens import normalize
from medsem.indexing.account import Account, source_names, stored_account
from medsem.records import DISEASE, DRUG, HELPED, INDICATION, REACTION, SOURCE, Span
from medsem.reports.effects import EFFECT_NAMES, OUTCOMES, SOURCE_NAMES, UNSTATED, outcome_marks, outcome_topic
from medsem.reports.topics import NO_DRUG, Kind, Mark, Topic
from medsem.safety.findings import DRUGS, FINDINGS, Name, names
from medsem.safety.signals import Signal, find_signals

_UNCODED: dict[str, Kind] = {
    REACTION: "uncoded reaction",
    INDICATION: "uncoded complaint",
    DISEASE: "uncoded complaint",
    DRUG: "uncoded drug name",
}


class Review(NamedTuple):
    id: str
    source: str
    row: int
    date: str | None
    rating: float | None
    columns: Mapping[str, str]
    text: str
    drugs: Sequence[str]
    marks: Sequence[Mark]
    # Whether its model could have found an effect.
    has_effects: bool


class Tally(NamedTuple):
    topic: Topic
    reviews: int


@dataclass(frozen=True)
class Content:
    """`names` has the name of every topic."""

    account: Account
    reviews: Sequence[Review]
    signals: Sequence[Signal]
    names: Mapping[Topic, Name]
    columns: Sequence[str]
    versions: Sequence[tuple[str, str, str]]

    def drug_name(self, drug: str) -> Name:
        return self.names[Topic("drug", drug)]

    @cached_property
    def drugs(self) -> dict[str, int]:
        """The number of reviews of each drug, commonest first."""
        counts = Counter(drug for review in self.reviews for drug in review.drugs)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], self.drug_name(item[0]).name)))

    def tallies(self, *kinds: Kind, drug: str | None = None) -> list[Tally]:
        """Topics by their number of reviews, commonest first: in all reviews, or for one drug."""
        found = (Tally(topic, count) for topic, count in self._counts[drug].items() if topic.kind in kinds)
        return sorted(found, key=lambda tally: (-tally.reviews, self.names[tally.topic].name, tally.topic))

    def count(self, topic: Topic, drug: str | None = None) -> int:
        return self._counts[drug][topic]

    @cached_property
    def drugs_with_effects(self) -> dict[str, int]:
        """The denominators of the effect shares."""
        counts = Counter(drug for review in self.reviews if review.has_effects for drug in review.drugs)
        return {drug: counts[drug] for drug in self.drugs if counts[drug]}

    @cached_property
    def without_effects(self) -> int:
        return sum(not review.has_effects for review in self.reviews)

    @cached_property
    def sources(self) -> list[str]:
        return [source for source in SOURCE_NAMES if source != UNSTATED or self.count(Topic("source", source))]

    @cached_property
    def advised_drugs(self) -> list[str]:
        return [drug for drug in self.drugs if self.tallies("source", drug=drug)]

    @cached_property
    def outcomes(self) -> dict[str, list[Tally]]:
        """For each source that has any, a tally of each of OUTCOMES."""
        topics = {source: [outcome_topic(source, outcome) for outcome in OUTCOMES] for source in self.sources}
        return {
            source: [Tally(topic, self.count(topic)) for topic in own]
            for source, own in topics.items()
            if any(map(self.count, own))
        }

    @property
    def uncoded(self) -> list[Tally]:
        return self.tallies(*_UNCODED.values())

    @cached_property
    def with_reaction(self) -> Counter[str | None]:
        """Reviews with any coded reaction: for each drug, and under None in all."""
        counts: Counter[str | None] = Counter()
        for review in self.reviews:
            if drugs := {mark.drug for mark in review.marks if mark.topic.kind == "reaction"}:
                counts.update({None, *drugs})
        return counts

    @cached_property
    def without_drug(self) -> int:
        return sum(not review.drugs for review in self.reviews)

    @cached_property
    def _counts(self) -> defaultdict[str | None, Counter[Topic]]:
        counts: defaultdict[str | None, Counter[Topic]] = defaultdict(Counter)
        for review in self.reviews:
            for drug, topic in {(drug, mark.topic) for mark in review.marks for drug in (None, mark.drug)}:
                counts[drug][topic] += 1
        return counts


def gather(database: sqlite3.Connection, include_columns: Sequence[str]) -> Content:
    columns = _chosen_columns(database, include_columns)
    known, sources = names(database), source_names(database)
    drugs, findings = defaultdict(list), defaultdict(list)
    for review, drug, _ in database.execute(DRUGS):
        drugs[review].append(drug)
    for review, *finding in database.execute(FINDINGS):
        findings[review].append(finding)
    reviews, topic_names = [], {Topic("drug", drug): known[drug] for keys in drugs.values() for drug in keys}
    diseases: defaultdict[Topic, Counter[Name]] = defaultdict(Counter)
    rows = database.execute(
        """SELECT counted.review, key, source, row, date, rating, columns, text,
        model IN (SELECT model FROM model_labels WHERE label = ?) FROM counted
        JOIN records ON records.id = record JOIN reviews ON reviews.id = counted.review ORDER BY record""",
        (HELPED,),
    )
    for review, key, source, row, date, rating, cells, text, has_effects in rows:
        marks, own = [], findings.pop(review, [])
        for mark, name in chain(_marks(text, own, known), _effect_marks(own if has_effects else ())):
            marks.append(mark)
            topic_names[mark.topic] = name
            if mark.topic.kind == "disease":
                diseases[mark.topic][name] += 1
        shown = {column: cell for column, cell in json.loads(cells).items() if column in columns} if columns else {}
        reviews.append(
            Review(key, sources[source], row, date, rating, shown, text, drugs[review], marks, bool(has_effects))
        )
    topic_names |= {topic: _joint_name(counts) for topic, counts in diseases.items()}
    versions = database.execute("SELECT DISTINCT model, tokeniser, thesaurus FROM reviews").fetchall()
    return Content(stored_account(database), reviews, find_signals(database), topic_names, columns, versions)


def _marks(text: str, findings: Sequence[Sequence[str]], known: Mapping[str, Name]) -> Iterator[tuple[Mark, Name]]:
    for label, stored_spans, concept, drug, _ in findings:
        if label not in _UNCODED:
            continue
        spans = _spans(stored_spans)
        if not concept:
            phrase = " ".join(normalize(word) for start, end in spans for word in text[start:end].split())
            yield Mark(Topic(_UNCODED[label], phrase), drug or NO_DRUG, spans), Name(phrase)
        elif label == DRUG:
            yield Mark(Topic("drug", concept), concept, spans), known[concept]
        else:
            topic = (
                Topic("reaction", concept) if label == REACTION else Topic("disease", known[concept].code or concept)
            )
            yield Mark(topic, drug or NO_DRUG, spans), known[concept]


def _effect_marks(findings: Sequence[Sequence[str]]) -> Iterator[tuple[Mark, Name]]:
    marks = {}
    for label, stored_spans, _, drug, source in findings:
        if label in EFFECT_NAMES:
            marks[Mark(Topic("effect", label), drug or NO_DRUG, _spans(stored_spans))] = Name(EFFECT_NAMES[label])
        elif label == SOURCE:
            key = source if source in SOURCE_NAMES else UNSTATED
            marks[Mark(Topic("source", key), drug or NO_DRUG, _spans(stored_spans))] = Name(SOURCE_NAMES[key])
    yield from marks.items()
    yield from ((mark, Name(mark.topic.key)) for mark in outcome_marks(list(marks)))


def _spans(stored: str) -> tuple[Span, ...]:
    return tuple((start, end) for start, end in json.loads(stored))


def _joint_name(counts: Counter[Name]) -> Name:
    """Several concepts can share an ICD-10 code, and the row names them all."""
    members = [name for name, _ in counts.most_common()]
    return members[0]._replace(name=", ".join(m.name for m in members), name_ru=", ".join(m.name_ru for m in members))


def _chosen_columns(database: sqlite3.Connection, wanted: Sequence[str]) -> list[str]:
    if not wanted:
        return []
    stored = [name for (name,) in database.execute("SELECT DISTINCT cell.key FROM records, json_each(columns) AS cell")]
    return list(dict.fromkeys(find_column(stored, name, "The index") for name in wanted))
