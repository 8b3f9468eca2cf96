"""`medsem link` and `medsem thesaurus`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import medsem
from medsem.cli import show as printing
from medsem.cli import show_thesaurus
from medsem.cli.options import AsJson, Linker, Store
from medsem.thesaurus.api import MIN_SCORE

app = typer.Typer(
    help="Import and browse thesauri, and train and score linkers.",
    epilog="Example: medsem thesaurus import hp.obo",
    no_args_is_help=True,
    rich_markup_mode=None,
)

SystemName = Annotated[str, Argument(metavar="SYSTEM", help="A name from `medsem thesaurus list`.")]
Mappings = Annotated[Path, Argument(metavar="MAPPINGS", help="A sheet of terms with their right codes.")]
CodedIn = Annotated[str, Option(metavar="S", help="The system that the codes belong to.")]
TermColumn = Annotated[str | None, Option(metavar="C", help="The column of terms, if its header is unusual.")]
CodeColumn = Annotated[str | None, Option(metavar="C", help="The column of codes.")]
MinScore = Annotated[float, Option(metavar="P", help="Give no code that is less likely than this.")]


def link(
    terms: Annotated[list[str] | None, Argument(metavar="[TERM]...", help="Drugs, reactions or diagnoses.")] = None,
    system: Annotated[list[str] | None, Option(metavar="S", help="Only this system. May be repeated.")] = None,
    context: Annotated[str, Option(metavar="TEXT", help="The sentence that the terms stand in.")] = "",
    file: Annotated[Path | None, Option("--file", metavar="FILE", help="A sheet, instead of terms.")] = None,
    column: TermColumn = None,
    context_column: Annotated[str | None, Option(metavar="C", help="The column of each term's sentence.")] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write the codes to this .xlsx file.")] = None,
    min_score: MinScore = MIN_SCORE,
    model: Linker = "default",
    store: Store = None,
    as_json: AsJson = False,
) -> None:
    """Give terms their codes, or say that there is none."""
    with printing.progress("Linking", enabled=file is not None) as progress:
        results = medsem.link(
            *(terms or ()),
            system=system or (),
            context=context,
            file=file,
            column=column,
            context_column=context_column,
            output=output,
            min_score=min_score,
            model=model,
            store=store,
            progress=progress,
        )
    if as_json:
        printing.json_lines(one.to_json() for one in results)
    elif output:
        print(f"Coded {sum(bool(one.codes) for one in results):,} of {len(results):,} terms: {output.resolve()}")
    else:
        show_thesaurus.linked(results)


@app.command("import", epilog="Example: medsem thesaurus import MedAscii --system meddra")
def import_release(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="A release: its file, folder or zip.")],
    system: Annotated[str | None, Option(metavar="S", help="Its name here. By default, the release's own.")] = None,
    kind: Annotated[str | None, Option("--format", metavar="F", help="If it is not recognised.")] = None,
    release: Annotated[str | None, Option(metavar="R", help="Its version, if it does not state one.")] = None,
    store: Store = None,
    as_json: AsJson = False,
) -> None:
    """Load a release: UMLS, SNOMED CT, MedDRA, ICD, ATC, MeSH, OMOP, OBO, OWL, SKOS, FHIR, or a plain sheet."""
    with printing.progress("Importing"):
        summary = medsem.thesaurus.import_release(*paths, system=system, format=kind, release=release, store=store)
    if as_json:
        printing.json_lines([summary.to_json()])
    else:
        show_thesaurus.systems([summary])
        print("\nTo give an index these codes: medsem index --into INDEX")


@app.command("list", epilog="Example: medsem thesaurus list")
def list_systems(store: Store = None, as_json: AsJson = False) -> None:
    """List the imported and built-in systems."""
    summaries = medsem.thesaurus.list_systems(store=store)
    if as_json:
        printing.json_lines(summary.to_json() for summary in summaries)
    else:
        show_thesaurus.systems(summaries)


@app.command(epilog="Example: medsem thesaurus show medsem headache")
def show(
    system: SystemName,
    code: Annotated[str | None, Argument(metavar="[CODE]", help="A code or a term. By default, the top.")] = None,
    depth: Annotated[int, Option(metavar="N", help="Levels to show below it.")] = 1,
    store: Store = None,
    as_json: AsJson = False,
) -> None:
    """Show a concept in its tree, with its terms and its codes in other systems."""
    concept = medsem.thesaurus.show(system, code, depth=depth, store=store)
    if as_json:
        printing.json_lines([concept])
    else:
        show_thesaurus.concept(concept)


@app.command(epilog="Example: medsem thesaurus remove brands")
def remove(system: SystemName, store: Store = None, as_json: AsJson = False) -> None:
    """Take an imported system out of the store."""
    medsem.thesaurus.remove(system, store=store)
    if as_json:
        printing.json_lines([{"removed": system}])
    else:
        print(printing.plain(f"Removed {system}. An index loses its codes with: medsem index --into INDEX"))


@app.command(epilog="Example: medsem thesaurus train mappings.xlsx --system meddra --output my-linker")
def train(
    mappings: Mappings,
    system: CodedIn,
    output: Annotated[Path, Option(metavar="FOLDER", help="The model folder to write.")],
    test: Annotated[Path | None, Option(metavar="FILE", help="Other mappings, scored in the card.")] = None,
    term_column: TermColumn = None,
    code_column: CodeColumn = None,
    model: Annotated[str, Option(metavar="M", help="The linker to start from.")] = "default",
    epochs: Annotated[int | None, Option(help="Passes over the mappings.")] = None,
    seed: Annotated[int, Option(help="Seeds every random choice.")] = 0,
    terms: Annotated[str, Option(help="The data's credits and terms of use, for the card.")] = "",
    store: Store = None,
    as_json: AsJson = False,
) -> None:
    """Train a linker on your own mappings."""
    printing.log_to_stderr()
    path = medsem.thesaurus.train(
        mappings,
        system=system,
        output=output,
        test=test,
        term_column=term_column,
        code_column=code_column,
        model=model,
        store=store,
        terms=terms,
        seed=seed,
        **({} if epochs is None else {"epochs": epochs}),
    )
    printing.trained(path, as_json)


@app.command(epilog="Example: medsem thesaurus evaluate mappings.xlsx --system icd10")
def evaluate(
    mappings: Mappings,
    system: CodedIn,
    folds: Annotated[int | None, Option(metavar="K", help="Train anew on K folds: the sheet's, if it has any.")] = None,
    term_column: TermColumn = None,
    code_column: CodeColumn = None,
    min_score: MinScore = MIN_SCORE,
    model: Linker = "default",
    store: Store = None,
    as_json: AsJson = False,
) -> None:
    """Score a linker on terms whose codes are known."""
    printing.log_to_stderr()
    scores = medsem.thesaurus.evaluate(
        mappings,
        system=system,
        folds=folds,
        term_column=term_column,
        code_column=code_column,
        min_score=min_score,
        model=model,
        store=store,
    )
    if as_json:
        printing.json_lines([scores])
    else:
        show_thesaurus.scores(scores)
