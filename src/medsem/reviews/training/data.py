"""The texts of a training run: read, cleared of held-out reviews, and grouped by label scheme."""

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from medsem.errors import InputError
from medsem.formats.corpora import read_corpus
from medsem.formats.labelled import with_mentions
from medsem.formats.reviews import Reading, open_sources
from medsem.learning.overlap import without_copies
from medsem.models.folder import open_model
from medsem.records import LABELS, NOTE, OWN_SYSTEM, REACTION, AnyPath, LabelledText, Record
from medsem.reviews.evaluation import labels_of, overlaps
from medsem.reviews.settings import TrainingSettings
from medsem.reviews.storage import TASK, load_tagger
from medsem.reviews.streams import batches_of

log = logging.getLogger(__name__)
_NAMED_SCHEMES = {
    OWN_SYSTEM: set(LABELS),
    "rudrec": {"ADR", "DI", "Drugclass", "Drugform", "Drugname", "Finding"},
    "psytar": {"ADR", "DI", "SSI", "WD"},
}


class Part(NamedTuple):
    """One file's share of the training texts, for the card."""

    name: str
    scheme: str
    texts: int
    held_out: int
    mentions: int


@dataclass(frozen=True)
class TrainingData:
    """`dev` and `test` have the texts of each file that is scored, by its name."""

    schemes: Mapping[str, Sequence[LabelledText]]
    dev: Mapping[str, Sequence[LabelledText]]
    test: Mapping[str, Sequence[LabelledText]]
    parts: Sequence[Part]


def gather_data(
    corpora: Sequence[AnyPath],
    dev: Sequence[AnyPath],
    test: Sequence[AnyPath],
    exclude: Sequence[AnyPath],
    teacher: AnyPath | None,
    unlabelled: Sequence[AnyPath],
) -> TrainingData:
    if not corpora or bool(teacher) != bool(unlabelled):
        raise InputError("Give a labelled corpus, and --teacher and --unlabelled either both or neither.")
    read = {Path(path): read_corpus(Path(path)) for path in (*dev, *test, *exclude)}
    held_out = [text for corpus in read.values() for text in corpus]
    schemes: dict[str, list[LabelledText]] = {}
    parts = []

    def add(path: Path, read_count: int, texts: list[LabelledText], note: str = "") -> None:
        if not (labels := labels_of(texts)):
            raise InputError(f"{path} has no mentions to train on, once the held-out reviews are left out.")
        scheme = scheme_name(labels, schemes, path.stem)
        schemes.setdefault(scheme, []).extend(texts)
        parts.append(
            Part(path.name + note, scheme, len(texts), read_count - len(texts), sum(len(t.mentions) for t in texts))
        )
        log.info("%s: %d texts for the scheme %s, and %d left out", path, len(texts), scheme, parts[-1].held_out)

    for path in map(Path, corpora):
        corpus = read_corpus(path)
        add(path, len(corpus), without_copies(corpus, held_out))
    if teacher:
        folder = open_model(teacher, TASK)
        tagger, encoder = load_tagger(folder), folder.settings["training"]["encoder"]
        for path in map(Path, unlabelled):
            records = (row for source in open_sources(path, Reading()) for row in source if isinstance(row, Record))
            raw = [LabelledText(record.id, record.text) for record in records if record.has_words]
            new = without_copies(raw, [*held_out, *(text for texts in schemes.values() for text in texts)])
            found = (mentions for batch in batches_of(new) for mentions in tagger.tag([text.text for text in batch]))
            labelled = [replace(text, mentions=tuple(mentions)) for text, mentions in zip(new, found, strict=True)]
            add(path, len(raw), labelled, f", labelled by a teacher model ({encoder})")
    for path in map(Path, (*dev, *test)):
        if not any(set() < (labels := labels_of(read[path])) <= labels_of(texts) for texts in schemes.values()):
            raise InputError(f"The labels of {path} ({', '.join(sorted(labels))}) are not all trained on.")
    for_dev, for_test = ({str(path): read[Path(path)] for path in role} for role in (dev, test))
    return TrainingData(schemes, for_dev, for_test, parts)


def scheme_name(labels: set[str], schemes: Mapping[str, Sequence[LabelledText]], otherwise: str) -> str:
    """A corpus joins the first scheme that has all its labels, or else starts one."""
    joined = (name for name, corpus in schemes.items() if labels <= labels_of(corpus))
    named = (name for name, own in _NAMED_SCHEMES.items() if labels <= own)
    new = chain(named, [otherwise], (f"{otherwise}-{number}" for number in count(2)))
    return next(chain(joined, (name for name in new if name not in schemes)))


def with_adr_options(corpus: Sequence[LabelledText], settings: TrainingSettings) -> list[LabelledText]:
    """Balancing keeps every review with an ADR, and at most as many without."""
    texts = [_without_noted_reactions(text) if settings.drop_adr_in_notes else text for text in corpus]
    plain = [number for number, text in enumerate(texts) if REACTION not in labels_of([text])]
    if not settings.balance_adr or len(plain) == len(texts):
        return texts
    left_out = set(random.Random(settings.seed).sample(plain, max(2 * len(plain) - len(texts), 0)))
    log.info("Balancing leaves out %d of %d reviews", len(left_out), len(texts))
    return [text for number, text in enumerate(texts) if number not in left_out]


def _without_noted_reactions(text: LabelledText) -> LabelledText:
    notes = [mention for mention in text.mentions if mention.label == NOTE]
    is_dropped = [m.label == REACTION and any(overlaps(m, note) for note in notes) for m in text.mentions]
    return with_mentions(text, [number for number, dropped in enumerate(is_dropped) if not dropped])
