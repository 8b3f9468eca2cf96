"""SNOMED CT in Release Format 2."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from medsem.errors import InputError
from medsem.thesaurus.facts import Entry, Fact, Parent, Reference, Release, Successor, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.lines import no_rows, tabbed_rows
from medsem.thesaurus.releases.problems import damaged, shown, warn
from medsem.thesaurus.releases.sources import beside, files_under, missing, name_of

_NAME = re.compile(r"x?(?:sct|der)2_(?P<kind>.*?)_?(?P<type>snapshot|full|delta)(?P<language>-[a-z-]+)?.*\.txt")
_FOLDERS = {"snapshot", "full", "delta", "terminology", "refset", "content", "language", "map", "metadata"}
_CORE = ("Concept", "Description", "Relationship")
_COMMON = "id effectiveTime active moduleId"
# For each table: the kind in its file's name, and its columns after the common ones.
_TABLES = {
    "Concept": ("concept(_.*)?", "definitionStatusId"),
    "Description": ("description(_.*)?", "conceptId languageCode typeId term"),
    "Relationship": ("relationship(_.*)?", "sourceId destinationId relationshipGroup typeId"),
    "Language": ("crefset_.*language.*", "refsetId referencedComponentId acceptabilityId"),
    "Association": ("crefset_.*association.*", "refsetId referencedComponentId"),
    "ExtendedMap": (
        "iissscc?refset_.*map.*",
        "refsetId referencedComponentId mapGroup mapPriority mapRule mapAdvice mapTarget",
    ),
}
_IS_A, _FULL_NAME, _PREFERRED = "116680003", "900000000000003001", "900000000000548007"
_BRITISH = "900000000000508004"
_SUCCESSIONS = {
    "900000000000527005",  # Same as.
    "900000000000526001",  # Replaced by.
    "900000000000523009",  # Possibly equivalent to.
    "900000000000530003",  # Alternative.
    "1186921001",  # Possibly replaced by.
    "1186924009",  # Partially equivalent to.
}
_MAPS = {"447562003": "icd10", "6011000124106": "icd10cm"}
_SEMANTIC_TAG = re.compile(r" \([^()]+\)$")


def claims(path: Path) -> bool:
    return bool(_NAME.fullmatch(name_of(path)))


def around(file: Path) -> list[Path]:
    """The tables lie in several folders, so the search starts above those."""
    folder = file.absolute().parent
    if folder.name.lower() not in _FOLDERS:
        return beside(file)
    while folder.name.lower() in _FOLDERS:
        folder = folder.parent
    return [
        found for inner in sorted(folder.glob("*")) if inner.name.lower() in _FOLDERS for found in files_under(inner)
    ]


def read(files: Sequence[Path]) -> Release:
    names = {file: name for file in files if (name := _NAME.fullmatch(name_of(file)))}
    snapshot = {file: name for file, name in names.items() if name["type"] == "snapshot"}
    if names and not snapshot:
        raise InputError(
            f"{next(iter(names))} is not a Snapshot file: Full files hold every past state, and Delta files only "
            "the changes. Name the release's Snapshot folder, or its whole zip."
        )
    tables = {
        table: {file: name["language"] for file, name in snapshot.items() if re.fullmatch(kind, name["kind"])}
        for table, (kind, _) in _TABLES.items()
    }
    for table in _CORE:
        if not tables[table]:
            raise missing(files[0].parent, f"sct2_{table}_Snapshot")
    if not tables["Language"]:
        warn(f"{files[0].parent} lacks a language reference set, so concepts go by their fully specified names.")
    version = max((date for file in tables["Concept"] for date in re.findall(r"_(\d{8})\b", file.name)), default="")
    return Release("snomed", version, _facts(tables))


def _facts(tables: dict[str, dict[Path, str]]) -> Iterator[Fact]:
    def active(table: str) -> Iterator[list[str]]:
        return (row for row in _rows(table, tables[table]) if row[2] == "1")

    retired = set()
    for row in _rows("Concept", tables["Concept"]):
        yield Entry(row[0], "", row[2] == "0")
        if row[2] == "0":
            retired.add(row[0])
    yield from _terms(active("Description"), active("Language"))
    yield from (Parent(row[4], row[5]) for row in active("Relationship") if row[7] == _IS_A)
    # The target's column is the last, and has had two names.
    yield from (
        Successor(row[5], row[-1]) for row in active("Association") if row[4] in _SUCCESSIONS and row[5] in retired
    )
    for row in active("ExtendedMap"):
        # Other rules hold only for some patients. Later groups give additional codes, such as the cause.
        if row[4] in _MAPS and row[10] and row[8].upper() in ("TRUE", "OTHERWISE TRUE", ""):
            yield Reference(row[5], _MAPS[row[4]], row[10], "broader" if row[6] == "1" else "related")


def _terms(rows: Iterator[list[str]], preferences: Iterator[list[str]]) -> Iterator[Fact]:
    """A concept has one name in a language, so a British spelling is preferred only where no other is."""
    is_british: dict[str, bool] = {}
    for row in preferences:
        if row[6] == _PREFERRED:
            is_british[row[5]] = row[4] == _BRITISH and is_british.get(row[5], True)
    british: dict[str, Term] = {}
    named = set()
    for row in rows:
        code, language = row[4], language_code(row[5])
        if row[6] == _FULL_NAME:
            yield Term(code, _SEMANTIC_TAG.sub("", row[7]), language, not is_british)
        elif is_british.get(row[0]):
            british[row[0]] = Term(code, row[7], language)
        else:
            yield Term(code, row[7], language, row[0] in is_british)
            if language == "en" and row[0] in is_british:
                named.add(code)
    yield from (term._replace(is_preferred=term.code not in named) for term in british.values())


def _rows(table: str, files: dict[Path, str]) -> Iterator[list[str]]:
    """Where an extension restates a row of the International Edition, the later of the two holds."""
    columns = f"{_COMMON} {_TABLES[table][1]}".split()
    by_language = defaultdict(list)
    for file in sorted(files, key=lambda file: "_int_" not in name_of(file)):
        by_language[files[file]].append(file)
    for group in by_language.values():
        latest: dict[str, str] = {}
        for _, row in (numbered for file in group[1:] for numbered in tabbed_rows(file, columns)):
            latest[row[0]] = sys.intern(max(row[1], latest.get(row[0], "")))
        for file in group:
            number = 0
            for number, row in tabbed_rows(file, columns):
                if row[2] not in ("0", "1"):
                    raise damaged(file, number, f"active is {shown(row[2])}, not 0 or 1")
                if latest and row[0] in latest:
                    if row[1] < latest[row[0]]:
                        continue
                    latest[row[0]] = row[1]
                yield row
            if not number and len(files) == 1 and table in _CORE:
                raise no_rows(file)
