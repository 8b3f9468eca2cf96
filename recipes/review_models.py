"""Makes the bundled review models: a large teacher on RuMedNER, then two students that also learn from its labels.

    python -m recipes.review_models DATA WORK [default] [fast]

DATA holds the corpora (docs/training.md lists them). WORK gets the teacher and the checkpoints; run again to resume.
"""

import argparse
import logging
from pathlib import Path

import medsem
from medsem.formats.corpora import write_corpus
from recipes import review_texts as texts
from recipes.model_labels import model_labelled
from recipes.review_corpora import write_corpora

BUNDLED = Path(__file__).parents[1] / "src/medsem/models/bundled/reviews"
TEACHER = {
    "encoder": "FacebookAI/xlm-roberta-base",
    "layers": 0,
    "frozen_layers": 2,
    "epochs": 7,
    "learning_rate": 6e-5,
}
STUDENTS = {
    "default": {
        "layers": 4,
        "feed_forward": 768,
        "recurrent": True,
        "epochs": 12,
        "learning_rate": 2.5e-4,
        "ensemble": 30,
    },
    "fast": {"method": "a", "epochs": 30},
}
TERMS = (
    "Files marked `corpus-labels` have their corpus's own labels. Those marked `model-labels` were labelled by a "
    "language model, and `silver-labels` join these to the labels of a teacher (XLM-R base). "
    "`written` and `templates` texts are model-written. The dev sets marked `model-labels` guided choices, "
    "and are no evidence of accuracy.\n\n"
    "RuMedNER (Sber AI Lab; repository under Apache-2.0) is a split of RuDReC (Tutubalina et al., 2020), whose authors "
    "labelled it and state no terms. The other real texts are the reviews collected by Alimova et al. (2017), the "
    "tweets of RuADReCT that report a reaction (no terms stated; Twitter's terms apply to the text), PsyTAR "
    "(Zolnoori et al., 2019; CC BY 4.0) and the WebMD reviews labelled by Sboev's group (no terms stated). "
    "Check these terms before commercial use, or retrain on your own data. "
    "No review of RuMedNER dev or test, or of the 25 RDRS samples, was trained on. PsyTAR's split is by sentence, so "
    "its dev and test sentences come from reviews whose other sentences were trained on."
)


def train_teacher(data: Path, work: Path) -> Path:
    """It learns the full scheme of the same reviews too, which costs no time."""
    if not (work / "teacher/README.md").exists():
        reviews = texts.rumedner(data, "train")
        write_corpus(reviews, own := work / "teacher.corpus-labels.jsonl")
        write_corpus(model_labelled("rumedner", reviews), full := work / "teacher.model-labels.jsonl")
        dev, checkpoints = data / "rumedner/dev_v1.jsonl", work / "checkpoints"
        medsem.reviews.train(own, full, dev=dev, output=work / "teacher", checkpoints=checkpoints, **TEACHER)
    return work / "teacher"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("models", nargs="*", default=list(STUDENTS))
    data, work, models = vars(parser.parse_args()).values()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("medsem").setLevel(logging.INFO)
    work.mkdir(parents=True, exist_ok=True)
    corpora = write_corpora(data, train_teacher(data, work), work)
    for name in models:
        medsem.reviews.train(
            *corpora,
            dev=[data / "rumedner/dev_v1.jsonl", *(work / f"dev-{own}.model-labels.jsonl" for own in ("ru", "en"))],
            test=[data / "rumedner/test_v1.jsonl", work / "rdrs-15.jsonl", work / "psytar-test.jsonl"],
            exclude=[data / "rdrs/reviews.json"],
            terms=TERMS,
            output=BUNDLED / name,
            checkpoints=work / "checkpoints",
            **STUDENTS[name],
        )


if __name__ == "__main__":
    main()
