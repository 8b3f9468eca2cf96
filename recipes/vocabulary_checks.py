"""Rewrites the parts of the starter vocabulary that come from public tables.

    python -m recipes.vocabulary_checks DATA WORD_LIST

WORD_LIST has English words, one a line, such as /usr/share/dict/words.
"""

import json
import re
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from medsem.grammar.tokens import tokenize
from medsem.thesaurus.cells import matches_in_cell
from medsem.thesaurus.concepts import STARTER, Concept, Match, rows_of, starter_thesaurus
from medsem.thesaurus.drugs import DrugMatcher, name_key
from medsem.thesaurus.facts import Reference, Term
from medsem.thesaurus.releases import read_release
from recipes import linker_data as sources

DRUGS = starter_thesaurus().of_kind("drug")
MATCHER = DrugMatcher(DRUGS, look_alikes=())
WHO_ATC = "thesauri/atc/WHO ATC-DDD 2026-04-25.csv"
SALT = re.compile(
    r"(mono|di)?(sodium|potassium|calcium|magnesium)|\w*(ate|chloride|bromide|iodide|oxide)|acid|preparations|products|натрия|калия|кальция|магния"
)


def concepts_in(name: str) -> set[Concept]:
    return {match.concept for match in MATCHER.find(tokenize(name))}


def look_alikes(data: Path, word_list: Path) -> set[str]:
    """Everyday English words that would pass for a brand, and other ingredients that would pass for a misspelling."""
    words = {word for word in word_list.read_text("utf-8").split() if word.isalpha() and word.islower()}
    generic = {term for drug in DRUGS for term in drug.generic_names}
    found = {word for word in words - generic if concepts_in(word)}
    matcher = DrugMatcher(DRUGS, frozenset(found))
    who = [
        (fact.text.lower(),)
        for fact in read_release(data / WHO_ATC).facts
        if isinstance(fact, Term) and len(fact.code) == 7
    ]
    for names in (*sources.ingredient_names(data), *who):
        plain = [name for name in names if re.fullmatch(r"[^\W\d]+( [^\W\d]+){0,2}", name)]
        matches = [(name, match) for name in plain for match in matcher.find(tokenize(name))]
        meant = {match.concept for name, match in matches if match.score == 1 and _is_whole(name, match)}
        found |= {name for name, match in matches if match.concept not in meant and (" " in name or match.score < 1)}
    return {name for name in found if not re.search(r" (and|и|combinations) ?", name)}


def _is_whole(name: str, match: Match) -> bool:
    """A salt is its ingredient."""
    return all(map(SALT.fullmatch, (name[: match.start] + name[match.end :]).split()))


def table_rows(data: Path) -> Iterator[tuple[str, str, str, str]]:
    """A table's name, and a brand in it with its ingredients or ATC code, and its maker's country if that is given."""
    drugs = data / "thesauri/drugs_ru"
    with closing(sqlite3.connect(f"file:{drugs / 'grls_example.db'}?mode=ro", uri=True)) as register:
        for (table,) in register.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            yield from (("grls", row[1], row[10], row[5]) for row in register.execute(f'SELECT * FROM "{table}"'))
    for item in json.loads((drugs / "dict__tn_lat_ext__tn_ru_orig.json").read_text("utf-8")).values():
        yield from (("trade-names", str(own["tn_ru_orig"]), str(own["МНН"]), "") for own in item["positions"])
    for _, brand, atc, *_ in sources.sheet(data / "reviews/rdrs/drug_names.xls"):
        if not sources.is_held_out(str(brand)):
            yield "rdrs", str(brand), str(atc).strip(), ""


def confirmed_brands(data: Path) -> Iterator[tuple[str, str, str]]:
    """Each brand that a table gives the same ingredients or full ATC code. A maker is stated if all rows agree."""
    listed = {name_key(brand): (brand, drug) for drug in DRUGS for brand in drug.brands}
    tables, makers = defaultdict(set), defaultdict(set)
    for table, name, content, country in table_rows(data):
        if name_key(name) in listed:
            brand, drug = listed[name_key(name)]
            is_same_code = len(content) == 7 and content == (drug.brands[brand] or drug.mapped)
            if is_same_code or [match.concept for match in matches_in_cell(MATCHER, content)] == [drug]:
                tables[brand].add(table)
                makers[brand] |= {"domestic" if country == "Россия" else "foreign"} if country else set()
    for brand in sorted(tables):
        yield brand, "|".join(sorted(tables[brand])), "".join(makers[brand]) if len(makers[brand]) == 1 else ""


def snomed_codes(data: Path) -> dict[str, str]:
    """By UMLS code from PsyTAR's mappings, and by HPO code where HPO gives one SNOMED CT code."""
    codes = defaultdict(set)
    for fact in read_release(data / sources.HPO).facts:
        if isinstance(fact, Reference) and fact.system == "snomed":
            codes[fact.code].add(fact.target)
    for row in sources.sheet(data / "reviews/psytar/PsyTAR_dataset.xlsx", "ADR_Mapped"):
        if found := re.search(r"SNOMEDCT_US/\w+/(\d+)\]", str(row[5])):
            codes[str(row[4]).strip()[:8]].add(found[1])
    return {code: min(own) for code, own in codes.items() if len(own) == 1}


def save_rows(path: Path, rows: Iterable[Iterable[str]]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    data, word_list = map(Path, sys.argv[1:])
    save_rows(STARTER / "look-alikes.txt", ([word] for word in sorted(look_alikes(data, word_list))))
    save_rows(STARTER / "confirmed-brands.tsv", [("brand", "tables", "maker"), *confirmed_brands(data)])
    snomed = snomed_codes(data)
    for file in (STARTER / "findings").glob("*.tsv"):
        rows = list(rows_of(file.read_text("utf-8")))
        for row in rows:
            row["snomed"] = snomed.get(row["umls"]) or snomed.get(row["hpo"], "")
        save_rows(file, [rows[0], *(row.values() for row in rows)])
