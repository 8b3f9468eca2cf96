"""The public reviews that the bundled models learn from, as plain texts with their corpus's own labels."""

import csv
import io
import json
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineWorkbook

from medsem.formats.corpora import read_corpus
from medsem.formats.labelled import joined
from medsem.learning.overlap import without_copies
from medsem.records import LabelledText, mention_at


def russian_held_out(data: Path) -> list[LabelledText]:
    names = ("rumedner/dev_v1.jsonl", "rumedner/test_v1.jsonl", "rdrs/reviews.json")
    return [text for name in names for text in read_corpus(data / name)]


def rumedner(data: Path, part: str) -> list[LabelledText]:
    """RuDReC's copy of the part's reviews, which keeps the authors' spacing."""
    wanted = {text.id for text in read_corpus(data / f"rumedner/{part}_v1.jsonl")}
    texts = [text for text in read_corpus(data / "rudrec/rudrec_annotated.json") if text.id in wanted]
    return without_copies(texts, russian_held_out(data) if part == "train" else read_corpus(data / "rdrs/reviews.json"))


def review_sentences(data: Path) -> list[LabelledText]:
    sentences = defaultdict(list)
    for part in ("train", "test"):
        for line in (data / f"ru_review_sentences/{part}.txt").read_text("utf-8").splitlines():
            _, review, text, start, *_ = line.split("\t")
            sentences[review].append((int(start), text))
    texts = [LabelledText(name, " ".join(text for _, text in sorted(parts))) for name, parts in sentences.items()]
    return without_copies(texts, [*russian_held_out(data), *rumedner(data, "train")])


def reaction_tweets(data: Path) -> list[LabelledText]:
    with zipfile.ZipFile(data / "ruadrect/RuADReCT.zip") as archive:
        tables = [archive.read(f"RuADReCT/task2_ru_{part}.tsv").decode() for part in ("train", "validation")]
    rows = [row for table in tables for row in csv.DictReader(io.StringIO(table, newline=""), delimiter="\t")]
    return [LabelledText(str(number), row["tweet"]) for number, row in enumerate(rows) if row["label"] == "1"]


def webmd(data: Path) -> list[LabelledText]:
    items = [json.loads(line) for line in (data / "webmd/webmd_corpus.json").read_text("utf-8").splitlines()]
    return [
        LabelledText(
            str(item["id"]),
            item["text"],
            tuple(
                mention_at(item["text"], entity["type"], ((entity["start"], entity["end"]),))
                for entity in sorted(item["entities"].values(), key=lambda entity: entity["start"])
                if "type" in entity
            ),
        )
        for item in items
    ]


def psytar(data: Path, parts: tuple[str, ...] = ("train",)) -> list[LabelledText]:
    """Reviews as typed, cut down to their sentences in the given parts of the CoNLL split, which is by sentence."""
    tagged = {
        part: {"".join(one.text.split()): one for one in read_corpus(data / f"psytar/conll/{part}.txt")}
        for part in ("train", "dev", "test")
    }
    wanted = {key: one for part in parts for key, one in tagged[part].items()}
    unwanted = {key for part in tagged if part not in parts for key in tagged[part]}
    sheet = CalamineWorkbook.from_path(data / "psytar/PsyTAR_dataset.xlsx").get_sheet_by_name("Sentence_Labeling")
    reviews = defaultdict(list)
    for _, _, review, _, sentence, *_ in sheet.to_python()[1:]:
        if (key := "".join(str(sentence).split())) in wanted and key not in unwanted:
            reviews[review].append(_respaced(replace(wanted[key], id=review), sentence.strip()))
    return [joined(sentences) for sentences in reviews.values()]


def _respaced(tagged: LabelledText, typed: str) -> LabelledText:
    """Moves the mentions to a text that differs only in its spaces."""
    old, new = ([at for at, letter in enumerate(text) if not letter.isspace()] for text in (tagged.text, typed))
    moved = dict(zip(old, new, strict=True))
    mentions = (mention_at(typed, m.label, ((moved[m.start], moved[m.end - 1] + 1),)) for m in tagged.mentions)
    return LabelledText(tagged.id, typed, tuple(mentions))
