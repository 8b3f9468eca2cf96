"""What the bundled linker learns from and is scored on. `data` holds `reviews/` and `thesauri/`."""

import csv
import gzip
import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from python_calamine import CalamineWorkbook

from medsem.formats.corpora import read_corpus
from medsem.grammar.words import analyze
from medsem.records import DISEASE, DURATION, INDICATION, NOTE, REACTION, SOURCE, text_hash
from medsem.thesaurus.concepts import starter_thesaurus
from medsem.thesaurus.facts import Entry, Term
from medsem.thesaurus.keys import words_of
from medsem.thesaurus.linking.model import NOTHING
from medsem.thesaurus.releases import read_release
from medsem.thesaurus.sheets import Example, read_mappings
from medsem.thesaurus.store.built_in import BUILT_IN
from recipes import review_texts as texts
from recipes.model_labels import LABELS, model_labelled

WORDINGS = Path(__file__).with_name("wordings")
RUSSIAN_ICD10 = "thesauri/icd10_ru/1.2.643.5.1.13.13.11.1005_2.27.csv"
# The Human Phenotype Ontology's hp.obo.
HPO = "thesauri/hp.obo"


def is_held_out(name: str) -> bool:
    """A fifth of drugs' names stay unseen by the vocabulary and the models."""
    return zlib.crc32(name.strip().encode()) % 5 == 0


def sheet(path: Path, name: str | None = None) -> list[list[object]]:
    book = CalamineWorkbook.from_path(path)
    return book.get_sheet_by_name(name or book.sheet_names[0], load_merged_cells=False).to_python()[1:]


def own_terms() -> list[Example]:
    """The vocabulary's findings, and the model-written wordings of them."""
    terms = [(term, concept.code) for concept in starter_thesaurus().of_kind("finding") for term in concept.terms]
    return [Example(*pair, is_real=False) for pair in terms + _wordings(WORDINGS)]


def own_phrases(data: Path) -> list[Example]:
    """Mentions in training reviews that no term matches whole, with the concepts that a language model gave them."""
    codes = dict(line.split("\t") for line in (LABELS / "concepts.tsv").read_text("utf-8").splitlines())
    coded = ((phrase, codes.get(text_hash(phrase))) for phrase in _mentions(data, (REACTION, DISEASE, INDICATION)))
    return [Example(phrase, code.strip("-")) for phrase, code in coded if code and "|" not in code]


def no_findings(data: Path) -> list[Example]:
    """Forms, routes, advisers and verdicts, from which calibration learns what no code looks like."""
    phrases = _mentions(data, ("Drugform", "Route", "MedMaker", SOURCE, NOTE, DURATION))
    return [Example(phrase) for phrase in random.Random(0).sample([own for own in phrases if own.count(" ") < 4], 500)]


def plain_words(data: Path) -> list[Example]:
    """Everyday words that are in no medical phrase, and drugs' names: the encoder learns that they are no findings."""
    reviews = data / "reviews"
    corpora = (
        texts.rumedner(reviews, "train"),
        texts.review_sentences(reviews),
        texts.reaction_tweets(reviews),
        texts.webmd(reviews),
    )
    counts = Counter(
        word
        for corpus in corpora
        for text in corpus
        for word in words_of(text.text)
        if word.isalpha() and len(word) > 3
    )
    terms = [term for concept in starter_thesaurus().of_kind("finding") for term in concept.terms]
    terms += [one.term for one in (*icd10_terms(data), *hpo_terms(data), *ruccod(data, "train"))]
    terms += [one.term for one in (*own_terms(), *own_phrases(data), *rdrs(data)) if one.term.count(" ") < 2]
    medical = {lemma for word in {word for term in terms for word in words_of(term)} for lemma in analyze(word).lemmas}
    words = [word for word, count in counts.items() if count > 1]
    words += random.Random(0).sample(
        [name for pair in ingredient_names(data) if not is_held_out(pair[1]) for name in pair], 1500
    )
    return [Example(word, NOTHING, is_real=False) for word in words if medical.isdisjoint(analyze(word).lemmas)]


def clinical_wordings() -> list[Example]:
    """Model-written, as Russian doctors write diagnoses."""
    return [Example(*pair, is_real=False) for pair in _wordings(WORDINGS.with_name("diagnoses"))]


def _wordings(folder: Path) -> list[tuple[str, str]]:
    lines = (line.split("\t") for file in sorted(folder.glob("*.tsv")) for line in file.read_text("utf-8").splitlines())
    return [(phrase, code) for code, phrases in lines for phrase in phrases.split("|")]


