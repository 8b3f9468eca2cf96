"""The texts of a training run: read, cleared of held-out reviews, and grouped by label scheme."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from medsem.errors import InputError
from medsem.formats.corpora import read_corpus
from medsem.formats.reviews import Reading, open_sources
from medsem.learning.overlap import without_copies
from medsem.models.folder import open_model
from medsem.records import AnyPath, LabelledText, Record
from medsem.reviews.evaluation import labels_of
from medsem.reviews.streams import batches_of
from medsem.reviews.tagger import TASK, load_tagger

log = logging.getLogger(__name__)
_NAMED_SCHEMES = {"rudrec": {"ADR", "DI", "Drugclass", "Drugform", "Drugname", "Finding"}}


class Part(NamedTuple):
    """One file's share of the training texts, for the card."""

    name: str
    labelled_by: str
    texts: int
    held_out: int
    mentions: int


@dataclass(frozen=True)
class TrainingData:
    schemes: Mapping[str, Sequence[LabelledText]]
    scored: Mapping[str, Sequence[LabelledText]]
    parts: Sequence[Part]


def gather_data(
    corpora: Sequence[AnyPath],
    scored: Mapping[str, AnyPath],
    exclude: Sequence[AnyPath],
    teacher: AnyPath | None,
    unlabelled: Sequence[AnyPath],
) -> TrainingData:
    """A corpus joins the first scheme that has all its labels, or else starts one under its file's name."""
    if not corpora or bool(teacher) != bool(unlabelled):
        raise InputError("Give a labelled corpus, and --teacher and --unlabelled either both or neither.")
    to_score = {role: read_corpus(Path(path)) for role, path in scored.items()}
    held_out = [text for corpus in (*to_score.values(), *(read_corpus(Path(p)) for p in exclude)) for text in corpus]
    schemes: dict[str, list[LabelledText]] = {}
    parts = []

    def add(path: Path, read: int, texts: list[LabelledText], labelled_by: str) -> None:
        if not (labels := labels_of(texts)):
            raise InputError(f"{path} has no mentions to train on, once the held-out reviews are left out.")
        known = {name: labels_of(corpus) for name, corpus in schemes.items()} | _NAMED_SCHEMES
        scheme = next((name for name, own in known.items() if labels <= own), path.stem)
        schemes.setdefault(scheme, []).extend(texts)
        parts.append(Part(path.name, labelled_by, len(texts), read - len(texts), sum(len(t.mentions) for t in texts)))
        log.info("%s: %d texts for the scheme %s, and %d left out", path, len(texts), scheme, read - len(texts))

    for path in map(Path, corpora):
        corpus = read_corpus(path)
        add(path, len(corpus), without_copies(corpus, held_out), "the corpus")
    if teacher:
        folder = open_model(teacher, TASK)
        tagger, encoder = load_tagger(folder), folder.settings["training"]["encoder"]
        for path in map(Path, unlabelled):
            records = (row for source in open_sources(path, Reading()) for row in source if isinstance(row, Record))
            raw = [LabelledText(record.id, record.text) for record in records if record.has_words]
            new = without_copies(raw, [*held_out, *(text for texts in schemes.values() for text in texts)])
            found = (mentions for batch in batches_of(new) for mentions in tagger.tag([text.text for text in batch]))
            labelled = [replace(text, mentions=tuple(mentions)) for text, mentions in zip(new, found, strict=True)]
            add(path, len(raw), labelled, f"a teacher model ({encoder})")
    for role, corpus in to_score.items():
        if not any(set() < labels_of(corpus) <= labels_of(texts) for texts in schemes.values()):
            raise InputError(f"The labels of --{role} ({', '.join(sorted(labels_of(corpus)))}) are not all trained on.")
    return TrainingData(schemes, to_score, parts)
