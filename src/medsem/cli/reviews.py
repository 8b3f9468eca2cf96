"""`medsem reviews`: training and scoring the tagger."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import medsem
from medsem.cli import show
from medsem.cli.options import AsJson, Model
from medsem.reviews.settings import TrainingSettings

app = typer.Typer(
    help="Train and score the review tagger.",
    epilog="Example: medsem reviews evaluate test.jsonl",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command(epilog="Example: medsem reviews train train.jsonl --dev dev.jsonl --output my-model")
def train(
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...", help="Labelled texts. Each scheme gets a head.")],
    output: Annotated[Path, Option(metavar="FOLDER", help="The model folder to write.")],
    dev: Annotated[Path | None, Option(metavar="CORPUS", help="Scored after each epoch, and in the card.")] = None,
    test: Annotated[Path | None, Option(metavar="CORPUS", help="Scored only in the card.")] = None,
    exclude: Annotated[list[Path] | None, Option(metavar="CORPUS", help="More texts never to train on.")] = None,
    teacher: Annotated[str | None, Option(metavar="M", help="A model that labels the --unlabelled reviews.")] = None,
    unlabelled: Annotated[list[Path] | None, Option(metavar="FILE", help="A table of reviews to learn from.")] = None,
    encoder: Annotated[str, Option(metavar="NAME", help="A Hugging Face name or a folder.")] = TrainingSettings.encoder,
    layers: Annotated[int, Option(help="Keep the encoder's lowest layers; 0 keeps all.")] = TrainingSettings.layers,
    frozen_layers: Annotated[int, Option(help="Leave the lowest layers as they are.")] = TrainingSettings.frozen_layers,
    epochs: Annotated[int, Option(help="Passes over the texts.")] = TrainingSettings.epochs,
    learning_rate: Annotated[float, Option(help="The encoder's highest rate.")] = TrainingSettings.learning_rate,
    seed: Annotated[int, Option(help="Seeds every random choice.")] = TrainingSettings.seed,
    device: Annotated[str, Option(help="cpu or cuda.")] = TrainingSettings.device,
    terms: Annotated[str, Option(help="The data's credits and terms of use, for the card.")] = "",
    checkpoints: Annotated[
        Path | None, Option(metavar="FOLDER", help="By default, ~/.cache/medsem/checkpoints.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train a tagger. Run it again to resume after the last finished epoch."""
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
        encoder=encoder,
        layers=layers,
        frozen_layers=frozen_layers,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
        device=device,
    )
    if as_json:
        show.json_lines([{"model": str(path)}])
    else:
        print(f"Model: {path.resolve()}\nCard:  {path.resolve() / 'README.md'}")


@app.command(epilog="Example: medsem reviews evaluate test.jsonl --model my-model")
def evaluate(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="Labelled texts.")],
    model: Model = "default",
    by_sentence: Annotated[bool, Option("--by-sentence", help="Tag the corpus's sentences one by one.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score a tagger on a corpus, with the head of the corpus's label scheme."""
    with show.progress("Scoring"):
        scores = medsem.reviews.evaluate(corpus, model=model, by_sentence=by_sentence)
    if as_json:
        show.json_lines([scores])
    else:
        show.scores(scores)
