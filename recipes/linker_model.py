"""Makes the bundled linker, in about ten minutes on one core.

    python -m recipes.linker_model DATA WORK

A base model is distilled from a multilingual transformer, and learns synonyms. It sees no corpus's mappings, so the
benchmarks' folds start from it. The bundled model is the base, trained further on the corpora's training parts.
"""

import logging
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
import transformers
from torch.nn import functional

from medsem.formats.database import transaction, writing
from medsem.grammar.words import analyze
from medsem.models.folder import BUNDLED, open_model
from medsem.records import OWN_SYSTEM
from medsem.thesaurus.api import MIN_SCORE
from medsem.thesaurus.concepts import starter_thesaurus
from medsem.thesaurus.encoder import Encoder, Floats
from medsem.thesaurus.evaluation import judge, scores
from medsem.thesaurus.facts import Entry, Fact, Term
from medsem.thesaurus.keys import words_of
from medsem.thesaurus.linking.model import TASK, Calibration, LinkerModel, load_linker, save_linker
from medsem.thesaurus.linking.target import Target
from medsem.thesaurus.sheets import Example
from medsem.thesaurus.store.importing import save_facts, save_keys
from medsem.thesaurus.store.systems import STORE, systems_in
from medsem.thesaurus.training.network import SPREAD, Network, run_steps, shuffled_batches
from medsem.thesaurus.training.run import Settings, calibrate, fit_linker, outcomes, train_linker
from medsem.thesaurus.training.users import write_card
from recipes import linker_data as sources

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ROWS, WIDTH = 65_536, 192
BASE, FINAL = Settings(epochs=10, learning_rate=0.02), Settings(epochs=6)
# Before any calibration: a near and unrivalled neighbour is right, and so is a phrase that was trained on.
FIRST_CALIBRATION = (-1.0, 0.5, 0.3, 1.0, 2.0)
_MAPPED = ("icd10", "meddra", "snomed", "umls", "hpo")
TERMS = (
    f"The encoder is distilled from {TEACHER} (Apache-2.0), and learns the synonyms of medsem's vocabulary, ICD-10 "
    "(WHO's and the Russian health ministry's names), the Human Phenotype Ontology and RuCCoD's list of "
    "abbreviations. The vocabulary and the wordings are model-written, and the review phrases model-labelled. The "
    "other mappings are their authors' work: RDRS (Sboev et al.), RuCCoD (Nesterov et al., 2025) and RuDReC "
    "(Tutubalina et al., 2020) state no terms; PsyTAR (Zolnoori et al., 2019) is CC BY 4.0. Check these terms "
    "before commercial use, or train on your own mappings. The model holds codes of MedDRA, SNOMED CT and UMLS that "
    "those corpora use, and none of those systems' terms. All of RDRS's and PsyTAR's mappings were trained on, so "
    "this model has no score on them. RDRS's mentions come without their reviews, some of which are also in RuDReC."
)


def distilled(words: Sequence[str]) -> Encoder:
    """Each word's letter sequences sum to the transformer's vector for it."""
    tokenizer, teacher = (
        transformers.AutoTokenizer.from_pretrained(TEACHER),
        transformers.AutoModel.from_pretrained(TEACHER),
    )
    ids, by_length = tokenizer(list(words))["input_ids"], defaultdict(list)
    for number, own in enumerate(ids):
        by_length[len(own)].append(number)
    vectors = torch.zeros(len(words), teacher.config.hidden_size)
    with torch.no_grad():
        for batch in (batch for own in by_length.values() for batch in torch.tensor(own).split(256)):
            vectors[batch] = teacher(torch.tensor([ids[at] for at in batch])).last_hidden_state.mean(1)
    axes, strengths, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    wanted = functional.normalize(axes[:, :WIDTH] * strengths[:WIDTH].sqrt(), dim=1) * WIDTH**0.5 / 2
    network = Network(SPREAD * torch.randn(ROWS, WIDTH))
    fit_words(network, words, lambda sums, batch: functional.mse_loss(sums, wanted[batch]), rate=0.05)
    return Encoder(network.exported(), "")


def name_weights(data: Path, common: Sequence[str]) -> Floats:
    """A logistic regression on letter sequences: is this word a drug's name?"""
    ingredients = {name for pair in sources.ingredient_names(data) for name in pair if name.isalpha()}
    held_out = {name for pair in sources.ingredient_names(data) if sources.is_held_out(pair[1]) for name in pair}
    listed = {
        own[0] for drug in starter_thesaurus().of_kind("drug") for term in drug.terms if len(own := words_of(term)) == 1
    }
    names = (ingredients - held_out) | {
        name for name in listed - starter_thesaurus().look_alikes if not analyze(name).known
    }
    others = [
        word for word in common if word not in held_out and (ingredients | listed).isdisjoint(analyze(word).lemmas)
    ]
    chance = random.Random(0)
    inflected = [name + chance.choice(("а", "ом", "е", "у")) for name in sorted(names) if name[-1] in "бвдзклмнпрстфц"]
    words = [*sorted(names), *inflected, *others]
    is_name = (torch.arange(len(words)) < len(names) + len(inflected)).float()
    network = Network(torch.zeros(ROWS, 1))
    fit_words(
        network,
        words,
        lambda sums, batch: functional.binary_cross_entropy_with_logits(sums[:, 0] - 0.5, is_name[batch]),
        rate=0.05,
    )
    return np.append(network.table.detach()[:, 0].numpy(), np.float32(-0.5))


