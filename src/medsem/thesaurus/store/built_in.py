"""The hierarchies that medsem knows without an import, in a store of their own in memory."""

import sqlite3
from collections.abc import Iterator, Mapping
from functools import cache

from medsem.formats.database import statements_after
from medsem.records import OWN_SYSTEM
from medsem.thesaurus.concepts import starter_thesaurus
from medsem.thesaurus.facts import Entry, Fact, Parent, Term
from medsem.thesaurus.store.importing import save_facts, save_keys
from medsem.thesaurus.store.systems import STORE, Summary, System, systems_in, unknown_system

_ATC_LENGTHS = (1, 3, 4, 5, 7)


def find_system(name: str, imported: Mapping[str, System], with_keys: bool = False) -> System:
    """An imported release takes the place of the built-in one, whose terms can be looked up only `with_keys`."""
    if name not in imported and name not in BUILT_IN:
        raise unknown_system(name, [*imported, *BUILT_IN])
    return imported.get(name) or _built_in(name, with_keys)


def atc_path(code: str) -> list[str]:
    return [code[:length] for length in _ATC_LENGTHS if length <= len(code)]


def empty_system(name: str) -> System:
    return System(_in_memory(), 0, Summary(name, "", "", 0, 0, 0, (), ()))


def _in_memory() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    for statement in statements_after(0, STORE):
        database.execute(statement)
    return database


@cache
def _built_in(name: str, with_keys: bool) -> System:
    database = _in_memory()
    release, facts = BUILT_IN[name]
    database.execute("BEGIN")
    save_facts(database, name, release, facts())
    if with_keys:
        save_keys(systems_in(database)[name])
    return systems_in(database)[name]


def _own_facts() -> Iterator[Fact]:
    for concept in starter_thesaurus().concepts.values():
        yield Entry(concept.code)
        for text in concept.terms:
            yield Term(concept.code, text, "en" if text.isascii() else "ru", text in (concept.name, concept.name_ru))
        yield from (Parent(concept.code, parent) for parent in concept.parents)
        yield from concept.references


def _atc_facts() -> Iterator[Fact]:
    """WHO's names of the groups are not ours to ship."""
    for drug in starter_thesaurus().of_kind("drug"):
        for code in sorted({drug.mapped, *drug.brands.values()}):
            for level, own in enumerate(path := atc_path(code), 1):
                yield Entry(own, str(level))
                yield from [Parent(own, path[level - 2])] * (level > 1)
            if len(code) == _ATC_LENGTHS[-1]:
                yield from (Term(code, drug.name, "en", "+" not in drug.name), Term(code, drug.name_ru, "ru"))


def _icd10_facts() -> Iterator[Fact]:
    import simple_icd_10 as icd

    for code in icd.get_all_codes(True):
        parent = icd.get_parent(code)
        level = "chapter" if not parent else "block" if "-" in code else "subcategory" if "." in code else "category"
        yield from (Entry(code, level), Term(code, icd.get_description(code), "en", True))
        yield from [Parent(code, parent)] * bool(parent)


BUILT_IN = {
    OWN_SYSTEM: ("built in", _own_facts),
    "atc": ("built in, for medsem's drugs", _atc_facts),
    "icd10": ("built in, WHO 2019", _icd10_facts),
}
