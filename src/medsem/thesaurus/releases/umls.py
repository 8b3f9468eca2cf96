"""The UMLS Metathesaurus in Rich Release Format."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from medsem.thesaurus.facts import Closeness, Entry, Fact, Parent, Reference, Release, Successor, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.lines import closed_rows, lines, no_rows
from medsem.thesaurus.releases.problems import warn
from medsem.thesaurus.releases.sources import name_of, optional, required
from medsem.thesaurus.systems import known_system

_RELEASE_NAME = "umls.release.name"
_MESH_HEADINGS = ("MH", "NM")


def claims(path: Path) -> bool:
    return name_of(path).endswith(".rrf")


def read(files: Sequence[Path]) -> Release:
    names = required(files, "MRCONSO.RRF")
    version = _version(names, files)
    files = [file for file in files if file.parent == names.parent]
    relations, history = optional(files, "MRREL.RRF"), optional(files, "MRCUI.RRF")
    counts = _row_counts(optional(files, "MRFILES.RRF"))
    if not relations:
        warn(f"{names.parent} lacks MRREL.RRF, so no concept has a parent.")

    def facts() -> Iterator[Fact]:
        # History goes first, so that a concept which is still named stays current.
        if history:
            yield from _retired(_rows(history, 7, counts))
        yield from _concepts(_rows(names, 18, counts, may_be_empty=False))
        if relations:
            yield from _parents(_rows(relations, 16, counts))

    return Release("umls", version, facts())


def _version(names: Path, files: Sequence[Path]) -> str:
    for file in files:
        if file.parent in (names.parent, names.parent.parent) and name_of(file) == "release.dat":
            for _, line in lines(file, ending=""):
                if line.startswith(f"{_RELEASE_NAME}="):
                    return line.partition("=")[2].strip()
    if notes := optional(files, "MRDOC.RRF"):
        for _, (_, key, _, value) in closed_rows(notes, "|", 4):
            if key == _RELEASE_NAME:
                return value
    sources = optional(files, "MRSAB.RRF")
    # IMETA: the release in which a source's version first appeared.
    return max((row[9] for _, row in closed_rows(sources, "|", 25)), default="") if sources else ""


def _row_counts(listing: Path | None) -> dict[str, int]:
    rows = closed_rows(listing, "|", 6) if listing else ()
    return {row[0].lower(): int(row[4]) for _, row in rows if row[4].isdecimal()}


def _rows(path: Path, width: int, counts: dict[str, int], may_be_empty: bool = True) -> Iterator[list[str]]:
    number = 0
    for number, row in closed_rows(path, "|", width):  # noqa: B007
        yield row
    if not (number or may_be_empty):
        raise no_rows(path)
    # Only a warning: a subset made with grep keeps the whole release's list of files.
    if number < (listed := counts.get(name_of(path), 0)):
        warn(f"{path} has {number:,} rows, but MRFILES.RRF lists {listed:,}. It is a subset, or cut short.")


def _concepts(rows: Iterator[list[str]]) -> Iterator[Fact]:
    highest = ""
    for cui, group in groupby(rows, itemgetter(0)):
        atoms = list(group)
        current = [atom for atom in atoms if atom[16] != "O"]
        # In a file that is out of order, current names may have come before.
        yield Entry(cui, "", not current and cui > highest)
        highest = max(cui, highest)
        terms: dict[tuple[str, str], bool] = {}
        for atom in [atom for atom in current if atom[16] == "N"] or atoms[:1]:
            key = atom[14], atom[1]
            terms[key] = (atom[2] == "P" and atom[4] == "PF") or terms.get(key, False)
        for (text, language), is_preferred in terms.items():
            yield Term(cui, text, language_code(language), is_preferred)
        for (system, code), closeness in _source_codes(current).items():
            yield Reference(cui, system, code, closeness)


def _source_codes(atoms: list[list[str]]) -> dict[tuple[str, str], Closeness]:
    codes: dict[tuple[str, str], Closeness] = {}
    for atom in atoms:
        # "NOCODE" and "MTHU..." stand in for codes that the source does not have.
        if (system := known_system(atom[11])) and (code := atom[13]) and not code.startswith(("NOCODE", "MTHU")):
            # An entry term is filed under a heading that need not mean the same.
            if atom[12] in _MESH_HEADINGS if system == "mesh" else atom[12] != "ET":
                codes[system, code] = "exact"
            else:
                codes.setdefault((system, code), "related")
    return codes


def _parents(rows: Iterator[list[str]]) -> Iterator[Fact]:
    """REL says what the second concept is to the first."""
    for row in rows:
        if row[3] in ("PAR", "CHD") and row[14] == "N" and row[0] != row[4]:
            yield Parent(row[0], row[4]) if row[3] == "PAR" else Parent(row[4], row[0])


def _retired(rows: Iterator[list[str]]) -> Iterator[Fact]:
    for cui, _, relation, _, _, successor, _ in rows:
        if relation != "SUBX":  # Left out of a subset, but not retired.
            yield Entry(cui, "", True)
            if successor:
                yield Successor(cui, successor)
