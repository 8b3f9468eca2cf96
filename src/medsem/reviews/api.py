"""The functions of `medsem.reviews`. Each imports what it needs when called."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medsem.errors import InputError
from medsem.reviews.settings import TrainingSettings

if TYPE_CHECKING:
    from medsem.records import AnyPath


def evaluate(
    corpus: AnyPath,
    *,
    model: AnyPath = "default",
    by_sentence: bool = False,
    labels: Sequence[str] = (),
    errors: AnyPath | None = None,
    folds: int | None = None,
    curve: bool = False,
    checkpoints: AnyPath | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """Scores in percent, from the model's head for the corpus's label scheme. `errors` is an HTML file to write.

    With `folds` or `curve`, the model only lends its training settings, which `settings` may change: a new one is
    trained for each fold of the corpus.
    """
    from medsem.formats.corpora import read_corpus
    from medsem.models.folder import open_model, require_training
    from medsem.reviews.evaluation import check_labels, labels_of, only_labels
    from medsem.reviews.storage import TASK, load_heads
    from medsem.reviews.trial import try_model

    if errors and Path(errors).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{errors}: the view of the errors is a web page. Give --errors a name that ends in .html.")
    folder, texts, labels = open_model(model, TASK), read_corpus(Path(corpus)), _listed(labels)
    check_labels(texts, labels)
    # Where the model knows the whole scheme, choosing labels must not change the head.
    if labels and not any(labels_of(texts) <= head.labels for head in load_heads(folder).values()):
        texts = only_labels(texts, labels)
    if folds is not None or curve:
        require_training()
        from medsem.reviews.training.folds import cross_validate

        chosen = TrainingSettings(**folder.settings["training"] | settings)
        trial, more = cross_validate(
            texts, chosen, 5 if folds is None else folds, curve, by_sentence, _kept(checkpoints)
        )
    elif settings:
        raise InputError(f"{', '.join(settings)} would change nothing without --folds or --curve. Add one of them.")
    else:
        trial, more = try_model(folder, texts, by_sentence), {}
    # Where a corpus never uses a label, the model's mentions of it are no errors.
    trial = trial.only(labels or labels_of(texts))
    result = trial.to_json() | more
    if errors:
        from medsem.reports.errors import write_errors

        write_errors(trial.comparison, result, Path(corpus).name, Path(errors))
    return result


def stats(corpus: AnyPath) -> dict[str, Any]:
    """Mentions, words, reviews, type-token ratio and saturation: in all, and for each label."""
    from medsem.formats.corpora import read_corpus
    from medsem.reviews.corpus_stats import corpus_stats

    return corpus_stats(read_corpus(Path(corpus)))


def convert(corpus: AnyPath, output: AnyPath) -> Path:
    """Writes a corpus as JSON Lines if `output` ends in .jsonl, or else as a brat folder. Nothing is overwritten."""
    from medsem.formats.corpora import read_corpus, write_corpus

    output = Path(output)
    if output.is_file() or (output.is_dir() and any(output.iterdir())):
        raise InputError(f"{output} is already there, and may hold annotations. Give --output a new name.")
    if output.suffix.lower() in (".gz", ".json", ".conll", ".txt", ".ann", ".csv", ".tsv", ".xlsx"):
        raise InputError(f"{output}: a corpus is written as .jsonl or as a brat folder. Give --output one of those.")
    write_corpus(read_corpus(Path(corpus)), output)
    return output


def train(
    *corpora: AnyPath,
    output: AnyPath,
    dev: AnyPath | Sequence[AnyPath] | None = None,
    test: AnyPath | Sequence[AnyPath] | None = None,
    exclude: Sequence[AnyPath] = (),
    teacher: AnyPath | None = None,
    unlabelled: Sequence[AnyPath] = (),
    terms: str = "",
    checkpoints: AnyPath | None = None,
    **settings: Any,
) -> Path:
    """Trains a model, and writes its folder and card. `settings` are the fields of TrainingSettings.

    No text of `dev`, `test` or `exclude` is trained on. A `teacher` model labels the `unlabelled` reviews, which then
    join the training texts. `terms` are the data's credits and terms of use, for the card.
    """
    from medsem.models.folder import check_replaceable, require_training
    from medsem.reviews.storage import TASK

    require_training()
    from medsem.reviews.training.card import write_card
    from medsem.reviews.training.data import gather_data
    from medsem.reviews.training.run import train_model

    chosen, output = TrainingSettings(**settings), Path(output)
    check_replaceable(output, TASK)
    data = gather_data(corpora, _listed(dev), _listed(test), _listed(exclude), teacher, _listed(unlabelled))
    write_card(train_model(data.schemes, chosen, output, _kept(checkpoints), list(data.dev.values())), data, terms)
    return output


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | PathLike) else list(given or ())


def _kept(checkpoints: AnyPath | None) -> Path:
    return Path(checkpoints) if checkpoints else Path.home() / ".cache" / "medsem" / "checkpoints"
