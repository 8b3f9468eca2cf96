"""MedDRA's ASCII files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from medsem.formats.files import open_text
from medsem.thesaurus.facts import Entry, Fact, Parent, Reference, Release, Successor, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.lines import closed_rows, lines, no_rows
from medsem.thesaurus.releases.problems import AGAIN, damaged, shown, warn
from medsem.thesaurus.releases.sources import name_of, optional, required, stem_of

_LEVELS = {"soc": 10, "hlgt": 9, "hlt": 9, "pt": 11}
_LINKS = {"soc_hlgt": 2, "hlgt_hlt": 2, "hlt_pt": 2}
_WIDTHS = _LEVELS | _LINKS | {"llt": 11, "mdhier": 12}
_OTHERS = ("meddra_", "smq_", "intl_ord")


def claims(path: Path) -> bool:
    return name_of(path).endswith(".asc") and (stem_of(path) in _WIDTHS or stem_of(path).startswith(_OTHERS))


def read(files: Sequence[Path]) -> Release:
    tables = {name: required(files, f"{name}.asc") for name in _WIDTHS}
    version, language = "", ""
    if about := optional(files, "meddra_release.asc"):
        version, language, *_ = [*_first_line(about).split("$"), ""]
    else:
        warn(f"{tables['pt'].parent} lacks meddra_release.asc, so the version and the language are not known.")
    return Release("meddra", version, _facts(tables, language_code(language)))


def _facts(tables: Mapping[str, Path], language: str) -> Iterator[Fact]:
    names: dict[str, dict[str, str]] = {}
    for level in _LEVELS:
        names[level] = {row[0]: row[1] for row in _rows(tables[level])}
        for code, name in names[level].items():
            yield Entry(code, level)
            yield Term(code, name, language, True)
    for link in _LINKS:
        yield from (Parent(child, parent) for parent, child in _rows(tables[link]))
    for row in _rows(tables["llt"], flag=9):
        code, name, pt = row[:3]
        if code != pt:
            yield from (Entry(code, "llt", row[9] == "N"), Term(code, name, language, True), Parent(code, pt))
            if row[9] == "N":
                yield Successor(code, pt)
        elif name != names["pt"].get(pt):
            yield Term(pt, name, language)
    unplaced = names["pt"]
    for row in _rows(tables["mdhier"], flag=11):
        if row[11] == "Y":
            unplaced.pop(row[0], None)
            yield from (Reference(row[0], "meddra", ancestor, "primary") for ancestor in row[1:4])
    if unplaced:
        warn(f"{tables['mdhier']} has no primary path for {len(unplaced):,} PTs, such as {min(unplaced)}. {AGAIN}")


def _first_line(path: Path) -> str:
    return next(lines(path, open_text, "$"), (1, ""))[1]


def _rows(path: Path, flag: int | None = None) -> Iterator[list[str]]:
    number, width = 0, _WIDTHS[stem_of(path)]
    # Some copies leave the last of the unused legacy codes out of every PT.
    if stem_of(path) == "pt" and _first_line(path).count("$") == width - 1:
        width -= 1
    # Western European translations are in extended ASCII, and the others in UTF-8.
    for number, row in closed_rows(path, "$", width, open_text):
        if flag and row[flag] not in ("Y", "N"):
            raise damaged(path, number, f"field {flag + 1} is {shown(row[flag])}, not Y or N")
        yield row
    if not number:
        raise no_rows(path)