def fit_words(network: Network, words: Sequence[str], loss, rate: float) -> None:
    def step(batch: list[int]) -> torch.Tensor:
        return loss(network.sums([(words[at],) for at in batch]), batch)

    def batches(chance: random.Random) -> list[partial[torch.Tensor]]:
        return [partial(step, batch) for batch in shuffled_batches(range(len(words)), 2048, chance)]

    run_steps(network, {rate: [network.table]}, batches, epochs=15, seed=0)


def synonyms(data: Path) -> list[list[str]]:
    thesauri = (sources.own_terms(), sources.icd10_terms(data) + sources.clinical_wordings(), sources.hpo_terms(data))
    return [group for own in thesauri for group in sources.grouped(own)] + sources.abbreviations(data)


def calibration_for_imports(model: LinkerModel, data: Path) -> Calibration:
    """On real phrases new to the model, against thesauri that hold only names and lack a third of the codes."""
    findings = starter_thesaurus().of_kind("finding")
    names = [Example(name, concept.code) for concept in findings for name in (concept.name, concept.name_ru)]
    results, chance = [], random.Random(0)
    for terms, phrases in (
        (names, sources.own_phrases(data)),
        (sources.icd10_terms(data), sources.ruccod(data, "train")),
    ):
        kept = {code for code in sorted({one.code for one in terms}) if chance.random() > 1 / 3}
        facts: list[Fact] = [*map(Entry, kept), *(Term(one.code, one.term) for one in terms if one.code in kept)]
        with (
            tempfile.TemporaryDirectory() as folder,
            writing(Path(folder, "store"), STORE) as store,
            transaction(store),
        ):
            save_facts(store, "trial", "", facts)
            save_keys(release := systems_in(store)["trial"])
            results += outcomes(
                Target("trial", model, release), chance.sample(phrases, 3000) + sources.no_findings(data)
            )
    return calibrate(results, FIRST_CALIBRATION)


def base_model(data: Path, work: Path) -> Path:
    if not (path := work / "linker-base").exists():
        torch.manual_seed(0)
        words = sources.common_words(data)
        start = LinkerModel(distilled(words), name_weights(data, words), FIRST_CALIBRATION, {}, is_users=False)
        model = fit_linker(start, {}, BASE, synonyms(data))
        # The concepts' vectors alone: an encoder that is drawn to them suits other systems less.
        model = fit_linker(model, {OWN_SYSTEM: sources.own_terms()}, Settings(epochs=4, learning_rate=0))
        save_linker(replace(model, calibration=calibration_for_imports(model, data)), path, BASE._asdict())
    return path


def mapped(examples: Sequence[Example], system: str) -> list[Example]:
    """Under their concepts' codes in another system. Only RDRS's MedDRA codes go far beyond the vocabulary's."""
    references = {concept.code: concept.reference(system) for concept in starter_thesaurus().of_kind("finding")}
    codes = {
        code: own.target for code, own in references.items() if own and (own.closeness == "exact" or system == "icd10")
    }
    found = [one._replace(code=codes.get(one.code, "")) for one in examples]
    return [one for one in found if one.code or (one.is_real and system != "meddra")]


def main(data: Path, work: Path) -> None:
    psytar = list(dict.fromkeys(one for part in ("train", "test", "standard") for one in sources.psytar(data, 1, part)))
    own = sources.own_terms() + sources.own_phrases(data)
    parts = [
        ("medsem's vocabulary and wordings", OWN_SYSTEM, sources.own_terms()),
        ("Phrases of training reviews, model-labelled", OWN_SYSTEM, sources.own_phrases(data)),
        ("ICD-10's names", "icd10", sources.icd10_terms(data)),
        ("Wordings of diagnoses, model-written", "icd10", sources.clinical_wordings()),
        ("RuCCoD train", "icd10", sources.ruccod(data, "train")),
        ("RDRS", "meddra", sources.rdrs(data)),
        ("PsyTAR", "snomed", psytar),
        ("RuDReC, RuMedNER's training reviews", "umls", sources.rudrec(data, "train", ("ADR", "DI", "Finding"))),
        *(("The first two, by their concepts' codes", system, mapped(own, system)) for system in _MAPPED),
    ]
    plain = sources.plain_words(data)
    examples = {
        system: sources.no_findings(data) + plain[:: 1 if system == OWN_SYSTEM else 4]
        for system in (OWN_SYSTEM, *_MAPPED)
    }
    for _, system, own in parts:
        examples[system] += own
    start = load_linker(open_model(base_model(data, work), TASK))
    model = train_linker(start, examples, FINAL, lambda system, own: Target(system, own, None), synonyms(data))
    saved = load_linker(folder := save_linker(model, BUNDLED / TASK / "default", FINAL._asdict()))
    tests = {
        "RuCCoD test, to ICD-10": ("icd10", sources.ruccod(data, "test")),
        "RuDReC's ADRs in RuMedNER test, to the very same UMLS code": ("umls", sources.rudrec(data, "test", ("ADR",))),
    }
    results = {
        name: scores(judge(Target(system, saved, None), own), MIN_SCORE) for name, (system, own) in tests.items()
    }
    write_card(folder, [(name, system, len(own)) for name, system, own in parts], TERMS, results)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("medsem").setLevel(logging.INFO)
    main(*map(Path, sys.argv[1:]))
