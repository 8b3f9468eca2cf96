"""`medsem.link`, and the functions of `medsem.thesaurus`. Each imports what it needs when called."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medsem.errors import InputError, InputWarning
from medsem.thesaurus.systems import user_system

if TYPE_CHECKING:
    from medsem.records import AnyPath, Code, Progress
    from medsem.thesaurus.sheets import Example
    from medsem.thesaurus.store.systems import Summary, System

MIN_SCORE = 0.4
_BATCH = 1000
_LONGEST_TERM = 1000


@dataclass(frozen=True)
class Linked:
    """`row` is the term's row in a sheet."""

    term: str
    codes: tuple[Code, ...]
    row: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {"term": self.term, "codes": [code.to_json() for code in self.codes]} | (
            {"row": self.row} if self.row else {}
        )


def link(
    *terms: str,
    system: str | Sequence[str] = (),
    context: str = "",
    file: AnyPath | None = None,
    column: str | None = None,
    context_column: str | None = None,
    output: AnyPath | None = None,
    min_score: float = MIN_SCORE,
    model: AnyPath = "default",
    store: AnyPath | None = None,
    progress: Progress | None = None,
) -> list[Linked]:
    """The codes of each term, or of each row of a sheet's column. Without `system`, in the same systems as `annotate`.

    `output` is a workbook to write them to.
    """
    from medsem.thesaurus.linking.linker import choose_coding, open_linker
    from medsem.thesaurus.linking.phrases import read_phrase
    from medsem.thesaurus.sheets import Example, check_output, read_terms, write_codes

    if bool(terms) == (file is not None):
        raise InputError("Give either terms or --file.")
    if not 0 <= min_score <= 1:
        raise InputError(f"--min-score is {min_score}. Give a number from 0 to 1.")
    if not all(isinstance(term, str) for term in terms):
        raise InputError("Each term is a string. To link a list of them, write link(*terms).")
    if output:
        check_output(Path(output), file)
    rows = [Example(term) for term in terms] if file is None else read_terms(Path(file), column, context_column)
    if long := next((row for row in rows if len(row.term) > _LONGEST_TERM), None):
        place = f"{file}, row {long.row}" if file else long.term[:30] + "..."
        raise InputError(f"{place}: a term has at most {_LONGEST_TERM:,} characters. For texts, use `medsem annotate`.")
    results: list[Linked] = []
    with open_linker(choose_coding(model, store)) as linker:
        systems = [system] if isinstance(system, str) else system
        targets = [linker.target(name) for name in dict.fromkeys(map(user_system, systems))]
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            phrases = [read_phrase(row.term, row.context or context) for row in batch]
            if targets:
                found = [sum(own, ()) for own in zip(*(one.link(phrases, min_score) for one in targets), strict=True)]
            else:
                found = linker.usual_codes(phrases, min_score)
            results += [Linked(row.term, codes, row.row or None) for row, codes in zip(batch, found, strict=True)]
            if progress:
                progress(len(results), len(rows))
    if output:
        write_codes([(one.row, one.term, one.codes) for one in results], Path(output))
    return results


def import_release(
    *paths: AnyPath,
    system: str | None = None,
    format: str | None = None,  # noqa: A002
    release: str | None = None,
    store: AnyPath | None = None,
) -> Summary:
    """Loads a release, in the place of the system's last one. Several paths are parts of one, such as its languages."""
    from itertools import chain

    from medsem.formats.database import transaction, writing
    from medsem.models.folder import open_model
    from medsem.records import OWN_SYSTEM
    from medsem.thesaurus.linking.model import TASK, load_linker
    from medsem.thesaurus.releases import read_release
    from medsem.thesaurus.store.importing import save_facts, save_keys
    from medsem.thesaurus.store.systems import STORE, store_path, systems_in
    from medsem.thesaurus.store.vectors import save_vectors

    parts = [read_release(Path(path), format) for path in paths]
    if len(names := {user_system(system or part.system) for part in parts}) != 1:
        raise InputError(
            f"These are releases of {len(names)} systems ({', '.join(sorted(names))}). "
            "Import one at a time, or join them with --system."
        )
    if (name := names.pop()) == OWN_SYSTEM or not name:
        raise InputError(f'"{name}" is no name for an imported system. Give another with --system.')
    version = release or " + ".join(dict.fromkeys(part.version for part in parts if part.version))
    encoder = load_linker(open_model("default", TASK)).encoder
    with writing(store_path(store, must_exist=False), STORE) as database, transaction(database):
        notes = save_facts(database, name, version, chain.from_iterable(part.facts for part in parts))
        save_keys(saved := systems_in(database)[name])
        save_vectors(saved, encoder)
    for note in notes:
        warnings.warn(f"{name}: {note}", InputWarning, stacklevel=2)
    return saved.summary


