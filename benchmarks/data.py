"""Real reviews for the benchmarks and for the tests on real data."""

import csv
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import xlsxwriter

from medsem.formats.corpora import read_corpus
from medsem.records import LabelledText


def rudrec(data: Path) -> list[LabelledText]:
    return read_corpus(data / "rudrec/rudrec_annotated.json")


def varied_copies(reviews: list[LabelledText], count: int) -> Iterator[tuple[str, str]]:
    """Distinct texts of real length. Each has a word of its own, as real collections keep bringing new words."""
    chance = random.Random(0)
    for number in range(count):
        review = reviews[number % len(reviews)]
        sentences = [review.text[start:end] for start, end in review.sentences] or [review.text]
        chance.shuffle(sentences)
        yield str(number), " ".join([*sentences, "".join(chance.choices("абвгдеиклмнопрстуя", k=9))])


def save_table(path: Path, rows: Iterable[tuple[str, str]]) -> Path:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([("id", "отзыв"), *rows])
    else:
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate([("id", "отзыв"), *rows]):
                sheet.write_row(number, 0, row)
    return path
