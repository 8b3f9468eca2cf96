"""OMOP's standardised vocabularies, as Athena ships them or as a database exports them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from medsem.thesaurus.facts import Entry, Fact, Parent, Reference, Release, Successor, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.lines import tabbed_rows
from medsem.thesaurus.releases.problems import shown, warn
from medsem.thesaurus.releases.sources import head_of, missing, name_of, only
from medsem.thesaurus.releases.tabular import bad_row, role_rows, table_with
from medsem.thesaurus.systems import system_name

_COLUMNS = {
    "concept": "concept_id concept_name domain_id vocabulary_id concept_class_id standard_concept concept_code "
    "valid_start_date valid_end_date invalid_reason",
    "concept_relationship": "concept_id_1 concept_id_2 relationship_id valid_start_date valid_end_date invalid_reason",
    "concept_synonym": "concept_id concept_synonym_name language_concept_id",
    "vocabulary": "vocabulary_id vocabulary_name vocabulary_reference vocabulary_version",
}
_NAME = re.compile(r"(concept(?:_[a-z0-9]+)?|vocabulary|relationship|domain|drug_strength)(?:\..*)?\.(?:csv|tsv|txt)")
_OWN_HEADER = re.compile(r"(?i).*(vocabulary|_concept)_id")
_SUCCESSIONS = ("Concept replaced by", "Concept same_as to", "Concept alt_to to", "Concept poss_eq to")
_ENGLISH = "4180186"


def claims(path: Path) -> bool:
    """A user's own sheet may well be called vocabulary.csv, so the header must agree."""
    table = _table_of(path)
    return table in ("concept_relationship", "concept_synonym") or bool(table and _OWN_HEADER.match(head_of(path)))


def read(files: Sequence[Path]) -> Release:
    named = {table: [file for file in files if _table_of(file) == table] for table in _COLUMNS}
    tables = {table: only(found) for table, found in named.items() if found}
    if "concept" not in tables:
        raise missing(files[0].parent, "CONCEPT.csv")
    if lacking := [f"{table.upper()}.csv" for table in _COLUMNS if table not in tables]:
        warn(f"{tables['concept'].parent} lacks {' and '.join(lacking)}, so the release is read in part.")
    versions = [row[3] for row in _rows(tables, "vocabulary") if row[0] == "None"]
    return Release("omop", versions[0] if versions else "", _facts(tables))


def _table_of(path: Path) -> str:
    return name[1] if (name := _NAME.fullmatch(name_of(path))) else ""


def _facts(tables: dict[str, Path]) -> Iterator[Fact]:
    languages = {_ENGLISH: "en"}
    for row in _rows(tables, "concept"):
        code, name = row[0], row[1]
        yield Entry(code, "", bool(row[9]))
        if name:  # CPT4's names are blank until its own licensed tool fills them in.
            yield Term(code, name, "en", True)
        if row[3] and row[6]:
            yield Reference(code, system_name(row[3]), row[6])
        if name.endswith(" language"):
            languages[code] = language_code(name)
    yield from (Term(row[0], row[1], languages.get(row[2], "")) for row in _rows(tables, "concept_synonym") if row[1])
    for row in _rows(tables, "concept_relationship"):
        code, other, relation = row[0], row[1], row[2]
        if row[5] or code == other:
            continue
        if relation in ("Is a", "RxNorm is a"):
            yield Parent(code, other)
        elif relation == "Subsumes":
            yield Parent(other, code)
        elif relation == "Maps to":
            yield Reference(code, "omop", other)
        elif relation in _SUCCESSIONS:
            yield Successor(code, other)


def _rows(tables: dict[str, Path], name: str) -> Iterator[list[str]]:
    if name not in tables:
        return
    path, columns = tables[name], _COLUMNS[name].split()
    # Athena quotes nothing, and its names are full of quotation marks.
    if head_of(path).lower().startswith("\t".join(columns)):
        for _, row in tabbed_rows(path, columns):
            yield row
        return
    headers = dict(zip(columns, columns, strict=True))
    table = table_with(headers, path)
    # A short row comes back padded, so it shows only by a gap in the last column that is always filled.
    last = max(at for at, column in enumerate(columns) if column.endswith(("_id", "_date")))
    for number, row in role_rows(headers, table):
        if not (row[0] and row[last]):
            raise bad_row(table, number, f"{shown(','.join(row))} has no {columns[last if row[0] else 0]}")
        yield row