def list_systems(*, store: AnyPath | None = None) -> list[Summary]:
    """The imported systems, then the built-in ones that no import has replaced."""
    from medsem.thesaurus.store.built_in import BUILT_IN, find_system
    from medsem.thesaurus.store.systems import imported_systems, store_path

    with imported_systems(store_path(store)) as imported:
        return [find_system(name, imported).summary for name in dict.fromkeys([*imported, *BUILT_IN])]


def show(system: str, code: str | None = None, *, depth: int = 1, store: AnyPath | None = None) -> dict[str, Any]:
    """A concept with its terms, references, paths from the top, and tree of narrower concepts; or a system's top."""
    from medsem.thesaurus.store.built_in import find_system
    from medsem.thesaurus.store.systems import imported_systems, store_path
    from medsem.thesaurus.store.trees import describe

    with imported_systems(store_path(store)) as imported:
        return describe(find_system(user_system(system), imported, with_keys=bool(code)), code, depth)


def remove(system: str, *, store: AnyPath | None = None) -> None:
    from medsem.formats.database import transaction, writing
    from medsem.thesaurus.store.importing import remove_system
    from medsem.thesaurus.store.systems import STORE, imported_systems, store_path, systems_in

    with imported_systems(path := store_path(store)) as imported:
        if (name := user_system(system)) not in imported:
            raise InputError(f'"{system}" has not been imported. The store has: {", ".join(imported) or "nothing"}.')
    with writing(path, STORE) as database, transaction(database):
        remove_system(systems_in(database)[name])


def train(
    mappings: AnyPath,
    *,
    system: str,
    output: AnyPath,
    test: AnyPath | None = None,
    term_column: str | None = None,
    code_column: str | None = None,
    model: AnyPath = "default",
    store: AnyPath | None = None,
    terms: str = "",
    **settings: Any,
) -> Path:
    """Trains a linker for one system on a sheet of terms and codes, starting from `model`.

    `settings` are epochs, learning_rate and seed.
    """
    from medsem.models.folder import check_replaceable, open_model, require_training
    from medsem.thesaurus.linking.model import TASK, load_linker, save_linker
    from medsem.thesaurus.sheets import read_mappings
    from medsem.thesaurus.store.systems import imported_systems, store_path

    require_training()
    from medsem.thesaurus.training.run import Settings
    from medsem.thesaurus.training.users import train_on, write_card

    system, chosen = user_system(system), Settings(**settings)
    check_replaceable(Path(output), TASK)
    if test:
        read_mappings(Path(test), term_column, code_column)
    with imported_systems(store_path(store)) as imported:
        examples = _mappings(Path(mappings), term_column, code_column, system, imported)
        trained = train_on(load_linker(open_model(model, TASK)), system, imported.get(system), examples, chosen)
    folder = save_linker(trained, Path(output), chosen._asdict())
    columns = {"term_column": term_column, "code_column": code_column}
    scores = {Path(test).name: evaluate(test, system=system, model=output, store=store, **columns)} if test else {}  # type: ignore[arg-type]
    write_card(folder, [(Path(mappings).name, system, len(examples))], terms, scores)
    return Path(output)


def evaluate(
    mappings: AnyPath,
    *,
    system: str,
    folds: int | None = None,
    term_column: str | None = None,
    code_column: str | None = None,
    min_score: float = MIN_SCORE,
    model: AnyPath = "default",
    store: AnyPath | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """Scores in percent on a sheet of terms and codes. With `folds`, a linker is trained from `model` for each fold."""
    from medsem.models.folder import require_training
    from medsem.thesaurus.evaluation import accuracy, judge, scores
    from medsem.thesaurus.linking.linker import choose_coding, open_linker
    from medsem.thesaurus.linking.model import load_linker

    system = user_system(system)
    with open_linker(coding := choose_coding(model, store)) as linker:
        examples = _mappings(Path(mappings), term_column, code_column, system, linker.imported)
        if folds is None:
            if settings:
                raise InputError(f"{', '.join(settings)} would change nothing without --folds. Add it.")
            return {"system": system, **scores(judge(linker.target(system), examples), min_score)}
        require_training()
        from medsem.thesaurus.training.run import Settings
        from medsem.thesaurus.training.users import cross_validate

        verdicts = cross_validate(
            load_linker(coding.model), system, linker.imported.get(system), examples, folds, Settings(**settings)
        )
    by_fold = [accuracy([one for one in own if one.has_code]) for own in verdicts]
    return {"system": system, **scores([one for own in verdicts for one in own], min_score), "folds": by_fold}


def _mappings(
    path: Path, term_column: str | None, code_column: str | None, system: str, imported: Mapping[str, System]
) -> list[Example]:
    from medsem.thesaurus.sheets import read_mappings, with_known_codes
    from medsem.thesaurus.store.built_in import BUILT_IN, find_system

    if not system:
        raise InputError("--system has no letters. Give the name of the codes' system, such as meddra.")
    release = find_system(system, imported) if system in (*imported, *BUILT_IN) else None
    return with_known_codes(read_mappings(path, term_column, code_column), release, path)
