"""English ADRs across corpora: train on PsyTAR and score on WebMD, then the reverse.

    python -m benchmarks.english DATA WORK

Each model has the default model's settings, and sees one corpus's texts with model labels, and the model-written
English reviews. It is scored on the other corpus's own labels, by the affirmed ADRs that `annotate` would give.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import medsem
from medsem.formats.corpora import write_corpus
from medsem.records import REACTION, LabelledText
from recipes import review_texts as texts
from recipes.model_labels import model_labelled, model_written
from recipes.review_corpora import is_dev
from recipes.review_models import STUDENTS


def reactions(corpus: Sequence[LabelledText], label: str) -> list[LabelledText]:
    return [
        replace(text, mentions=tuple(replace(m, label=REACTION) for m in text.mentions if m.label == label))
        for text in corpus
    ]


def show(name: str, model: Path | str, gold: Sequence[LabelledText], work: Path) -> None:
    write_corpus(gold, path := work / "gold.jsonl")
    scores = medsem.reviews.evaluate(path, model=model, labels=REACTION)
    print(f"{name:28} overlap {scores['f1_overlap']:5.1f}   exact {scores['f1']:5.1f}   of {scores['mentions']}")


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    psytar, webmd = texts.psytar(data), texts.webmd(data)
    psytar_test = reactions(texts.psytar(data, ("test",)), "ADR")
    webmd_test = reactions([text for text in webmd if not is_dev(text)], "ADE-Neg")
    for name, own, other in (("psytar", psytar, webmd_test), ("webmd", webmd, psytar_test)):
        if not (model := work / name).exists():
            write_corpus([*model_labelled(name, own), *model_written("en")], corpus := work / f"{name}.jsonl")
            medsem.reviews.train(corpus, output=model, checkpoints=work / "checkpoints", **STUDENTS["default"])
        show(f"Trained on {name}", model, other, work)
    for name in STUDENTS:
        show(f"Bundled {name}, PsyTAR test", name, psytar_test, work)
