"""The reviews that affirm a concept, one below it, or a retired one that it has replaced."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from medsem.errors import InputError
from medsem.records import Span
from medsem.thesaurus.store.built_in import BUILT_IN, find_system
from medsem.thesaurus.store.systems import System, imported_systems
from medsem.thesaurus.systems import user_system

_WITH_CODES = (
    "(system, code) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(:codes))"
)


def reviews_with(database: sqlite3.Connection, wanted: Sequence[str], store: Path) -> list[dict[int, set[Span]]]:
    """For each CODE or SYSTEM:CODE: where its mentions stand in each review. A drug cell's drug stands nowhere."""
    stored = database.execute("SELECT system, code FROM codes UNION SELECT system, code FROM drug_codes").fetchall()
    found = []
    with imported_systems(store) as imported:
        systems = {name: find_system(name, imported) for name in (*imported, *BUILT_IN)}
        for system, code in (_meant(typed, systems, stored) for typed in wanted):
            above = systems[system].counted_under if system in systems else lambda own: {own}
            below = [pair for pair in stored if pair[0] == system and code in above(pair[1])]
            found.append(_places(database, json.dumps(below)))
    return found


def _meant(typed: str, systems: Mapping[str, System], stored: Sequence[tuple[str, str]]) -> tuple[str, str]:
    names = {*systems, *(system for system, _ in stored)}
    prefix, _, rest = typed.partition(":")
    readings = [(name, typed) for name in names] + [(user_system(prefix), rest)] * (user_system(prefix) in names)
    meanings = {}
    for name, code in readings:
        if name in systems and (node := systems[name].find(code)):
            meanings[name] = (systems[name].current(node.code) or node).code
        elif own := next((own for system, own in stored if system == name and own.lower() == code.lower()), None):
            meanings[name] = own
    if not meanings:
        raise InputError(f'No system has the code "{typed}". Find a term\'s code with `medsem link`.')
    if len(meanings) > 1:
        choices = " or ".join(f"concept:{name}:{code}" for name, code in sorted(meanings.items()))
        raise InputError(f'"{typed}" is a code of several systems. Write {choices}.')
    return meanings.popitem()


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
