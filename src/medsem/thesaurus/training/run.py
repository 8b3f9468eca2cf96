"""One training run: from a model and mappings to a model that knows them, with calibrated scores."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from medsem.thesaurus.encoder import Encoder, quantised
from medsem.thesaurus.keys import phrase_key, words_of
from medsem.thesaurus.linking.evidence import Evidence
from medsem.thesaurus.linking.model import Calibration, Learnt, LinkerModel
from medsem.thesaurus.linking.phrases import read_phrase
from medsem.thesaurus.linking.target import Target
from medsem.thesaurus.sheets import Example
from medsem.thesaurus.training.network import Lessons, imported_network, learn

_HELD_OUT = 0.15
# With few examples, the calibration stays near the one that it starts from.
_PULL = 2.0

Examples = Mapping[str, Sequence[Example]]
Outcome = tuple[Evidence, bool]


class Settings(NamedTuple):
    epochs: int = 6
    learning_rate: float = 0.01
    seed: int = 0


def train_linker(
    start: LinkerModel,
    examples: Examples,
    settings: Settings,
    target: Callable[[str, LinkerModel], Target],
    synonyms: Sequence[Sequence[str]] = (),
) -> LinkerModel:
    """Trains twice: the first model's results on examples held back from it calibrate the second."""
    chance, fitted = random.Random(settings.seed), partial(fit_linker, start, settings=settings, synonyms=synonyms)
    is_held = {system: [one.is_real and chance.random() < _HELD_OUT for one in own] for system, own in examples.items()}

    # Something must be left to learn from.
    for system, own in examples.items():
        is_held[system][next(at for at, one in enumerate(own) if one.code)] = False

    def part(system: str, wanted: bool) -> list[Example]:
        return [one for one, held in zip(examples[system], is_held[system], strict=True) if held == wanted]

    trial, model = fitted({system: part(system, False) for system in examples}), fitted(examples)
    learnt = {
        system: replace(
            own, calibration=calibrate(outcomes(target(system, trial), part(system, True)), start.calibration)
        )
        for system, own in model.learnt.items()
    }
    return replace(model, learnt=learnt)


def fit_linker(
    start: LinkerModel, examples: Examples, settings: Settings, synonyms: Sequence[Sequence[str]] = ()
) -> LinkerModel:
    coded = {system: kept for system, own in examples.items() if (kept := [one for one in own if one.code])}
    numbers = {
        system: {code: at for at, code in enumerate(sorted({one.code for one in own}))} for system, own in coded.items()
    }
    lessons = [_lessons(own, numbers[system]) for system, own in coded.items()]
    groups = [list(dict.fromkeys(tuple(words_of(term)) for term in group)) for group in synonyms]
    network = imported_network(start.encoder.table)
    learn(network, lessons, groups, epochs=settings.epochs, rate=settings.learning_rate, seed=settings.seed)
    table = network.exported()
    learnt = {
        system: Learnt(
            list(numbers[system]),
            quantised(vectors.detach().numpy()),
            _phrases(examples[system], numbers[system], start.is_users),
            start.calibration,
        )
        for system, vectors in zip(coded, network.codes, strict=True)
    }
    return replace(start, encoder=Encoder(table, sha256(table.tobytes()).hexdigest()[:12]), learnt=learnt)


def outcomes(target: Target, examples: Sequence[Example]) -> list[Outcome]:
    found = target.weigh([read_phrase(one.term, one.context) for one in examples])
    pairs = zip(found, examples, strict=True)
    return [(own, target.is_same(own.code, one.code)) for own, one in pairs if isinstance(own, Evidence)]


def calibrate(results: Sequence[Outcome], start: Calibration) -> Calibration:
    if not results:
        return start
    clues = torch.tensor([evidence.clues for evidence, _ in results])
    rights, prior = torch.tensor([float(is_right) for _, is_right in results]), torch.tensor(start)
    weights = prior.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = functional.binary_cross_entropy_with_logits(clues @ weights, rights, reduction="sum")
        torch.autograd.backward(value := value + _PULL * (weights - prior).square().sum())
        return value

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return [round(weight, 4) for weight in weights.tolist()]


def _lessons(examples: Sequence[Example], numbers: Mapping[str, int]) -> Lessons:
    def labelled(is_real: bool) -> list[tuple[tuple[str, ...], int]]:
        return [(tuple(words_of(one.term)), numbers[one.code]) for one in examples if one.is_real == is_real]

    return Lessons(labelled(True), list(dict.fromkeys(labelled(False))))


def _phrases(examples: Sequence[Example], numbers: Mapping[str, int], is_users: bool) -> NDArray[np.int64]:
    """A user's own word on a phrase is not diluted by a thesaurus's, and may be that it has no code."""
    kept = [one for one in examples if (one.is_real if is_users else one.code)]
    terms = {(phrase_key(one.term), numbers[one.code]) for one in kept if not one.is_real}
    counts = Counter([*terms, *((phrase_key(one.term), numbers.get(one.code, -1)) for one in kept if one.is_real)])
    return np.array(sorted((*phrase, count) for phrase, count in counts.items()), np.int64).reshape(-1, 3).T.copy()
