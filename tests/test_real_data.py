"""The bundled models on public corpora."""

import json

import openpyxl
import pytest
from seqeval.metrics import f1_score

import medsem
from benchmarks.data import rudrec, save_table
from medsem.formats.corpora import read_corpus
from medsem.learning.overlap import without_copies
from medsem.models.folder import BUNDLED, open_model
from medsem.reviews.storage import load_tagger
from recipes.linker_data import ruccod
from tests.helpers import save_csv


def test_rumedner_test_f1_is_that_of_the_card(data, bundled):
    scores = medsem.reviews.evaluate(data / "reviews/rumedner/test_v1.jsonl", model=bundled)
    card = (BUNDLED / "reviews" / bundled / "README.md").read_text("utf-8")
    assert scores["f1"] >= {"default": 75, "fast": 71}[bundled]
    # Another processor's arithmetic may tip a mention or two.
    assert scores["f1"] == pytest.approx(
        float(card.split("| test: test_v1.jsonl | 75 | 645 | ")[1].split()[0]), abs=0.5
    )


def test_an_independent_scorer_agrees_on_rumedner(data, bundled):
    path = data / "reviews/rumedner/test_v1.jsonl"
    sentences = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    texts, predicted = [" ".join(sentence["tokens"]) for sentence in sentences], []
    for text, mentions in zip(texts, load_tagger(open_model(bundled, "reviews")).tag(texts, "rudrec"), strict=True):
        tags = ["O"] * (text.count(" ") + 1)
        for mention in mentions:
            first, last = (text.count(" ", 0, at) for at in (mention.start, mention.end))
            tags[first : last + 1] = [f"B-{mention.label}"] + [f"I-{mention.label}"] * (last - first)
        predicted.append(tags)
    own = medsem.reviews.evaluate(path, model=bundled, by_sentence=True)["f1"]
    assert 100 * f1_score([sentence["ner_tags"] for sentence in sentences], predicted) == pytest.approx(own, abs=0.5)


def test_the_rdrs_samples_are_read_in_full_and_related(data, bundled):
    scores = medsem.reviews.evaluate(data / "reviews/rdrs/reviews.json", model=bundled)
    assert scores["groups"]["Medication"]["f1"] >= 78
    assert scores["groups"]["Disease"]["f1"] >= 60
    assert scores["relations"]["f1"] >= scores["relations"]["f1_linking_all"] + 15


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


@pytest.mark.filterwarnings("ignore::medsem.InputWarning")
def test_ruccod_test_accuracy_is_that_of_the_linkers_card(data, tmp_path):
    sheet = save_csv(tmp_path / "a.csv", [one[:2] for one in ruccod(data, "test")], ("term", "code"))
    card = (BUNDLED / "linker/default/README.md").read_text("utf-8")
    stated = float(card.split("| RuCCoD test, to ICD-10 | 1557 | ")[1].split()[0])
    assert medsem.thesaurus.evaluate(sheet, system="icd10")["accuracy"] == pytest.approx(stated, abs=0.5)


@pytest.mark.filterwarnings("ignore::medsem.InputWarning")
def test_a_real_release_links_its_own_names_and_lay_words(data, tmp_path):
    store = tmp_path / "store"
    medsem.thesaurus.import_release(data / "thesauri/icd10_ru/1.2.643.5.1.13.13.11.1005_2.27.csv", store=store)
    linked = medsem.link("Острый верхнечелюстной синусит", "хронического ринита", "мутит", system="icd10", store=store)
    assert [one.codes[0].code for one in linked] == ["J01.0", "J31.0", "R11"]
    assert linked[2].codes[0].name == "Тошнота и рвота"
