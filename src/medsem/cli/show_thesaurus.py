"""Printing codes, systems, trees and a linker's scores."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from medsem.cli.show import plain, table

if TYPE_CHECKING:
    from medsem.thesaurus.api import Linked
    from medsem.thesaurus.store.systems import Summary

_TERMS_SHOWN = 15


def linked(results: Sequence[Linked]) -> None:
    rows = []
    for one in results:
        own = [(c.system, c.code, c.name + " (retired)" * c.is_retired, f"{c.score:.2f}") for c in one.codes]
        rows += [(one.term * (not at), *row) for at, row in enumerate(own or [("", "no code", "", "")])]
    table(("Term", "System", "Code", "Name", ">Score"), rows, "The sheet has no terms.")


def systems(summaries: Sequence[Summary]) -> None:
    rows = [
        (
            s.system,
            s.release,
            *(f"{n:,}" for n in (s.concepts, s.retired, s.terms)),
            *map(", ".join, (s.languages, s.levels)),
        )
        for s in summaries
    ]
    table(("System", "Release", ">Concepts", ">Retired", ">Terms", "Languages", "Levels"), rows, "")


def concept(about: Mapping[str, Any]) -> None:
    print(plain(" ".join(filter(None, (about["system"], about["release"] and f"({about['release']})")))))
    if "code" not in about:
        print(*_tree(about, ""), sep="\n")
        return
    for number, path in enumerate(about["paths"], 1):
        for depth, node in enumerate([*path, about]):
            print("   " * (depth - 1) + "└─ " * bool(depth) + _title(node))
        if number == len(about["paths"]):
            print(*_tree(about, "   " * len(path)), sep="\n")
    brands = about.get("brands", ())
    terms = [term["text"] for term in about["terms"] if all(term["text"] != brand["name"] for brand in brands)]
    more = f"{len(terms) - _TERMS_SHOWN} more with --json"
    lists = {
        "Paths": ["there are more than these"] * about["has_more_paths"],
        "Replaced by": list(map(_title, about["successors"])),
        "Terms": terms[:_TERMS_SHOWN] + [more] * (len(terms) > _TERMS_SHOWN),
        "Codes": [f"{own['system']} {own['code']} ({own['closeness']})" for own in about["references"]],
        "Brands in public tables": [
            own["name"] + f" ({own['maker']})" * bool(own["maker"])
            for own in brands
            if own["source"] != "model-written"
        ],
        "Brands, model-written": [own["name"] for own in brands if own["source"] == "model-written"],
    }
    for name, items in lists.items():
        if items:
            print(plain(f"{name}: {'; '.join(items)}"))


def scores(result: Mapping[str, Any]) -> None:
    rows = [
        ("Accuracy of the best code", result["accuracy"], "95%: {} to {}".format(*result["accuracy_interval"])),
        ("Accuracy on unseen terms", result["unseen"]["accuracy"], f"{result['unseen']['terms']:,} terms"),
        ("Coded", result["coded"], f"with a score of {result['min_score']} or more"),
        ("Precision of those codes", result["precision"], ""),
        ("Calibration error", result["calibration_error"], "the mean gap between score and accuracy"),
        *((f"Accuracy in fold {number}", own, "") for number, own in enumerate(result.get("folds", ()), 1)),
    ]
    table((f"{result['terms']:,} terms", ">%", ""), [(name, f"{value:.1f}", note) for name, value, note in rows], "")


def _title(node: Mapping[str, Any]) -> str:
    notes = ", ".join(filter(None, (node["level"], "retired" * node["retired"])))
    name = node["name"] * (node["name"] != node["code"])
    return plain("  ".join(filter(None, (node["code"], name, notes and f"[{notes}]"))))


def _tree(node: Mapping[str, Any], indent: str) -> Iterator[str]:
    more = node["more_children"] if node["children"] else 0
    for number, child in enumerate(node["children"], 1):
        is_last = number == len(node["children"]) and not more
        hidden = f"  (+{child['more_children']})" * bool(child["more_children"] and not child["children"])
        yield indent + ("└─ " if is_last else "├─ ") + _title(child) + hidden
        yield from _tree(child, indent + ("   " if is_last else "│  "))
    yield from [f"{indent}└─ and {more:,} more"] * bool(more)
