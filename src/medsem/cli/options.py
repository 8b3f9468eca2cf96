"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Index = Annotated[Path, Argument(metavar="INDEX", help="An index made by `medsem index`.", show_default=False)]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
Model = Annotated[str, Option(metavar="M", help="A model folder, or a bundled model's name.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes to use. By default, one for each core.")]
IdColumn = Annotated[str | None, Option(metavar="C", help="The column of ids, if its header is unusual.")]
TextColumn = Annotated[str | None, Option(metavar="C", help="The column of review texts.")]
DrugColumn = Annotated[str | None, Option(metavar="C", help="The column naming the drug that a review is about.")]
Linker = Annotated[str, Option(metavar="M", help="A linker's folder, made by `medsem thesaurus train`.")]
Store = Annotated[
    Path | None,
    Option(
        metavar="FILE", help="The thesaurus store. By default $MEDSEM_STORE, or ~/.local/share/medsem/thesauri.sqlite."
    ),
]
