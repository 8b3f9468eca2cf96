"""The model card, written from measurements of the exported files."""

import platform
import time
from collections.abc import Iterable, Sequence

from medsem.formats.files import replacing
from medsem.models.folder import ModelFolder
from medsem.reviews.evaluation import evaluate
from medsem.reviews.tagger import Tagger, load_tagger
from medsem.reviews.training.data import TrainingData

_TIMED_TEXTS = 100


def write_card(folder: ModelFolder, data: TrainingData, terms: str) -> None:
    tagger, training = load_tagger(folder), folder.settings["training"]
    megabytes = sum((folder.path / name).stat().st_size for name in folder.checksums) / 1e6
    texts = [text.text for corpus in data.schemes.values() for text in corpus][:_TIMED_TEXTS]
    started = time.process_time()
    tagger.tag(texts)
    speed = sum(map(len, texts)) / max(time.process_time() - started, 1e-3)
    sections = [
        f"# Review tagger {folder.version}",
        "Written by `medsem reviews train`.",
        _table(
            ("Property", "Value"),
            [
                ("Languages", ", ".join(folder.settings["languages"])),
                ("Encoder", f"{training['encoder']}; layers kept: {training['layers'] or 'all'}"),
                *((f"Labels of {scheme}", ", ".join(sorted(tagger.labels(scheme)))) for scheme in tagger.heads),
                ("Training", f"{training['epochs']} epochs, rate {training['learning_rate']}, seed {training['seed']}"),
                ("Files", f"{megabytes:.1f} MB; int8 ONNX"),
                ("Speed", f"{speed:,.0f} characters a second on one {platform.machine()} core, tagging only"),
            ],
        ),
        "## Training data",
        _table(("File", "Labelled by", "Texts", "Left out as held-out or repeated", "Mentions"), data.parts),
        terms.strip() or "The data's terms of use were not stated.",
        "## Scores of the exported files",
        *_scores(tagger, data),
        "## Limits",
        "A tag is not a diagnosis. The scores hold for texts like those above: other drug classes, sites and genres "
        "will score lower. The model gives overlapping or multi-range mentions only if its training data has them.",
    ]
    with replacing(folder.path / "README.md") as draft:
        draft.write_text("\n\n".join(sections) + "\n", "utf-8")


def _scores(tagger: Tagger, data: TrainingData) -> list[str]:
    if not data.scored:
        return ["No dev or test corpus was given."]
    results = {
        f"{role}, {'by sentence' if by_sentence else 'whole reviews'}": evaluate(tagger, corpus, by_sentence)
        for role, corpus in data.scored.items()
        for by_sentence in (False, True)
    }
    labels = sorted({label for result in results.values() for label in result["labels"]})
    rows = [
        (
            name,
            result["reviews"],
            result["mentions"],
            "{:.1f} ({} to {})".format(result["f1"], *result["f1_interval"]),
            *(f"{result['labels'][label]['f1']:.1f}" if label in result["labels"] else "" for label in labels),
        )
        for name, result in results.items()
    ]
    return [
        "F1 in percent, where label and ranges must match exactly. The 95% interval resamples reviews.",
        _table(("Set", "Reviews", "Mentions", "Micro F1", *labels), rows),
    ]


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
