"""What all model cards share."""

from collections.abc import Iterable, Sequence

from medsem.formats.files import replacing
from medsem.models.folder import ModelFolder


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def megabytes(folder: ModelFolder) -> float:
    return sum((folder.path / name).stat().st_size for name in folder.checksums) / 1e6


def stated_terms(terms: str) -> str:
    return terms.strip() or "The data's terms of use were not stated."


def save_card(folder: ModelFolder, sections: Iterable[str]) -> None:
    with replacing(folder.path / "README.md") as draft:
        draft.write_text("\n\n".join(sections) + "\n", "utf-8")
