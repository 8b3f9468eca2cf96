"""An indexing run: rows are read and written here, and annotated by the workers in between."""

import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from medsem.formats.database import transaction
from medsem.formats.reviews import Source
from medsem.grammar import tokens
from medsem.grammar.text import read_text
from medsem.indexing import store, writer
from medsem.indexing.account import Account, SourceAccount, count_reviews, source_names
from medsem.indexing.recoding import check_nothing_is_lost, recode
from medsem.indexing.search import searchable_lemmas
from medsem.models.folder import ModelFolder
from medsem.parallel import ordered_map
from medsem.records import Annotation, Outcome, Progress, Record, SetAside
from medsem.reviews.annotator import load_annotator
from medsem.reviews.storage import annotating_labels
from medsem.reviews.streams import batches_of, workers_for
from medsem.reviews.systems import with_added_systems
from medsem.thesaurus.concepts import starter_thesaurus
from medsem.thesaurus.linking.linker import Coding

_REPOST = "exact repost of another row"
_LANGUAGES = {"en": "in English", "ru": "in Russian", "und": "language not recognised"}


class _Analysed(NamedTuple):
    annotation: Annotation
    lemmas: str


class _Batch(NamedTuple):
    source: int
    entries: list[Record | SetAside]


def run_index(
    sources: Sequence[Source],
    path: Path,
    model: ModelFolder,
    coding: Coding,
    workers: int | None,
    progress: Progress | None,
) -> Account:
    """Each batch is one transaction, so a stopped run keeps whole batches and the next run goes on from them."""
    thesaurus = starter_thesaurus()
    versions = writer.Versions(model.version, tokens.VERSION, coding.version)
    total = sum(source.rows for source in sources)
    annotating = workers_for(total, workers)
    model.verify()
    with store.writing(path) as database:
        if sources:
            check_nothing_is_lost(database, coding)
        with transaction(database):
            writer.save_concepts(database, thesaurus.concepts.values())
            writer.save_labels(database, model.version, annotating_labels(model))
            ledgers = [_Ledger(database, source, versions) for source in sources]
        in_flight: deque[_Batch] = deque()

        def to_annotate() -> Iterator[list[Record]]:
            for number, source in enumerate(sources):
                for entries in batches_of(map(_checked, source)):
                    in_flight.append(_Batch(number, entries))
                    yield [entry for entry in entries if isinstance(entry, Record) and ledgers[number].is_new(entry)]

        for results in ordered_map(partial(_analyse, model, coding), to_annotate(), annotating):
            number, entries = in_flight.popleft()
            with transaction(database):
                ledgers[number].write(entries, results)
            if progress:
                progress(sum(ledger.read for ledger in ledgers), total)
        with transaction(database):
            names = source_names(database)
            accounts = [ledger.close(names) for ledger in ledgers]
            writer.sweep(database)
        recoded = recode(database, model, coding, workers, progress)
        return Account(accounts, count_reviews(database), recoded)


class _Ledger:
    """Writes one source's batches, and keeps its account."""

    def __init__(self, database: sqlite3.Connection, source: Source, versions: writer.Versions) -> None:
        self._database, self._source, self._versions = database, source, versions
        self._pass = writer.begin_pass(database, source)
        self.read = 0
        self._set_aside: defaultdict[tuple[Outcome, str], list[int]] = defaultdict(list)
        self._replaced: list[int] = []

    def is_new(self, record: Record) -> bool:
        """True also for a review whose mentions another model found. Other thesauri only need it recoded."""
        stored = writer.find_review(self._database, record)
        return not stored or stored.versions._replace(thesaurus=self._versions.thesaurus) != self._versions

    def write(self, entries: Sequence[Record | SetAside], results: dict[int, _Analysed | SetAside]) -> None:
        lasting = []
        for entry in entries:
            if aside := entry if isinstance(entry, SetAside) else self._place(entry, results.get(entry.row)):
                self._set_aside[aside.outcome, aside.reason].append(aside.row)
                lasting.append(aside)
        self.read += len(entries)
        writer.note_rows(self._database, self._pass, len(entries), lasting)

    def close(self, names: dict[int, str]) -> SourceAccount:
        name, source, notes = names[self._pass.source], self._source, list(self._source.notes)
        if remaining := writer.end_pass(self._database, self._pass):
            notes.append(
                f"{source.table.place} no longer has {remaining} of the records read from it before. "
                "They still count; to leave them out, index into a new file"
            )
        return SourceAccount(name, self.read, dict(self._set_aside), self._replaced, 0, source.roles, notes)

    def _place(self, record: Record, result: _Analysed | SetAside | None) -> SetAside | None:
        """`result` is None for a review that the index already has."""
        if isinstance(result, SetAside):
            return result
        if result:
            review = writer.save_review(self._database, record, *result, self._versions)
        elif stored := writer.find_review(self._database, record):
            review = stored.id
        else:
            return SetAside(record.row, "failed", "another run changed the index meanwhile: run this one again")
        placed = writer.place_record(self._database, self._pass, record, review)
        if placed.is_replacement:
            self._replaced.append(record.row)
        if placed.is_repost:
            return SetAside(record.row, "already_there", _REPOST)
        if not result:
            self._set_aside["already_there", "indexed by an earlier run"].append(record.row)
        return None


def _checked(entry: Record | SetAside) -> Record | SetAside:
    if isinstance(entry, Record) and not entry.has_words:
        return SetAside(entry.row, "empty", "no words in the text")
    return entry


def _analyse(model: ModelFolder, coding: Coding, records: list[Record]) -> dict[int, _Analysed | SetAside]:
    """Runs in a worker. The results are keyed by row."""
    results: dict[int, _Analysed | SetAside] = {}
    readable = []
    for record in records:
        if (text := read_text(record.text)).language in model.settings["languages"]:
            readable.append((record, text))
        else:
            results[record.row] = SetAside(record.row, "other_language", _LANGUAGES[text.language])
    if readable:
        annotations = with_added_systems(load_annotator(model).annotate(*zip(*readable, strict=True)), coding)
        for (record, text), annotation in zip(readable, annotations, strict=True):
            lemmas = searchable_lemmas([*text.tokens, *tokens.tokenize(record.drug)])
            results[record.row] = _Analysed(annotation, lemmas)
    return results
