"""Which reader a file, a folder or a zip is for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from medsem.errors import InputError
from medsem.formats.files import kind_of
from medsem.formats.rows import Table
from medsem.formats.tables import read_tables
from medsem.thesaurus.facts import Entry, Fact, Release
from medsem.thesaurus.releases import atc, claml, fhir, icd11, meddra, mesh, mkb10, obo, omop, rdf, sheet, snomed, umls
from medsem.thesaurus.releases.problems import AGAIN, shown
from medsem.thesaurus.releases.sources import beside, files_under, name_of, several_releases, zip_errors
from medsem.thesaurus.releases.tabular import columns_seen, positions

_READERS: dict[str, Callable[[Sequence[Path]], Release]] = {
    "umls": umls.read,
    "snomed": snomed.read,
    "meddra": meddra.read,
    "omop": omop.read,
    "claml": claml.read,
    "mesh": mesh.read,
    "obo": obo.read,
    "rdf": rdf.read,
    "fhir": fhir.read,
    "icd11": icd11.read,
    "mkb10": mkb10.read,
    "atc": atc.read,
    "sheet": sheet.read,
}
FORMATS = tuple(_READERS)

# Sets of files are known by their names, documents by how they start, and tables by their headers.
_SETS = {"umls": umls.claims, "snomed": snomed.claims, "meddra": meddra.claims, "omop": omop.claims}
_DOCUMENTS = {"claml": claml.claims, "mesh": mesh.claims, "obo": obo.claims, "rdf": rdf.claims, "fhir": fhir.claims}
_TABLES: dict[str, Callable[[Table], bool]] = {
    "icd11": icd11.fits,
    "mkb10": mkb10.fits,
    "atc": atc.fits,
    "sheet": sheet.fits,
}
_TABLE_KINDS = ".csv .tsv .tab .txt .xlsx .xlsm .xlsb .xls .ods .parquet .json .jsonl .ndjson".split()


def read_release(path: Path, format: str | None = None) -> Release:  # noqa: A002
    """Reads a file, a folder or a zip, in the format that it is recognised as unless one of FORMATS is named.

    Damage raises InputError, either here or while the facts are read.
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"There is no format {shown(format)}. Choose one of {', '.join(FORMATS)}.")
    with _errors(path):
        files = files_under(path)
        is_named = files == [path]
        name, chosen = (format, files) if format and is_named else _choose(path, files, format)
        if name in _SETS:
            if is_named:
                files = snomed.around(path) if name == "snomed" else beside(path)
            chosen = [file for file in files if _SETS[name](file) or name_of(file) == "release.dat"] or chosen
        release = _READERS[name](chosen)
    return release._replace(facts=_checked(path, release.facts))


def _choose(path: Path, files: Sequence[Path], wanted: str | None) -> tuple[str, list[Path]]:
    """The surer kinds go first, since the spreadsheets that come with a release may pass for sheets."""
    problems: list[str] = []
    for tier in (_SETS, _DOCUMENTS, _TABLES):
        found = defaultdict(list)
        names = [name for name in tier if wanted in (None, name)]
        for file in files if names else ():
            try:
                if name := _table_format(file, names, problems) if tier is _TABLES else _claimant(file, names):
                    found[name].append(file)
            except InputError as error:
                if len(files) == 1:
                    raise
                problems.append(str(error))
        if len(found) > 1:
            raise several_releases([group[0] for group in found.values()])
        if found:
            return found.popitem()
    raise InputError(
        " ".join(
            [
                f"{path} was not recognised as a release{f' in the format {wanted}' if wanted else ''}.",
                *list(dict.fromkeys(problems))[:2],
                f"Name a file, folder or zip in one of these formats: {', '.join(FORMATS)}. {sheet.NEEDS}",
            ]
        )
    )


def _claimant(file: Path, names: Iterable[str]) -> str:
    return next((name for name in names if (_SETS | _DOCUMENTS)[name](file)), "")


def _table_format(file: Path, names: Iterable[str], problems: list[str]) -> str:
    if kind_of(file) not in _TABLE_KINDS:
        return ""
    tables = read_tables(file, _recognise)
    name = next((name for name in names if any(map(_TABLES[name], tables))), "")
    # A text file that is no table comes back as one cell of text.
    if not name and tables[0].columns != ("id", "text"):
        problems.append(f"{columns_seen(tables[:1])}.")
    return name


def _recognise(cells: Sequence[str]) -> int:
    return max(
        sheet.recognise(cells), *(len(positions(one, cells)) for one in (icd11.HEADERS, mkb10.HEADERS, atc.HEADERS))
    )


def _checked(path: Path, facts: Iterable[Fact]) -> Iterator[Fact]:
    with _errors(path):
        rest = iter(facts)
        for fact in rest:
            yield fact
            if isinstance(fact, Entry):
                yield from rest
                return
    raise InputError(f"{path} holds no concepts. Check that it is the release itself. {AGAIN}")


@contextmanager
def _errors(path: Path) -> Iterator[None]:
    try:
        with zip_errors(path):
            yield
    except RecursionError:
        raise InputError(f"{path} is nested deeper than any release. {AGAIN}") from None
