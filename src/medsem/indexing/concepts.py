"""The reviews that affirm a concept, one below it, or a retired one that it has replaced."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from medsem.errors import InputError
from medsem.records import Span
from medsem.thesaurus.store.built_in import BUILT_IN, find_system
from medsem.thesaurus.store.systems import imported_systems

_WITH_CODES = (
    "(system, code) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(:codes))"
)


def reviews_with(database: sqlite3.Connection, codes: Sequence[str], store: Path) -> list[dict[int, set[Span]]]:
    """For each code, of any system: where its mentions stand in each review. A drug cell's drug stands nowhere."""
    below = defaultdict(list)
    with imported_systems(store) as imported:
        systems = {name: find_system(name, imported) for name in (*imported, *BUILT_IN)}
        for system, code in database.execute(
            "SELECT system, code FROM codes UNION SELECT system, code FROM drug_codes"
        ):
            for above in systems[system].counted_under(code) if system in systems else [code]:
                below[above.lower()].append((system, code))
        for code in codes:
            if code.lower() not in below and not any(one.find(code) for one in systems.values()):
                raise InputError(f'No system has the code "{code}". Find a term\'s code with `medsem link`.')
    return [_places(database, json.dumps(below[code.lower()])) for code in codes]


def _places(database: sqlite3.Connection, codes: str) -> dict[int, set[Span]]:
    rows = database.execute(
        f"""SELECT mentions.review, spans FROM codes
        JOIN mentions ON (mentions.review, number) = (codes.review, mention) WHERE status = 'affirmed' AND {_WITH_CODES}
        UNION ALL SELECT review, '[]' FROM drug_codes WHERE {_WITH_CODES}""",
        {"codes": codes},
    )
    places: dict[int, set[Span]] = defaultdict(set)
    for review, spans in rows:
        places[review].update(map(tuple, json.loads(spans)))
    return places