@cache
def _mentions(data: Path, labels: tuple[str, ...]) -> list[str]:
    reviews = data / "reviews"
    corpora = {
        "rumedner": texts.rumedner(reviews, "train"),
        "ru_review_sentences": texts.review_sentences(reviews),
        "ruadrect": texts.reaction_tweets(reviews),
        "webmd": texts.webmd(reviews),
        "psytar": texts.psytar(reviews),
    }
    mentions = (m for name, corpus in corpora.items() for text in model_labelled(name, corpus) for m in text.mentions)
    return sorted({" ".join(m.text.lower().split()) for m in mentions if m.label in labels})


@cache
def icd10_terms(data: Path) -> list[Example]:
    """The English and Russian names of every code below the blocks."""
    facts = [*BUILT_IN["icd10"][1](), *read_release(data / RUSSIAN_ICD10).facts]
    codes = {fact.code: not fact.is_retired for fact in facts if isinstance(fact, Entry) and "category" in fact.level}
    return [
        Example(fact.text, fact.code, is_real=False)
        for fact in facts
        if isinstance(fact, Term) and codes.get(fact.code)
    ]


def hpo_terms(data: Path) -> list[Example]:
    return [
        Example(fact.text, fact.code, is_real=False)
        for fact in read_release(data / HPO).facts
        if isinstance(fact, Term)
    ]


def abbreviations(data: Path) -> list[list[str]]:
    lines = (data / "reviews/ruccod/abbr2term.yaml").read_text("utf-8").splitlines()
    return [pair for line in lines if len(pair := line.split(": ", 1)) == 2]


def grouped(examples: list[Example]) -> list[list[str]]:
    groups = defaultdict(list)
    for one in examples:
        groups[one.code].append(one.term)
    return [terms for code, terms in groups.items() if code]


def rdrs(data: Path) -> list[Example]:
    return read_mappings(data / "reviews/rdrs/meddra_mentions.csv", None, None)


def ruccod(data: Path, part: str) -> list[Example]:
    examples = []
    for file in sorted((data / f"reviews/ruccod/ruccod_{part}").glob("*.ann")):
        lines = [line.split("\t") for line in file.read_text("utf-8").splitlines() if line.count("\t") == 2]
        terms = {name: text for name, _, text in lines if name[0] == "T"}
        examples += [Example(terms[target.split()[1]], code) for name, target, code in lines if name[0] == "N"]
    return examples


def psytar(data: Path, fold: int, part: str) -> list[Example]:
    with (data / f"reviews/psytar/linking_folds/fold_{fold}/{part}.txt").open(encoding="utf-8", newline="") as lines:
        return [Example(term, code, is_real=part != "standard") for code, term in csv.reader(lines, delimiter="\t")]


def rudrec(data: Path, part: str, labels: tuple[str, ...]) -> list[Example]:
    """Mentions that have one UMLS concept, in the reviews of a part of RuMedNER."""
    reviews = {text.id for text in read_corpus(data / f"reviews/rumedner/{part}_v1.jsonl")}
    lines = (data / "reviews/rudrec/rudrec_annotated.json").read_text("utf-8").splitlines()
    return [
        Example(entity["entity_text"], code, sentence["text"])
        for sentence in map(json.loads, lines)
        for entity in (sentence["entities"] if sentence["file_name"] in reviews else ())
        if entity["entity_type"] in labels and len(code := str(entity.get("concept_id"))) == 8 and code[1:].isdigit()
    ]


def sider_names(data: Path) -> dict[str, set[str]]:
    names = defaultdict(set)
    with gzip.open(data / "thesauri/sider/meddra_all_se.tsv.gz", "rt", encoding="utf-8") as lines:
        for *_, code, name in csv.reader(lines, delimiter="\t"):
            names[code].add(name)
    return names


def ingredient_names(data: Path) -> list[tuple[str, str]]:
    """International non-proprietary names, in Russian and English."""
    rows = sheet(data / "thesauri/drugs_ru/INNMedicationNameCS.xlsx")
    return [(str(row[1]).strip().lower(), str(row[3]).strip().lower()) for row in rows]


def common_words(data: Path) -> list[str]:
    """Of texts that no linking benchmark is drawn from."""
    counts = Counter(word for text in _plain_texts(data) for word in words_of(text) if word.isalpha())
    return [word for word, count in counts.items() if count > 1]


def _plain_texts(data: Path) -> Iterator[str]:
    reviews = data / "reviews"
    yield from (one.term for one in (*own_terms(), *icd10_terms(data), *hpo_terms(data)) for _ in range(2))
    yield from (file.read_text("utf-8") for file in sorted((reviews / "nerel_bio").rglob("*.txt")))
    yield from (
        json.loads(line)["symptoms"] for line in (reviews / "rumedtop3/train_v1.jsonl").read_text("utf-8").splitlines()
    )
    yield from (text.text for text in (*texts.webmd(reviews), *texts.reaction_tweets(reviews)))
