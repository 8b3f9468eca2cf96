"""The row account: read = indexed + already there + empty + other language + failed."""

import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from medsem.formats.reviews import row_ranges
from medsem.records import Outcome

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass(frozen=True)
class SourceAccount:
    """`set_aside` has the numbers of the rows that were not indexed, by outcome and reason.

    `replaced` are rows whose id already held another text, and `unread` rows an interrupted run did not reach.
    """

    name: str
    read: int
    set_aside: Mapping[tuple[Outcome, str], Sequence[int]]
    replaced: Sequence[int] = ()
    unread: int = 0
    columns: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()

    @property
    def counts(self) -> dict[Outcome, int]:
        counts = dict.fromkeys(OUTCOMES, 0)
        for (outcome, _), rows in self.set_aside.items():
            counts[outcome] += len(rows)
        return counts | {"indexed": self.read - sum(counts.values())}

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.name,
            "columns": dict(self.columns),
            "read": self.read,
            **{str(outcome): count for outcome, count in self.counts.items()},
            "set_aside": [
                {"outcome": outcome, "reason": reason, "rows": row_ranges(rows)}
                for (outcome, reason), rows in self.set_aside.items()
            ],
            "replaced_rows": row_ranges(self.replaced),
            "notes": list(self.notes),
        }


@dataclass(frozen=True)
class Account:
    """What one run did. `reviews` is the number that the index counts afterwards; `recoded` of them got new codes."""

    sources: Sequence[SourceAccount]
    reviews: int
    recoded: int = 0

    @property
    def counts(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for source in self.sources:
            totals.update({"read": source.read, **{str(outcome): count for outcome, count in source.counts.items()}})
        return dict(totals)

    def to_json(self) -> dict[str, Any]:
        return {
            **self.counts,
            "replaced": sum(len(source.replaced) for source in self.sources),
            "reviews": self.reviews,
            "recoded": self.recoded,
            "sources": [source.to_json() for source in self.sources],
        }


def source_names(database: sqlite3.Connection) -> dict[int, str]:
    """Names to show. Folders are left out, since they tell of the user's machine; namesakes are numbered."""
    names, seen = {}, Counter[str]()
    sources = database.execute("SELECT id, path, sheet, count(*) OVER (PARTITION BY path) FROM sources ORDER BY id")
    for source, path, sheet, sheets in sources:
        name = Path(path).name + (f", {sheet}" if sheets > 1 else "")
        seen[name] += 1
        names[source] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names


def count_reviews(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT count(*) FROM counted").fetchone()[0])


def stored_account(database: sqlite3.Connection) -> Account:
    """Each source as last read. Here a row that an earlier run indexed is still "indexed"."""
    accounts = []
    for source, name in source_names(database).items():
        set_aside: dict[tuple[Outcome, str], list[int]] = {}
        rows = database.execute("SELECT row, outcome, reason FROM set_aside WHERE source = ? ORDER BY row", (source,))
        for row, outcome, reason in rows:
            set_aside.setdefault((outcome, reason), []).append(row)
        total, read = database.execute("SELECT rows_total, rows_read FROM sources WHERE id = ?", (source,)).fetchone()
        accounts.append(SourceAccount(name, read, set_aside, unread=total - read))
    return Account(accounts, count_reviews(database))
