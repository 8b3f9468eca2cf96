"""`medsem reviews`: labelled corpora, and training and scoring models on them."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import medsem
from medsem.cli import show, show_scores
from medsem.cli.options import AsJson, Model
from medsem.reviews.settings import TrainingSettings

app = typer.Typer(
    help="Train and score review models, and describe or convert their corpora.",
    epilog="Example: medsem reviews evaluate test.jsonl",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Corpus = Annotated[Path, Argument(metavar="CORPUS", help="Labelled texts: brat, CoNLL, RDRS JSON or JSON Lines.")]
Checkpoints = Annotated[Path | None, Option(metavar="FOLDER", help="By default, ~/.cache/medsem/checkpoints.")]
_USUAL = TrainingSettings()


@app.command(epilog="Example: medsem reviews train train.jsonl --dev dev.jsonl --output my-model")
def train(
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...", help="Labelled texts. Each scheme gets a head.")],
    output: Annotated[Path, Option(metavar="FOLDER", help="The model folder to write.")],
    dev: Annotated[
        list[Path] | None, Option(metavar="CORPUS", help="Scored after each epoch, and in the card.")
    ] = None,
    test: Annotated[list[Path] | None, Option(metavar="CORPUS", help="Scored only in the card.")] = None,
    exclude: Annotated[list[Path] | None, Option(metavar="CORPUS", help="More texts never to train on.")] = None,
    teacher: Annotated[str | None, Option(metavar="M", help="A model that labels the --unlabelled reviews.")] = None,
    unlabelled: Annotated[list[Path] | None, Option(metavar="FILE", help="A table of reviews to learn from.")] = None,
    method: Annotated[str, Option(help="a: character CNN and BiLSTM. b: transformer.")] = _USUAL.method,
    encoder: Annotated[str, Option(metavar="NAME", help="A Hugging Face name or a folder.")] = _USUAL.encoder,
    layers: Annotated[int, Option(help="Keep the encoder's lowest layers; 0 keeps all.")] = _USUAL.layers,
    frozen_layers: Annotated[int, Option(help="Leave the lowest layers as they are.")] = _USUAL.frozen_layers,
    feed_forward: Annotated[int, Option(help="Neurons to keep in each layer; 0 keeps all.")] = _USUAL.feed_forward,
    contextual: Annotated[bool, Option("--contextual", help="Method a also reads the frozen encoder.")] = False,
    vectors: Annotated[str, Option(metavar="FILE", help="Static word vectors in word2vec's text format.")] = "",
    features: Annotated[str, Option(metavar="LIST", help='Word features, or "" for none.')] = ",".join(_USUAL.features),
    recurrent: Annotated[bool, Option("--recurrent", help="Method b ends in a BiLSTM.")] = False,
    ensemble: Annotated[int, Option(metavar="EPOCHS", help="Also train method a, and average the two.")] = 0,
    output_per_label: Annotated[bool, Option("--output-per-label", help="Give each label its own CRF.")] = False,
    balance_adr: Annotated[
        bool, Option("--balance-adr", help="At most as many reviews without an ADR as with.")
    ] = False,
    drop_adr_in_notes: Annotated[bool, Option("--drop-adr-in-notes", help="Drop ADRs that overlap a Note.")] = False,
    swap_names: Annotated[float, Option(help="The share of texts shown with other drug names.")] = _USUAL.swap_names,
    epochs: Annotated[int, Option(help="Passes over the texts.")] = _USUAL.epochs,
    learning_rate: Annotated[float, Option(help="The encoder's highest rate.")] = _USUAL.learning_rate,
    seed: Annotated[int, Option(help="Seeds every random choice.")] = _USUAL.seed,
    device: Annotated[str, Option(help="cpu or cuda.")] = _USUAL.device,
    terms: Annotated[str, Option(help="The data's credits and terms of use, for the card.")] = "",
    checkpoints: Checkpoints = None,
    as_json: AsJson = False,
) -> None:
    """Train a model. Run it again to resume after the last finished epoch."""
    given = locals()
    show.log_to_stderr()
    path = medsem.reviews.train(
        *corpora,
        output=output,
        dev=dev,
        test=test,
        exclude=exclude or (),
        teacher=teacher,
        unlabelled=unlabelled or (),
        terms=terms,
        checkpoints=checkpoints,
        **{setting.name: given[setting.name] for setting in fields(TrainingSettings)},
    )
    show.trained(path, as_json)


@app.command(epilog="Example: medsem reviews evaluate test.jsonl --model my-model --errors errors.html")
def evaluate(
    corpus: Corpus,
    model: Model = "default",
    by_sentence: Annotated[bool, Option("--by-sentence", help="Tag the corpus's sentences one by one.")] = False,
    label: Annotated[list[str] | None, Option(metavar="L", help="Score only this label; may be repeated.")] = None,
    errors: Annotated[Path | None, Option(metavar="FILE", help="Write every error to this HTML file.")] = None,
    folds: Annotated[int | None, Option(metavar="K", help="Train anew on K folds, with the model's settings.")] = None,
    curve: Annotated[bool, Option("--curve", help="Also train each fold on 25, 50 and 75% of its texts.")] = False,
    epochs: Annotated[int | None, Option(help="For --folds and --curve, instead of the model's.")] = None,
    checkpoints: Checkpoints = None,
    as_json: AsJson = False,
) -> None:
    """Score a model on a corpus, with the head of the corpus's label scheme."""
    show.log_to_stderr()
    with show.progress("Scoring", enabled=folds is None and not curve):
        scores = medsem.reviews.evaluate(
            corpus,
            model=model,
            by_sentence=by_sentence,
            labels=label or (),
            errors=errors,
            folds=folds,
            curve=curve,
            checkpoints=checkpoints,
            **({} if epochs is None else {"epochs": epochs}),
        )
    if as_json:
        show.json_lines([scores])
    else:
        show_scores.scores(scores)


@app.command(epilog="Example: medsem reviews stats train.jsonl")
def stats(corpus: Corpus, as_json: AsJson = False) -> None:
    """Count a corpus's mentions, words and reviews for each label."""
    counts = medsem.reviews.stats(corpus)
    if as_json:
        show.json_lines([counts])
    else:
        show_scores.stats(counts)


@app.command(epilog="Example: medsem reviews convert found.jsonl --output brat-folder")
def convert(
    corpus: Corpus,
    output: Annotated[Path, Option(metavar="PATH", help="A new .jsonl file, or a new folder for brat.")],
    as_json: AsJson = False,
) -> None:
    """Write a corpus, or what `annotate --json` gave, as brat or JSON Lines."""
    path = medsem.reviews.convert(corpus, output)
    if as_json:
        show.json_lines([{"output": str(path)}])
    else:
        print(f"Written: {path.resolve()}")
