"""`medsem.reviews.train` and `medsem.reviews.evaluate`. Each imports what it needs when called."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medsem.errors import InputError
from medsem.reviews.settings import TrainingSettings

if TYPE_CHECKING:
    from medsem.records import AnyPath


def evaluate(corpus: AnyPath, *, model: AnyPath = "default", by_sentence: bool = False) -> dict[str, Any]:
    """Exact-match precision, recall and F1 in percent, from the model's head for the corpus's label scheme."""
    from medsem.formats.corpora import read_corpus
    from medsem.models.folder import open_model
    from medsem.reviews import evaluation, tagger

    folder, texts = open_model(model, tagger.TASK), read_corpus(Path(corpus))
    return evaluation.evaluate(tagger.load_tagger(folder), texts, by_sentence)


def train(
    *corpora: AnyPath,
    output: AnyPath,
    dev: AnyPath | None = None,
    test: AnyPath | None = None,
    exclude: Sequence[AnyPath] = (),
    teacher: AnyPath | None = None,
    unlabelled: Sequence[AnyPath] = (),
    terms: str = "",
    checkpoints: AnyPath | None = None,
    **settings: Any,
) -> Path:
    """Trains a tagger, and writes its folder and card. `settings` are the fields of TrainingSettings.

    No text of `dev`, `test` or `exclude` is trained on. A `teacher` model labels the `unlabelled` reviews, which then
    join the training texts. `terms` are the data's credits and terms of use, for the card.
    """
    if missing := [name for name in ("torch", "transformers", "onnx", "onnxscript") if not find_spec(name)]:
        raise InputError(f'Training needs {", ".join(missing)}. In medsem\'s folder, run: pip install ".[train]"')
    from medsem.models.folder import check_replaceable
    from medsem.reviews.training.card import write_card
    from medsem.reviews.training.data import gather_data
    from medsem.reviews.training.run import train_tagger

    chosen, output = TrainingSettings(**settings), Path(output)
    check_replaceable(output)
    scored = {role: path for role, path in (("dev", dev), ("test", test)) if path}
    data = gather_data(corpora, scored, exclude, teacher, unlabelled)
    kept = Path(checkpoints) if checkpoints else Path.home() / ".cache" / "medsem" / "checkpoints"
    write_card(train_tagger(data.schemes, data.scored.get("dev", []), chosen, output, kept), data, terms)
    return output
