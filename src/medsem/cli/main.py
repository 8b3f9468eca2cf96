"""The commands of the main job."""

import gc
import io
import sys
import warnings
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import medsem
from medsem.cli import reviews, show, thesaurus
from medsem.cli.options import AsJson, DrugColumn, IdColumn, Index, Linker, Model, Store, TextColumn, Workers
from medsem.errors import InputError, InputWarning

app = typer.Typer(
    help="Turn patients' drug reviews into coded findings, a searchable index and a safety report.",
    epilog="Example: medsem demo",
    no_args_is_help=True,
    add_completion=False,
    # Plain help starts three times faster than rich's.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.add_typer(reviews.app, name="reviews")
app.add_typer(thesaurus.app, name="thesaurus")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"medsem {medsem.__version__}")
        raise typer.Exit


@app.callback()
def _before_command(
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    pass


@app.command(epilog="Example: medsem demo --into my-demo")
def demo(
    into: Annotated[Path, Option(metavar="FOLDER", help="Where to put the files.")] = Path("medsem-demo"),
    as_json: AsJson = False,
) -> None:
    """Run the main job on invented sample reviews."""
    with show.progress("Indexing") as progress:
        result = medsem.demo(into, progress=progress)
    paths = {"index": result.index, "workbook": result.workbook, "report": result.html}
    if as_json:
        show.json_lines([{name: str(path) for name, path in paths.items()} | result.account.to_json()])
        return
    show.account(result.account)
    for name, path in paths.items():
        print(f"{name.title() + ':':9} {path.resolve()}")


@app.command(epilog='Example: medsem annotate --text "От нурофена тошнило"')
def annotate(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A table, a text file, or a folder of them.")] = None,
    text: Annotated[str | None, Option(help="One review, instead of a file.")] = None,
    as_json: AsJson = False,
    model: Model = "default",
    linker: Linker = "default",
    store: Store = None,
    workers: Workers = None,
    id_column: IdColumn = None,
    text_column: TextColumn = None,
    drug_column: DrugColumn = None,
) -> None:
    """Find and code the drugs, reactions and complaints in reviews."""
    # On a terminal the results are their own progress.
    with show.progress("Annotating", enabled=file is not None and not sys.stdout.isatty()) as progress:
        annotations = medsem.annotate(
            file,
            text=text,
            model=model,
            linker=linker,
            store=store,
            workers=workers,
            id_column=id_column,
            text_column=text_column,
            drug_column=drug_column,
            progress=progress,
        )
        if as_json:
            show.json_lines(annotation.to_json() for annotation in annotations)
        else:
            show.findings(annotations)


@app.command(epilog="Example: medsem index reviews.xlsx --into reviews.medsem")
def index(
    into: Annotated[Path, Option(metavar="INDEX", help="The index file. It is made if need be.")],
    sources: Annotated[
        list[Path] | None,
        Argument(metavar="[SOURCE]...", help="CSV, TSV, XLSX, XLS, Parquet or JSON Lines, or a folder of text files."),
    ] = None,
    id_column: IdColumn = None,
    text_column: TextColumn = None,
    drug_column: DrugColumn = None,
    date_column: Annotated[str | None, Option(metavar="C", help="The column of dates.")] = None,
    rating_column: Annotated[str | None, Option(metavar="C", help="The column of ratings.")] = None,
    date_order: Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read dates like 01/02/2024.")] = None,
    model: Model = "default",
    linker: Linker = "default",
    store: Store = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Add reviews to an index. Running it again adds only what is new, and recodes for new thesauri."""
    with show.progress("Indexing") as progress:
        account = medsem.index(
            *(sources or ()),
            into=into,
            model=model,
            linker=linker,
            store=store,
            workers=workers,
            id_column=id_column,
            text_column=text_column,
            drug_column=drug_column,
            date_column=date_column,
            rating_column=rating_column,
            date_order=date_order,
            progress=progress,
        )
    for note in (note for source in account.sources for note in source.notes):
        show.warning(note)
    if as_json:
        show.json_lines([account.to_json()])
    else:
        show.account(account)


@app.command(epilog='Example: medsem search reviews.medsem "тошнота нурофен"')
def search(
    index: Index,
    query: Annotated[
        str, Argument(metavar="QUERY", help="Words that a review must all have, in any form, or concept:CODE.")
    ],
    limit: Annotated[int, Option(metavar="N", help="How many reviews to show.")] = 20,
    store: Store = None,
    as_json: AsJson = False,
) -> None:
    """Find reviews by their words and codes."""
    hits = medsem.search(index, query, limit=limit + 1 if limit > 0 else limit, store=store)
    if as_json:
        show.json_lines(hit.to_json() for hit in hits[:limit])
    else:
        show.hits(hits[:limit])
    if len(hits) > limit:
        print(f"These are the best {limit}. Raise --limit for more.", file=sys.stderr)


@app.command(epilog="Example: medsem signals reviews.medsem")
def signals(
    index: Index,
    every_pair: Annotated[bool, Option("--all", help="List every pair in the table, as JSON always does.")] = False,
    drugs_by: Annotated[str | None, Option(metavar="SYSTEM[:LEVEL]", help="Such as atc:3.")] = None,
    reactions_by: Annotated[
        str | None, Option(metavar="SYSTEM[:LEVEL]", help="Such as meddra:pt or icd10:chapter.")
    ] = None,
    store: Store = None,
    as_json: AsJson = False,
) -> None:
    """List the reactions that are reported disproportionately for a drug."""
    found = medsem.signals(index, drugs_by=drugs_by, reactions_by=reactions_by, store=store)
    if as_json:
        show.json_lines(signal.to_json() for signal in found)
    else:
        show.signals(found, every_pair)


@app.command(epilog="Example: medsem report reviews.medsem --output report.html")
def report(
    index: Index,
    output: Annotated[Path, Option(metavar="FILE", help="An .html or .xlsx file.")],
    title: Annotated[str | None, Option(help="The heading. By default, the index's name.")] = None,
    include_column: Annotated[
        list[str] | None, Option(metavar="C", help="Also show this column of the sources. May be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the safety report, as one web page or as a workbook."""
    with show.progress("Writing the report"):
        path = medsem.report(index, output, title=title, include_columns=include_column or ())
    if as_json:
        show.json_lines([{"report": str(path)}])
    else:
        print(f"Report: {path.resolve()}")


app.command(epilog='Example: medsem link тошнило "felt queasy" --system icd10')(thesaurus.link)


def main() -> None:
    # Loading dictionaries makes many objects and no garbage, so the collector's usual pace only slows the start.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would otherwise get a code page that lacks most of a review's characters.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_: show.warning(str(message))
        try:
            app(prog_name="medsem")
        except (InputError, OSError) as error:
            show.warning(str(error), "Error")
            sys.exit(2)
        finally:
            # Spares the collector a last walk through the dictionaries.
            gc.freeze()
