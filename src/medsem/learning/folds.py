"""Splitting texts into folds."""

import random
from collections.abc import Hashable, Sequence

from medsem.errors import InputError


def assign_folds(groups: Sequence[Hashable], folds: int, seed: int) -> list[int]:
    """Each item's fold. Items of one group, such as copies of a text, share a fold."""
    distinct = list(dict.fromkeys(groups))
    if not 2 <= folds <= len(distinct):
        raise InputError(f"--folds is {folds}. Give from 2 to the number of distinct texts, {len(distinct)}.")
    random.Random(seed).shuffle(distinct)
    fold_of = {group: number % folds for number, group in enumerate(distinct)}
    return [fold_of[group] for group in groups]
