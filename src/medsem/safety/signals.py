"""Signals: the four cells of each drug and reaction, counted in reviews."""

from __future__ import annotations

import sqlite3
import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, product
from typing import TYPE_CHECKING, Any, NamedTuple

from medsem.errors import InputWarning
from medsem.records import OWN_SYSTEM, REACTION
from medsem.safety.disproportionality import Estimate, measure
from medsem.safety.findings import DRUGS, Name, names

if TYPE_CHECKING:
    from medsem.safety.grouping import Grouping

_REACTIONS = f"""
    SELECT mentions.review, number, drug, code FROM mentions
    JOIN attributions ON (attributions.review, attributions.mention) = (mentions.review, number)
    LEFT JOIN codes ON (codes.review, codes.mention, system) = (mentions.review, number, ?)
    WHERE label = '{REACTION}' AND status = 'affirmed'
"""


class _Group(NamedTuple):
    key: str
    name: str
    mapped: str
    is_retired: bool = False


@dataclass(frozen=True)
class Signal:
    """`drug_key` and `reaction_key` identify the pair; `drug` and `reaction` are its names.

    `retired` has those of the keys that the loaded release has dropped.
    """

    drug_key: str
    reaction_key: str
    drug: str
    reaction: str
    atc: str
    icd10: str
    a: int
    b: int
    c: int
    d: int
    prr: Estimate | None
    ror: Estimate | None
    ic: Estimate | None
    flagged: bool
    note: str
    retired: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        result: dict[str, Any] = {"drug": self.drug, "reaction": self.reaction}
        result |= {"a": self.a, "b": self.b, "c": self.c, "d": self.d}
        for name, estimate in (("prr", self.prr), ("ror", self.ror), ("ic", self.ic)):
            values = [round(value, 6) for value in estimate] if estimate else [None] * 3
            result |= zip((name, f"{name}_low", f"{name}_high"), values, strict=True)
        return result | {
            "flagged": self.flagged,
            "note": self.note,
            "atc": self.atc or None,
            "icd10": self.icd10 or None,
            "drug_code": None if self.drug_key.startswith("?") else self.drug_key,
            "reaction_code": self.reaction_key,
            **({"retired": list(self.retired)} if self.retired else {}),
        }


def find_signals(
    database: sqlite3.Connection, drugs_by: Grouping | None = None, reactions_by: Grouping | None = None
) -> list[Signal]:
    """Every pair that some review reports: flagged ones first, strongest first.

    A review with no known drug is in no cell, since it may be about the very drug under comparison.
    """
    known = names(database)
    drug_groups = _drug_groups(database, drugs_by, known)
    about, reported = defaultdict(set), defaultdict(set)
    for (review, _), own in drug_groups.items():
        about[review].update(own)
    pairs: set[tuple[int, _Group, _Group]] = set()
    lost = set()
    for review, mention, drug, code in database.execute(
        _REACTIONS, (reactions_by.system if reactions_by else OWN_SYSTEM,)
    ):
        if not code:
            lost.add((review, mention))
        elif review in about:
            groups = _named(reactions_by, code) if reactions_by else [_own_group(code, known)]
            reported[review].update(groups)
            pairs.update(product([review], drug_groups.get((review, drug), ()), groups))
    if reactions_by and lost:
        _warn(f"{len(lost):,} mentions of reactions have no {reactions_by.system} code, and are not counted.")
    reviews_of, anywhere = Counter(chain(*about.values())), Counter(chain(*reported.values()))
    beside = Counter(pair for review, own in reported.items() for pair in product(about[review], own))
    signals = []
    for (drug, reaction), a in Counter(pair[1:] for pair in pairs).items():
        c = anywhere[reaction] - beside[drug, reaction]
        b, d = reviews_of[drug] - a, len(about) - reviews_of[drug] - c
        signals.append(_signal(drug, reaction, a, b, c, d))
    return sorted(
        signals,
        key=lambda s: (not s.flagged, -s.ic.low if s.ic else 0, -s.a, s.drug, s.reaction, s.drug_key, s.reaction_key),
    )


def _signal(drug: _Group, reaction: _Group, a: int, b: int, c: int, d: int) -> Signal:
    pair = drug.key, reaction.key, drug.name, reaction.name, drug.mapped, reaction.mapped
    retired = tuple(own.key for own in (drug, reaction) if own.is_retired)
    return Signal(*pair, a, b, c, d, *measure(a, b, c, d), retired)


def _drug_groups(
    database: sqlite3.Connection, by: Grouping | None, known: Mapping[str, Name]
) -> dict[tuple[int, str], set[_Group]]:
    groups, lost = defaultdict(set), set()
    query = f"""SELECT own.review, own.drug, code FROM ({DRUGS}) AS own
        LEFT JOIN drug_codes ON (drug_codes.review, drug_codes.drug, system) = (own.review, own.drug, ?)"""
    for review, drug, stored in database.execute(query, (by.system if by else "",)):
        if not by or by.system == OWN_SYSTEM:
            groups[review, drug].add(_own_group(drug, known))
        # An index of format 1 has only its concepts' ATC codes.
        elif code := stored or (by.system == "atc" and known[drug].code):
            groups[review, drug].update(_named(by, code))
        else:
            lost.add(review)
    if by and (lost := lost - {review for review, _ in groups}):
        _warn(f"{len(lost):,} reviews are about no drug that has a code of {by.system}, and are in no cell.")
    return groups


def _own_group(key: str, known: Mapping[str, Name]) -> _Group:
    return _Group(key, known[key].name, known[key].code)


def _named(by: Grouping, code: str) -> list[_Group]:
    is_mapped = by.system in ("atc", "icd10")
    return [_Group(node.code, node.name, node.code * is_mapped, node.is_retired) for node in by.groups(code)]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=4)
