"""Cross-validation and the learning curve: training anew on parts of one corpus, and scoring the exported files."""

import logging
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from medsem.errors import InputError
from medsem.learning.folds import assign_folds
from medsem.learning.overlap import without_copies
from medsem.records import LabelledText
from medsem.reviews.evaluation import labels_of
from medsem.reviews.settings import TrainingSettings
from medsem.reviews.training.data import scheme_name
from medsem.reviews.training.run import train_model
from medsem.reviews.trial import Trial, pooled, try_model

log = logging.getLogger(__name__)
_CURVE = (0.25, 0.5, 0.75)


def cross_validate(
    corpus: Sequence[LabelledText], settings: TrainingSettings, folds: int, curve: bool, by_sentence: bool, kept: Path
) -> tuple[Trial, dict[str, Any]]:
    """The folds' predictions together, and the F1 of each fold and of each share of the training texts."""
    fold_of = assign_folds([" ".join(text.text.lower().split()) for text in corpus], folds, settings.seed)
    scheme = scheme_name(labels_of(corpus), {}, "corpus")

    def run(fold: int, share: float) -> tuple[int, Trial]:
        test = [text for text, own in zip(corpus, fold_of, strict=True) if own == fold]
        rest = without_copies([text for text, own in zip(corpus, fold_of, strict=True) if own != fold], test)
        random.Random(settings.seed).shuffle(rest)
        if not labels_of(train := rest[: round(share * len(rest))]):
            raise InputError(f"Fold {fold + 1} leaves no mentions to train on. Give more texts, or more --folds.")
        log.info("Fold %d of %d: %d texts to train on", fold + 1, folds, len(train))
        with tempfile.TemporaryDirectory() as output:
            folder = train_model({scheme: train}, settings, Path(output), kept)
            return len(train), try_model(folder, test, by_sentence, scheme)

    runs = {share: [run(fold, share) for fold in range(folds)] for share in (*(_CURVE if curve else ()), 1)}
    points = [
        {"share": share, "texts": round(mean(size for size, _ in own)), "f1": pooled([t for _, t in own]).f1}
        for share, own in runs.items()
    ]
    trials = [trial for _, trial in runs[1]]
    each = [trial.f1 for trial in trials]
    summary = {"folds": {"f1": each, "mean": round(mean(each), 2), "deviation": round(stdev(each), 2)}}
    return pooled(trials), summary | ({"curve": points} if curve else {})
