"""Giving stored reviews the codes of today's thesauri, without tagging them again."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from medsem.errors import InputError
from medsem.formats.database import transaction
from medsem.grammar.text import read_text
from medsem.indexing import writer
from medsem.models.folder import ModelFolder
from medsem.parallel import ordered_map
from medsem.records import Annotation, Code, Mention, Progress, Record, mention_at
from medsem.reviews.annotator import load_annotator
from medsem.reviews.streams import batches_of, workers_for
from medsem.reviews.systems import with_added_systems
from medsem.thesaurus.linking.linker import Coding
from medsem.thesaurus.store.systems import systems_of


class _Stored(NamedTuple):
    """The record's id is the review's number."""

    record: Record
    mentions: Sequence[Mention]


def recode(
    database: sqlite3.Connection, model: ModelFolder, coding: Coding, workers: int | None, progress: Progress | None
) -> int:
    """Returns how many reviews had older codes. Each batch is one transaction."""
    stale = [review for (review,) in database.execute("SELECT id FROM reviews WHERE thesaurus != ?", (coding.version,))]
    stored = ([own for review in batch for own in _stored(database, review)] for batch in batches_of(stale))
    done = 0
    for results in ordered_map(partial(_recode, model, coding), stored, workers_for(len(stale), workers)):
        with transaction(database):
            for fingerprint, annotation in results:
                # Another run may have given the number to another review meanwhile.
                update = "UPDATE reviews SET thesaurus = ? WHERE id = ? AND fingerprint = ? AND text = ?"
                if database.execute(
                    update, (coding.version, int(annotation.id), fingerprint, annotation.text)
                ).rowcount:
                    writer.save_findings(database, int(annotation.id), annotation)
                    done += 1
        if progress:
            progress(done, len(stale))
    return done


def check_nothing_is_lost(database: sqlite3.Connection, coding: Coding) -> None:
    """Adding reviews must not take from the others the codes of a system that this run was not given."""
    versions = database.execute("SELECT DISTINCT thesaurus FROM reviews")
    if missing := {system for (version,) in versions for system in systems_of(version)} - systems_of(coding.version):
        raise InputError(
            f"The index has codes of {', '.join(sorted(missing))}, which this run lacks. Give the same --store "
            "and --linker as before, or drop those codes first with `medsem index --into INDEX`."
        )


def _stored(database: sqlite3.Connection, review: int) -> Iterator[_Stored]:
    query = "SELECT fingerprint, text, columns FROM reviews JOIN records ON review = reviews.id WHERE reviews.id = ?"
    for fingerprint, text, columns in database.execute(f"{query} ORDER BY records.id LIMIT 1", (review,)).fetchall():
        # The drug cell is the one that the fingerprint was made with.
        cells = ("", *(" ".join(cell.split()) for cell in json.loads(columns).values()))
        records = (Record(str(review), text, drug=cell) for cell in cells)
        if record := next((one for one in records if writer.fingerprint(one) == fingerprint), None):
            yield _Stored(record, list(_mentions(database, review, text)))


def _mentions(database: sqlite3.Connection, review: int, text: str) -> Iterator[Mention]:
    rows = database.execute(
        """SELECT label, spans, status, score, cue, attributes,
        (SELECT code FROM codes WHERE (codes.review, codes.mention) = (mentions.review, number))
        FROM mentions LEFT JOIN details ON (details.review, details.mention) = (mentions.review, number)
        WHERE mentions.review = ? ORDER BY number""",
        (review,),
    )
    for label, spans, status, score, cue, attributes, code in rows:
        yield replace(
            mention_at(text, label, tuple(map(tuple, json.loads(spans))), score),
            status=status,
            cue=cue and tuple(json.loads(cue)),
            attributes=json.loads(attributes or "{}"),
            codes=(Code("", code, ""),) if code else (),
        )


def _recode(model: ModelFolder, coding: Coding, batch: Sequence[_Stored]) -> list[tuple[str, Annotation]]:
    """Runs in a worker."""
    annotator = load_annotator(model)
    annotations = [annotator.recode(one.record, read_text(one.record.text), one.mentions) for one in batch]
    return list(
        zip([writer.fingerprint(one.record) for one in batch], with_added_systems(annotations, coding), strict=True)
    )
