"""The encoder as a network, with a vector for each code, and its two ways of learning."""

import random
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch.nn import functional

from medsem.learning.training import fit
from medsem.thesaurus.encoder import Vectors, pieces
from medsem.thesaurus.linking.evidence import SHARPNESS

Item = TypeVar("Item")
Words = tuple[str, ...]
Labelled = tuple[Words, int]

SPREAD = 0.35
_CLIPPED_AT = 5
_DROPOUT = 0.25
_BATCH, _PAIRS = 384, 1024
_CODE_RATE = 5e-3
_MOST_OF_A_GROUP = 100


class Lessons(NamedTuple):
    """Phrases with the numbers of their codes. The `terms` of a thesaurus may be too many for every epoch."""

    real: Sequence[Labelled]
    terms: Sequence[Labelled]


class Network(torch.nn.Module):
    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        self.table = torch.nn.Parameter(table)
        self.codes = torch.nn.ParameterList()
        self._rows = cache(lambda word: np.array(pieces(word, len(table))))

    def sums(self, phrases: Sequence[Words]) -> torch.Tensor:
        rows = [[self._rows(word) for word in words or ("",)] for words in phrases]
        sizes = torch.tensor([len(word) for own in rows for word in own])
        weights = functional.dropout(sizes.rsqrt().repeat_interleave(sizes), _DROPOUT, self.training)
        starts = torch.tensor([0, *(sum(map(len, own)) for own in rows[:-1])]).cumsum(0)
        flat = torch.from_numpy(np.concatenate([word for own in rows for word in own]))
        return functional.embedding_bag(flat, self.table, starts, mode="sum", per_sample_weights=weights)

    def forward(self, phrases: Sequence[Words]) -> torch.Tensor:
        return functional.normalize(self.sums(phrases), dim=1)

    def exported(self) -> Vectors:
        scaled = self.table.detach() * (127 / _CLIPPED_AT / self.table.detach().std())
        return scaled.round().clamp(-127, 127).to(torch.int8).numpy()


def imported_network(table: Vectors) -> Network:
    weights = torch.from_numpy(table.astype(np.float32))
    return Network(weights * (SPREAD / weights.std()))


def learn(
    network: Network,
    systems: Sequence[Lessons],
    synonyms: Sequence[Sequence[Words]],
    *,
    epochs: int,
    rate: float,
    seed: int,
) -> None:
    """Draws each system's phrases to their codes' vectors, and each group of `synonyms` together."""
    network.codes = torch.nn.ParameterList([_mean_vectors(network, [*own.real, *own.terms]) for own in systems])

    def batches(chance: random.Random) -> list[Callable[[], torch.Tensor]]:
        steps = [
            partial(_pairs_loss, network, batch) for batch in shuffled_batches(_pairs(synonyms, chance), _PAIRS, chance)
        ]
        for vectors, own in zip(network.codes, systems, strict=True):
            steps += [
                partial(_codes_loss, network, vectors, batch)
                for batch in shuffled_batches(_drawn(own, chance), _BATCH, chance)
            ]
        return list(chance.sample(steps, len(steps)))

    run_steps(network, {rate: [network.table], _CODE_RATE: list(network.codes)}, batches, epochs, seed)


def run_steps(
    network: Network,
    rates: Mapping[float, Sequence[torch.Tensor]],
    batches: Callable[[random.Random], Sequence[Callable[[], torch.Tensor]]],
    epochs: int,
    seed: int,
) -> None:
    """A run takes a minute, so its checkpoint is not kept."""
    groups = [{"params": list(own), "lr": rate, "weight_decay": 0} for rate, own in rates.items() if own]
    with tempfile.TemporaryDirectory() as folder:
        fit(
            network,
            groups=groups,
            batches=batches,
            loss=lambda step: step(),
            dev_score=None,
            epochs=epochs,
            seed=seed,
            checkpoint=Path(folder, "linker.pt"),
        )


def shuffled_batches(items: Sequence[Item], size: int, chance: random.Random) -> list[list[Item]]:
    """Of one size, since a small last batch would take as long a step as the others."""
    order, count = chance.sample(items, len(items)), -(-len(items) // size)
    return [order[start::count] for start in range(count)]


@torch.no_grad()
def _mean_vectors(network: Network, labelled: Sequence[Labelled]) -> torch.Tensor:
    phrases, numbers = zip(*labelled, strict=True)
    sums = torch.zeros(max(numbers) + 1, network.table.shape[1]).index_add_(
        0, torch.tensor(numbers), network.eval()(phrases)
    )
    return functional.normalize(sums, dim=1)


def _drawn(lessons: Lessons, chance: random.Random) -> list[Labelled]:
    """A phrase comes as often as the root of its count."""
    real = [one for one, count in Counter(lessons.real).items() for _ in range(round(count**0.5))]
    return real + chance.sample(lessons.terms, min(len(lessons.terms), max(len(real), 10_000)))


def _pairs(groups: Sequence[Sequence[Words]], chance: random.Random) -> list[tuple[Words, Words, int]]:
    return [
        (*chance.sample(group, 2), number)  # type: ignore[misc]
        for number, group in enumerate(groups)
        for _ in range(min(len(group) - 1, _MOST_OF_A_GROUP))
    ]


def _codes_loss(network: Network, vectors: torch.Tensor, batch: Sequence[Labelled]) -> torch.Tensor:
    phrases, numbers = zip(*batch, strict=True)
    odds = SHARPNESS * network(phrases) @ functional.normalize(vectors, dim=1).T
    return functional.cross_entropy(odds, torch.tensor(numbers))


def _pairs_loss(network: Network, batch: Sequence[tuple[Words, Words, int]]) -> torch.Tensor:
    ones, others, numbers = zip(*batch, strict=True)
    one, other = network([*ones, *others]).chunk(2)
    groups, own = torch.tensor(numbers), torch.arange(len(batch))
    odds = (SHARPNESS * one @ other.T).masked_fill((groups[:, None] == groups) & (own[:, None] != own), -1e4)
    return functional.cross_entropy(odds, own) + functional.cross_entropy(odds.T, own)
