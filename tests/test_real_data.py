"""The bundled model on public corpora."""

import json

import openpyxl
import pytest
from seqeval.metrics import f1_score

import medsem
from benchmarks.data import rudrec, save_table
from medsem.formats.corpora import read_corpus
from medsem.learning.overlap import without_copies
from medsem.models.folder import BUNDLED
from medsem.reviews.annotator import SHOWN_AS
from tests.helpers import save_csv


@pytest.mark.parametrize(("by_sentence", "row"), [(False, "whole reviews"), (True, "by sentence")])
def test_rumedner_test_f1_is_that_of_the_card(data, by_sentence, row):
    scores = medsem.reviews.evaluate(data / "reviews/rumedner/test_v1.jsonl", by_sentence=by_sentence)
    card = (BUNDLED / "reviews/default/README.md").read_text("utf-8")
    assert scores["f1"] >= 71
    # Another processor's arithmetic may tip a mention or two.
    assert scores["f1"] == pytest.approx(float(card.split(f"| test, {row} | 75 | 645 | ")[1].split()[0]), abs=0.5)


def test_annotate_reaches_that_score_by_an_independent_scorer(data, tmp_path):
    lines = (data / "reviews/rumedner/test_v1.jsonl").read_text("utf-8").splitlines()
    sentences = [json.loads(line) for line in lines]
    table = save_csv(tmp_path / "a.csv", [(sentence["idx"], " ".join(sentence["tokens"])) for sentence in sentences])
    own_name = {shown: own for own, shown in SHOWN_AS.items()}
    predicted = []
    for result in medsem.annotate(table):
        tags = ["O"] * (result.text.count(" ") + 1)
        for mention in result.mentions:
            first, last = (result.text.count(" ", 0, at) for at in (mention.start, mention.end))
            label = own_name.get(mention.label, mention.label)
            tags[first : last + 1] = [f"B-{label}"] + [f"I-{label}"] * (last - first)
        predicted.append(tags)
    assert f1_score([sentence["ner_tags"] for sentence in sentences], predicted) >= 0.71


def test_the_rdrs_samples_are_kept_out_of_training(data):
    train, rdrs = (read_corpus(data / "reviews" / name) for name in ("rumedner/train_v1.jsonl", "rdrs/reviews.json"))
    left_out = {text.id for text in train} - {text.id for text in without_copies(train, rdrs)}
    assert len(left_out) == 4
    assert left_out == {text.id for text in train} & {f"{text.id}.tsv" for text in rdrs}


def test_rudrec_goes_from_a_workbook_to_both_reports(data, tmp_path):
    source = save_table(tmp_path / "rudrec.xlsx", [(review.id, review.text) for review in rudrec(data / "reviews")])
    account = medsem.index(source, into=tmp_path / "index")
    assert (account.counts["read"], account.counts["indexed"]) == (500, 500)
    assert "interferon alfa-2b" in medsem.report(tmp_path / "index", tmp_path / "a.html").read_text("utf-8")
    book = openpyxl.load_workbook(medsem.report(tmp_path / "index", tmp_path / "a.xlsx"))
    assert {"allergic reaction", "rash", "headache"} <= {row[0] for row in list(book["Reactions"].values)[1:8]}
    assert "J00" in [row[2] for row in list(book["Diseases"].values)[1:3]]
