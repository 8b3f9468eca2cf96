"""A linker for a user's own mappings: trained, cross-validated, and described in its card."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from medsem.errors import InputError
from medsem.learning.folds import assign_folds
from medsem.models.cards import markdown_table, megabytes, save_card, stated_terms
from medsem.models.folder import ModelFolder
from medsem.thesaurus.evaluation import Verdict, judge
from medsem.thesaurus.linking.model import LinkerModel
from medsem.thesaurus.linking.target import Target
from medsem.thesaurus.sheets import Example
from medsem.thesaurus.store.systems import System
from medsem.thesaurus.training.run import Settings, train_linker

_MOST_TERMS = 30


def train_on(
    start: LinkerModel, system: str, release: System | None, examples: Sequence[Example], settings: Settings
) -> LinkerModel:
    """The release's own terms for the mappings' codes are learnt with them."""
    if not (codes := sorted({one.code for one in examples if one.code})):
        raise InputError("No term has a code, so there is nothing to learn. Check the column of codes.")
    terms = [
        Example(term.text, code, is_real=False)
        for code in codes
        for term in (release.terms(code)[:_MOST_TERMS] if release else ())
    ]
    return train_linker(
        replace(start, is_users=True),
        {system: [*examples, *terms]},
        settings,
        lambda name, model: Target(name, model, release),
    )


def cross_validate(
    start: LinkerModel, system: str, release: System | None, examples: Sequence[Example], folds: int, settings: Settings
) -> list[list[Verdict]]:
    """The sheet's own folds are used if it has them. Otherwise copies of a term share a fold."""
    names = sorted({one.fold for one in examples})
    if names == [""]:
        numbers = assign_folds([one.term.lower() for one in examples], folds, settings.seed)
    elif len(names) == folds:
        numbers = [names.index(one.fold) for one in examples]
    else:
        raise InputError(f"--folds is {folds}, but the sheet's column of folds has {len(names)}. Give that number.")
    verdicts = []
    for fold in range(folds):
        rest, held = (
            [one for one, own in zip(examples, numbers, strict=True) if (own == fold) == is_held]
            for is_held in (False, True)
        )
        verdicts.append(judge(Target(system, train_on(start, system, release, rest, settings), release), held))
    return verdicts


def write_card(
    folder: ModelFolder, data: Sequence[Sequence[object]], terms: str, scores: dict[str, dict[str, Any]]
) -> None:
    """`data` has a row for each source: its name, system, and number of phrases."""
    rows = [
        (
            name,
            own["terms"],
            "{:.1f} ({} to {})".format(own["accuracy"], *own["accuracy_interval"]),
            *(f"{own[key]:.1f}" for key in ("coded", "precision", "calibration_error")),
        )
        for name, own in scores.items()
    ]
    sections = [
        f"# Linker {folder.version}",
        f"{megabytes(folder):.1f} MB. "
        + "; ".join(f"{name.replace('_', '-')} {value}" for name, value in folder.settings["training"].items())
        + ".",
        "## Training data",
        markdown_table(("Source", "System", "Phrases"), data),
        stated_terms(terms),
        "## Scores of the saved files",
        "In percent. Accuracy takes the best code always; the next two columns only codes that `link` gives by default."
        if rows
        else "No test sheet was given.",
        *[markdown_table(("Set", "Terms", "Accuracy", "Coded", "Precision", "Calibration error"), rows)] * bool(rows),
        "## Limits",
        "A code is not a diagnosis. Scores are calibrated for terms like those above. "
        "The files hold hashes of the training phrases, from which a guessed phrase can be confirmed.",
    ]
    save_card(folder, sections)
