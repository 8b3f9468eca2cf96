"""The model card, written from measurements of the exported files."""

import platform
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from medsem.models.cards import markdown_table, megabytes, save_card, stated_terms
from medsem.models.folder import ModelFolder
from medsem.reviews.evaluation import labels_of
from medsem.reviews.storage import load_tagger
from medsem.reviews.training.data import TrainingData
from medsem.reviews.trial import try_model

BEFORE_EXPORT = "dev_f1_before_export"
_TIMED_TEXTS = 100


def write_card(folder: ModelFolder, data: TrainingData, terms: str) -> None:
    tagger, training = load_tagger(folder), folder.settings["training"]
    texts = [text.text for corpus in data.schemes.values() for text in corpus][:_TIMED_TEXTS]
    started = time.process_time()
    tagger.tag(texts)
    speed = sum(map(len, texts)) / max(time.process_time() - started, 1e-3)
    sections = [
        f"# Review tagger {folder.version}",
        "Written by `medsem reviews train`.",
        markdown_table(
            ("Property", "Value"),
            [
                *(
                    (f"Labels of {scheme} ({', '.join(head.languages)})", ", ".join(sorted(head.labels)))
                    for scheme, head in tagger.heads.items()
                ),
                (
                    "Settings",
                    "; ".join(_setting(name, value) for name, value in training.items() if _is_set(name, value)),
                ),
                ("Files", f"{megabytes(folder):.1f} MB; int8 ONNX"),
                ("Speed", f"{speed:,.0f} characters a second on one {platform.machine()} core, tagging only"),
            ],
        ),
        "## Training data",
        markdown_table(("File", "Scheme", "Texts", "Left out as held-out or repeated", "Mentions"), data.parts),
        stated_terms(terms),
        "## Scores of the exported files",
        *_scores(folder, data),
        "## Limits",
        "A tag is not a diagnosis. The scores hold for texts like those above: other drug classes, sites and genres "
        "will score lower. The model gives overlapping or multi-range mentions only if its training data has them.",
    ]
    save_card(folder, sections)


def _is_set(name: str, value: object) -> bool:
    return bool(value) or name in ("seed", "layers")


def _setting(name: str, value: object) -> str:
    shown = ",".join(value) if isinstance(value, list) else value
    return name.replace("_", "-") + ("" if value is True else f" {shown}")


def _scores(folder: ModelFolder, data: TrainingData) -> list[str]:
    if not data.dev and not data.test:
        return ["No dev or test corpus was given."]
    rows = [
        _row(f"{role}: {Path(name).name}", try_model(folder, corpus).only(labels_of(corpus)).to_json())
        for role, corpora in (("dev", data.dev), ("test", data.test))
        for name, corpus in corpora.items()
    ]
    before = ", ".join(f"{f1:.1f}" for f1 in folder.settings[BEFORE_EXPORT])
    return [
        "F1 in percent on whole reviews, over the labels that each set has. Label and ranges must match exactly. "
        "The 95% interval resamples reviews.",
        markdown_table(("Set", "Reviews", "Mentions", "Micro F1", "By label"), rows),
        *([f"Before export to int8, the dev sets scored {before}."] if before else []),
    ]


def _row(name: str, result: Mapping[str, Any]) -> Sequence[object]:
    by_label = ", ".join(f"{label} {own['f1']:.1f}" for label, own in result["labels"].items())
    micro = "{:.1f} ({} to {})".format(result["f1"], *result["f1_interval"])
    return name, result["reviews"], result["mentions"], micro, by_label
