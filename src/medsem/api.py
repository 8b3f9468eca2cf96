"""The public functions. Each imports its rooms when called, so that `import medsem` and `--help` are instant."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from medsem.errors import InputError, InputWarning

if TYPE_CHECKING:
    from medsem.formats.values import DateOrder
    from medsem.indexing.account import Account
    from medsem.indexing.search import Hit
    from medsem.records import Annotation, AnyPath, Progress
    from medsem.safety.signals import Signal


@dataclass(frozen=True)
class Demo:
    account: Account
    index: Path
    html: Path
    workbook: Path


def annotate(
    source: AnyPath | None = None,
    *,
    text: str | None = None,
    model: AnyPath = "default",
    linker: AnyPath = "default",
    store: AnyPath | None = None,
    workers: int | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    drug_column: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Annotation]:
    """The findings of one `text`, or of each record of a file or folder, in order.

    Rows that cannot be read raise InputError after all the others have been given.
    """
    from medsem.formats.reviews import Reading, open_sources, typed_record
    from medsem.models.folder import open_model
    from medsem.reviews.streams import annotate_records, annotate_sources
    from medsem.thesaurus.linking.linker import choose_coding

    if (source is None) == (text is None):
        raise InputError("Give either a file or --text.")
    folder, coding = open_model(model, "reviews"), choose_coding(linker, store)
    if source is None:
        return annotate_records([typed_record(text or "")], 1, folder, coding, workers, progress)
    sources = open_sources(Path(source), Reading(id_column, text_column, drug_column))
    for note in (note for one in sources for note in one.notes):
        warnings.warn(note, InputWarning, stacklevel=2)
    return annotate_sources(sources, folder, coding, workers, progress)


def index(
    *sources: AnyPath,
    into: AnyPath,
    model: AnyPath = "default",
    linker: AnyPath = "default",
    store: AnyPath | None = None,
    workers: int | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    drug_column: str | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    date_order: DateOrder | None = None,
    progress: Progress | None = None,
) -> Account:
    """Adds what is new in the sources to the index, and accounts for every row. All sources are checked first.

    Then recodes the reviews that other thesauri coded. With no sources, it does only that.
    """
    from medsem.formats.reviews import Reading, open_sources
    from medsem.indexing.run import run_index
    from medsem.models.folder import open_model
    from medsem.thesaurus.linking.linker import choose_coding

    if not sources and not Path(into).exists():
        raise InputError(f"There is no index {into} to recode. Give at least one file or folder of reviews.")
    if date_order not in (None, "dmy", "mdy"):
        raise InputError(f"--date-order is {date_order!r}. Give dmy or mdy.")
    folder, coding = open_model(model, "reviews"), choose_coding(linker, store)
    reading = Reading(id_column, text_column, drug_column, date_column, rating_column, date_order)
    paths = {Path(source).resolve(): Path(source) for source in sources}.values()
    opened = [source for path in paths for source in open_sources(path, reading)]
    return run_index(opened, Path(into), folder, coding, workers, progress)


def search(index: AnyPath, query: str, *, limit: int | None = 20, store: AnyPath | None = None) -> list[Hit]:
    """The reviews that have every word of the query in any form, and every `concept:CODE`, best first."""
    from medsem.indexing import search as word_search
    from medsem.indexing.store import reading
    from medsem.thesaurus.store.systems import store_path

    with reading(Path(index)) as database:
        return word_search.search(database, query, limit, store_path(store))


def signals(
    index: AnyPath, *, drugs_by: str | None = None, reactions_by: str | None = None, store: AnyPath | None = None
) -> list[Signal]:
    """Each drug and reaction that some review reports, with its cells and measures. Flagged pairs come first.

    They are counted by medsem's concepts, or by a system and level such as "atc:3" or "meddra:pt".
    """
    from medsem.indexing.store import reading
    from medsem.safety.signals import find_signals

    with reading(Path(index)) as database:
        if not drugs_by and not reactions_by:
            return find_signals(database)
        from medsem.safety.grouping import Grouping
        from medsem.thesaurus.store.systems import imported_systems, store_path

        with imported_systems(store_path(store)) as imported:
            return find_signals(
                database, *(Grouping(by, imported, database) if by else None for by in (drugs_by, reactions_by))
            )


def report(index: AnyPath, output: AnyPath, *, title: str | None = None, include_columns: Sequence[str] = ()) -> Path:
    """Writes the safety report as .html or .xlsx. Other columns of the sources are shown only if included."""
    from medsem.formats.files import replacing
    from medsem.indexing.store import is_source, reading
    from medsem.reports.content import gather

    index, output = Path(index), Path(output)
    include_columns = [include_columns] if isinstance(include_columns, str) else include_columns
    if output.suffix.lower() in (".html", ".htm"):
        from medsem.reports.html import write_html as write
    elif output.suffix.lower() == ".xlsx":
        from medsem.reports.workbook import write_workbook as write
    else:
        raise InputError(f"{output}: a report is an .html or an .xlsx file. Give --output one of those endings.")
    with reading(index) as database:
        if output.exists() and (output.samefile(index) or is_source(database, output)):
            raise InputError(
                f"{output} is the index or one of its sources, and would be lost. Choose another --output."
            )
        content = gather(database, include_columns)
    with replacing(output) as draft:
        write(content, title or index.stem, draft)
    return output


def demo(into: AnyPath = "medsem-demo", *, progress: Progress | None = None) -> Demo:
    """Indexes the bundled invented reviews, and writes both reports into a folder."""
    from medsem.formats.files import replacing

    bundled = Path(__file__).parent / "samples" / "invented-reviews.csv"
    sample, path = Path(into, bundled.name), Path(into, "demo.medsem")
    if not sample.exists():
        with replacing(sample) as draft:
            draft.write_bytes(bundled.read_bytes())
    account = index(sample, into=path, progress=progress)
    outputs = (Path(into, f"demo-report.{ending}") for ending in ("html", "xlsx"))
    return Demo(account, path, *(report(path, output, title="Invented sample reviews") for output in outputs))
