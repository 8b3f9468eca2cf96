"""Annotating many reviews: in batches, on all cores, in order."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from medsem.errors import InputError, InputWarning
from medsem.formats.reviews import Source
from medsem.models.folder import ModelFolder
from medsem.parallel import ordered_map, worker_count
from medsem.records import Annotation, Progress, Record
from medsem.reviews.annotator import load_annotator
from medsem.reviews.systems import with_added_systems
from medsem.thesaurus.linking.linker import Coding

Entry = TypeVar("Entry")
_BATCH_ROWS, _BATCH_CHARACTERS = 48, 100_000


def annotate_sources(
    sources: Sequence[Source], folder: ModelFolder, coding: Coding, workers: int | None, progress: Progress | None
) -> Iterator[Annotation]:
    failures = []

    def records() -> Iterator[Record]:
        for source in sources:
            for entry in source:
                if isinstance(entry, Record):
                    yield entry
                elif entry.outcome == "failed":
                    failures.append(f"{source.table.place}, row {entry.row}: {entry.reason}")

    yield from annotate_records(records(), sum(source.rows for source in sources), folder, coding, workers, progress)
    if failures:
        raise InputError("These rows were not annotated:\n" + "\n".join(failures))


def annotate_records(
    records: Iterable[Record],
    total: int,
    folder: ModelFolder,
    coding: Coding,
    workers: int | None,
    progress: Progress | None,
) -> Iterator[Annotation]:
    languages: Counter[str] = Counter()
    done = 0
    for annotations in ordered_map(
        partial(_annotate, folder, coding), batches_of(records), workers_for(total, workers)
    ):
        yield from annotations
        languages.update(annotation.language for annotation in annotations if annotation.text.strip())
        done += len(annotations)
        if progress:
            progress(done, total)
    if untagged := {name: count for name, count in languages.items() if name not in folder.settings["languages"]}:
        message = (
            f"The model does not read the language of {sum(untagged.values())} of the texts ({', '.join(untagged)}). "
            "There only the vocabulary's terms are marked, reactions and complaints alike as an uncertain Note."
        )
        warnings.warn(message, InputWarning, stacklevel=2)


def batches_of(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Large enough for texts of one length to meet, and small enough to keep memory flat."""
    batch: list[Entry] = []
    characters = 0
    for entry in entries:
        batch.append(entry)
        characters += len(entry.text) if isinstance(entry, Record) else 0
        if len(batch) == _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def workers_for(rows: int, requested: int | None) -> int:
    """A worker takes about as long to start as to read a batch, so a small file gets none."""
    return worker_count(requested, rows // _BATCH_ROWS)


def _annotate(folder: ModelFolder, coding: Coding, records: Sequence[Record]) -> list[Annotation]:
    return with_added_systems(load_annotator(folder).annotate(records), coding)
