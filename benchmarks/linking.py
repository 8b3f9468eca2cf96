"""The linker's accuracy on each corpus, beside five nearest neighbours by character n-grams.

    python -m benchmarks.linking DATA WORK

DATA and WORK are those of `recipes.linker_model`. Folds start from its base model, which has seen no corpus's mappings.
"""

import csv
import re
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer

import medsem
from medsem.learning.metrics import percent
from medsem.reviews.coding import MIN_SCORE
from medsem.thesaurus.concepts import starter_thesaurus
from medsem.thesaurus.keys import words_of
from medsem.thesaurus.sheets import Example
from medsem.thesaurus.store.systems import latin_code
from recipes import linker_data as sources
from recipes.linker_model import base_model


def saved(path: Path, rows: Iterable[Sequence[str]], header: Sequence[str] = ("term", "code")) -> Path:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *(row[: len(header)] for row in rows)])
    return path


def neighbours_accuracy(train: Sequence[Example], test: Sequence[Example]) -> float:
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4))
    known, right = vectoriser.fit_transform([one.term for one in train]), 0
    for one, row in zip(test, (vectoriser.transform([one.term for one in test]) @ known.T).toarray(), strict=True):
        votes: Counter[str] = Counter()
        for at in (-row).argsort(kind="stable")[:5]:
            votes[train[at].code] += row[at]
        right += votes.most_common(1)[0][0] == one.code
    return 100 * right / len(test)


def show(name: str, results: Sequence[dict[str, Any]], baselines: Sequence[float] = ()) -> None:
    means = (
        f"{key} {statistics.mean(one[key] for one in results):.1f}"
        for key in ("accuracy", "coded", "precision", "calibration_error")
    )
    baseline = f"; neighbours {statistics.mean(baselines):.1f}" if baselines else ""
    print(f"{name}: {', '.join(means)}{baseline}", flush=True)


def in_folds(data: Path, work: Path) -> None:
    base, rdrs = base_model(data, work), sources.rdrs(data)
    parts = [([one for one in rdrs if one.fold != n], [one for one in rdrs if one.fold == n]) for n in "12345"]
    scores = medsem.thesaurus.evaluate(data / "reviews/rdrs/meddra_mentions.csv", system="meddra", folds=5, model=base)
    show(f"RDRS, folds {scores['folds']}", [scores], [neighbours_accuracy(*part) for part in parts])
    results, baselines = [], []
    for fold in range(1, 6):
        names, train, test = (sources.psytar(data, fold, part) for part in ("standard", "train", "test"))
        options = {"system": "psytar", "store": work / "psytar.sqlite"}
        medsem.thesaurus.import_release(saved(work / "names.csv", names), **options)
        model = medsem.thesaurus.train(saved(work / "train.csv", train), model=base, output=work / "fold", **options)
        results.append(medsem.thesaurus.evaluate(saved(work / "test.csv", test), model=model, **options))
        baselines.append(neighbours_accuracy(names + train, test))
    show("PsyTAR", results, baselines)


def diagnoses(data: Path, work: Path) -> None:
    train, test = (sources.ruccod(data, part) for part in ("train", "test"))
    scores = medsem.thesaurus.evaluate(saved(work / "test.csv", test), system="icd10")
    show("RuCCoD test", [scores], [neighbours_accuracy(train, test)])


def drugs(data: Path) -> None:
    """Each row of the annotators' table that has a code down to level 3. Any of a row's codes is right."""
    table = sources.sheet(data / "reviews/rdrs/drug_names.xls")
    rows = [
        (str(mention), str(brand), re.findall(r"[A-Z]\d\d[A-Z]", latin_code(str(atc))))
        for mention, brand, atc, *_ in table
    ]
    rows = [row for row in rows if row[2]]
    linked = medsem.link(*(mention for mention, _, _ in rows), system="atc")
    for name, wanted in (("all", (False, True)), ("left out of tuning", (True,))):
        own = [
            (one, gold)
            for one, (_, brand, gold) in zip(linked, rows, strict=True)
            if sources.is_held_out(brand) in wanted
        ]
        right = [one.codes[0].code[:4] in gold for one, gold in own if one.codes]
        print(
            f"ATC level 3, {name}: {len(own)} mentions, accuracy {percent(sum(right), len(own))}, "
            f"precision {percent(sum(right), len(right))}"
        )


def other_drugs(data: Path, work: Path) -> None:
    """A list of ingredients is asked for those that it lacks, and that training has not seen."""
    names = sources.ingredient_names(data)
    listed = [
        (name, english) for russian, english in names if not sources.is_held_out(english) for name in (russian, english)
    ]
    known = {tuple(words_of(name)) for name, _ in listed}
    asked = [
        name for pair in names if sources.is_held_out(pair[1]) for name in pair if tuple(words_of(name)) not in known
    ]
    medsem.thesaurus.import_release(saved(work / "inn.csv", listed), store=work / "inn.sqlite")
    wrong = [one for one in medsem.link(*asked, system="inn", store=work / "inn.sqlite") if one.codes]
    print(
        f"Ingredients coded as another: {len(wrong)} of {len(asked)}",
        *(f"{one.term} -> {one.codes[0].name}" for one in wrong),
        sep="\n  ",
    )


def reactions(data: Path, part: str) -> None:
    """The gold UMLS code is compared by concept: the one that has that code, or that SIDER's name for it links to."""
    findings, names = starter_thesaurus().of_kind("finding"), sources.sider_names(data)
    options = {"system": "medsem", "min_score": MIN_SCORE}
    examples, coded, right = sources.rudrec(data, part, ("ADR",)), 0, []
    for one in examples:
        found = {code.code for code in medsem.link(one.term, context=one.context, **options)[0].codes}
        meant = {own.code for own in findings if own.reference("umls") == (own.code, "umls", one.code, "exact")}
        meant |= {code.code for name in names.get(one.code, ()) for code in medsem.link(name, **options)[0].codes}
        coded += bool(found)
        if found and meant:
            above = {
                own.code for code in found for own in starter_thesaurus().ancestors(starter_thesaurus().concepts[code])
            }
            right.append((bool(found & meant), bool((found | above) & meant)))
    same, or_narrower = map(sum, zip(*right, strict=True))
    print(
        f"RuDReC's ADRs, {part}: {coded} of {len(examples)} coded; "
        f"of {len(right)} with a known gold concept, {same} right, {or_narrower} right or narrower"
    )


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    drugs(data)
    other_drugs(data, work)
    for part in ("dev", "test"):
        reactions(data, part)
    diagnoses(data, work)
    in_folds(data, work)
