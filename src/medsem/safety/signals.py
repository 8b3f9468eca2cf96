"""Signals: the four cells of each drug and reaction, counted in reviews."""

import sqlite3
from dataclasses import dataclass
from typing import Any

from medsem.records import REACTION
from medsem.safety.disproportionality import Estimate, measure
from medsem.safety.findings import DRUGS, FINDINGS, names


@dataclass(frozen=True)
class Signal:
    """`drug_key` and `reaction_key` identify the pair; `drug` and `reaction` are its names."""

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
        }


def find_signals(database: sqlite3.Connection) -> list[Signal]:
    """Every pair that some review reports: flagged ones first, strongest first.

    A review with no known drug is in no cell, since it may be about the very drug under comparison.
    """
    total = database.execute(f"SELECT count(DISTINCT review) FROM ({DRUGS})").fetchone()[0]
    reviews_of = dict(database.execute(f"SELECT drug, count(*) FROM ({DRUGS}) GROUP BY drug"))
    pairs = database.execute(
        f"""WITH pairs AS (
            SELECT DISTINCT review, concept, drug FROM ({FINDINGS}) WHERE label = ? AND concept NOTNULL AND drug NOTNULL
        ), reported AS (SELECT DISTINCT review, concept FROM pairs),
        anywhere AS (SELECT concept, count(*) AS everyone FROM reported GROUP BY concept),
        beside AS (SELECT drug, concept, count(*) AS own FROM reported JOIN drugs USING (review) GROUP BY drug, concept)
        SELECT drug, concept, a, everyone - own
        FROM (SELECT drug, concept, count(*) AS a FROM pairs GROUP BY drug, concept)
        JOIN anywhere USING (concept) JOIN beside USING (drug, concept)""",
        (REACTION,),
    )
    known, signals = names(database), []
    for drug, reaction, a, c in pairs:
        b, d = reviews_of[drug] - a, total - reviews_of[drug] - c
        one, other = known[drug], known[reaction]
        signals.append(
            Signal(drug, reaction, one.name, other.name, one.code, other.code, a, b, c, d, *measure(a, b, c, d))
        )
    return sorted(signals, key=lambda s: (not s.flagged, -s.ic.low if s.ic else 0, -s.a, s.drug, s.reaction))
