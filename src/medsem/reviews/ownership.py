"""Which of a review's drugs each finding, dose, effect and source of advice belongs to.

A small network scores each pair of a mention and a drug, from where the two stand and how the drug is spoken of.
Its weights are in the model folder, so a change to the clues needs a new model format.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from medsem.grammar.text import Text
from medsem.records import DISEASE, DOSAGE, DURATION, EFFECTS, FREQUENCY, INDICATION, REACTION, SOURCE, Mention
from medsem.reviews.decoding import Scores
from medsem.reviews.names import NEIGHBOURS, Name, Names, count_before, nearest_owner

OWNED = (REACTION, DISEASE, INDICATION, SOURCE, DOSAGE, FREQUENCY, DURATION, *EFFECTS)
# Every clue is a number below this.
CLUE_VALUES = len(OWNED)
_NO_NAME = 5
# A false blame does more harm than a missed one, so a second drug needs half the odds of the likeliest.
_SHARED_BLAME = math.log(2)

Owners = Mapping[int, Sequence[Name]]


class Scorer(NamedTuple):
    """`clues` has a row of hidden units for each clue and value. `output` weighs the units, and ends with the bias."""

    clues: Scores
    output: Scores

    def __call__(self, pairs: Sequence["Pair"]) -> list[float]:
        """Log odds."""
        hidden = self.clues[np.arange(len(self.clues)), [pair.clues for pair in pairs]].sum(axis=1)
        odds: list[float] = (np.maximum(hidden, 0) @ self.output[:-1] + self.output[-1]).tolist()
        return odds


class Pair(NamedTuple):
    """A mention's number, and the nearest name of one drug."""

    number: int
    name: Name
    clues: tuple[int, ...]


def find_owners(text: Text, mentions: Sequence[Mention], names: Names, scorer: Scorer | None) -> Owners:
    """For each mention that can belong to a drug, the nearest name of each drug that it does belong to."""
    owners: dict[int, list[Name]] = {number: [] for number, one in enumerate(mentions) if one.label in OWNED}
    if scorer is None:
        for number, own in owners.items():
            at = text.covering(mentions[number].spans[0]).start
            own += filter(None, [nearest_owner(text, mentions[number].label, at, names)])
    elif pairs := list(candidate_pairs(text, mentions, names)):
        likely = [(pair, odds) for pair, odds in zip(pairs, scorer(pairs), strict=True) if odds > 0]
        best = {pair.number: odds for pair, odds in sorted(likely, key=itemgetter(1))}
        for pair, odds in likely:
            if mentions[pair.number].label != REACTION or odds > best[pair.number] - _SHARED_BLAME:
                owners[pair.number].append(pair.name)
    return owners


def candidate_pairs(text: Text, mentions: Sequence[Mention], names: Names) -> Iterator[Pair]:
    """Each mention with the main drug, and with the drugs named nearest to it."""
    by_drug = defaultdict(list)
    for name in names.every:
        by_drug[name.drug.key].append(name)
    of_drugs = {key: _drug_clues(own, names, len(by_drug)) for key, own in by_drug.items()}
    for number, mention in enumerate(mentions if by_drug else ()):
        if mention.label not in OWNED:
            continue
        at = text.covering(mention.spans[0]).start
        sentence, clause, split = text.sentence_number(at), text.clause_at(at), count_before(names.every, at)
        last, following = _around(names.every, split)
        by_rule = nearest_owner(text, mention.label, at, names)
        this_drug = names.this_drug[: bisect_left(names.this_drug, text.sentence_at(at).stop)][-1:]
        of_mention = (
            OWNED.index(mention.label),
            mention.status != "affirmed",
            _distance(last, sentence),
            _distance(following, sentence),
            bool(by_rule and by_rule.at in clause),
            bool(this_drug and this_drug[0] > (last.at if last else -1)),
        )
        near = [name.drug.key for name in names.every[max(split - NEIGHBOURS, 0) : split + NEIGHBOURS]]
        for key in dict.fromkeys([*near, names.main or near[0]]):
            before, after = _around(by_drug[key], count_before(by_drug[key], at))
            name = min(filter(None, (before, after)), key=lambda one: abs(one.at - at))
            of_pair = (
                _distance(before, sentence),
                _distance(after, sentence),
                _listed_with(before, last),
                _listed_with(after, following),
                bool(by_rule and by_rule.drug.key == key),
                name.at in clause,
                min(abs(name.at - at).bit_length(), 7),
                name.is_taken + 2 * name.is_blamed,
                name.is_in_passing + 2 * name.is_earlier,
            )
            yield Pair(number, name, of_mention + of_drugs[key] + of_pair)


def _drug_clues(own: Sequence[Name], names: Names, drugs: int) -> tuple[int, ...]:
    return (
        min(drugs, 4),
        min(len(own), 4),
        min(len(names.every) - len(own), 4),
        min(own[0].sentence, 5),
        min(len(names.this_drug), 2) + 3 * bool(names.this_drug and names.this_drug[0] < own[0].at),
        own[0].drug.key == names.main,
        own[0] is names.every[0],
        any(name.is_taken for name in own),
        all(name.is_in_passing for name in own),
    )


def _around(names: Sequence[Name], split: int) -> tuple[Name | None, Name | None]:
    return names[split - 1] if split else None, names[split] if split < len(names) else None


def _distance(name: Name | None, sentence: int) -> int:
    return min(abs(name.sentence - sentence), _NO_NAME - 1) if name else _NO_NAME


def _listed_with(name: Name | None, nearest: Name | None) -> int:
    """1 if it is the nearest name on its side, 2 if it stands beside that one ("X and Y"), or else 0."""
    if not name or not nearest:
        return 0
    return 1 if name is nearest else 2 * (max(name.at - nearest.stop, nearest.at - name.stop) <= 3)
