"""Makes the bundled review tagger: a large teacher on RuMedNER, then a small student that also learns from its labels.

    python recipes/reviews_default.py DATA WORK

DATA holds the corpora (docs/training.md lists them). WORK gets the teacher and the checkpoints; run again to resume.
"""

import argparse
import csv
import io
import json
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

from invented_reviews import invented_reviews

BUNDLED = Path(__file__).parents[1] / "src/medsem/models/bundled/reviews/default"
TERMS = (
    "RuMedNER (Sber AI Lab; repository under Apache-2.0) is a split of RuDReC (Tutubalina et al., 2020), whose authors "
    "labelled it and state no terms. A teacher model labelled reviews collected by Alimova et al. (2017), "
    "and the tweets of RuADReCT that report a reaction (no terms stated; Twitter's terms apply to the text). "
    "The invented texts are made from model-written templates. "
    "Check these terms before commercial use, or retrain on your own data. "
    "No review of RuMedNER dev or test, or of the 25 RDRS samples, was trained on."
)


def write_unlabelled(data: Path, work: Path) -> list[Path]:
    sentences = defaultdict(list)
    for part in ("train", "test"):
        for line in (data / f"ru_review_sentences/{part}.txt").read_text("utf-8").splitlines():
            _, review, text, start, *_ = line.split("\t")
            sentences[review].append((int(start), text))
    reviews = [" ".join(text for _, text in sorted(parts)) for parts in sentences.values()]
    with zipfile.ZipFile(data / "ruadrect/RuADReCT.zip") as archive:
        tables = [archive.read(f"RuADReCT/task2_ru_{part}.tsv").decode() for part in ("train", "validation")]
    rows = [row for table in tables for row in csv.DictReader(io.StringIO(table, newline=""), delimiter="\t")]
    tweets = [row["tweet"] for row in rows if row["label"] == "1"]
    files = {work / "ru_review_sentences.jsonl": reviews, work / "ruadrect.jsonl": tweets}
    for path, texts in files.items():
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return list(files)


def train(data: Path, work: Path, *options: object) -> None:
    command = [
        *(sys.executable, "-m", "medsem", "reviews", "train", data / "rumedner/train_v1.jsonl"),
        *("--dev", data / "rumedner/dev_v1.jsonl", "--exclude", data / "rdrs/reviews.json"),
        *("--checkpoints", work / "checkpoints", *options),
    ]
    subprocess.run(list(map(str, command)), check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    data, work = vars(parser.parse_args()).values()
    work.mkdir(parents=True, exist_ok=True)
    test, teacher = data / "rumedner/test_v1.jsonl", work / "teacher"
    unlabelled = [option for path in write_unlabelled(data, work) for option in ("--unlabelled", path)]
    if not (teacher / "README.md").exists():
        options = "--encoder FacebookAI/xlm-roberta-base --layers 0 --frozen-layers 4 --epochs 5 --learning-rate 6e-5"
        train(data, work, *options.split(), "--exclude", test, "--output", teacher)
    invented = work / "invented.jsonl"
    invented.write_text("".join(json.dumps(review) + "\n" for review in invented_reviews(1600)))
    train(
        data, work, invented, "--teacher", teacher, *unlabelled, "--test", test, "--terms", TERMS, "--output", BUNDLED
    )


if __name__ == "__main__":
    main()
