"""Printing a model's scores and a corpus's counts."""

from collections.abc import Mapping
from typing import Any

from medsem.cli.show import plain, table


def scores(result: Mapping[str, Any]) -> None:
    groups = {f"{name} group": row for name, row in result.get("groups", {}).items()}
    rows = [
        (
            label,
            *(_percent(row.get(key)) for key in ("precision", "recall", "f1")),
            _interval(row),
            *(_percent(row.get(key)) for key in ("f1_partial", "f1_overlap")),
            str(row["mentions"]),
            "{f1:.1f} of {mentions}".format(**row["unseen"]) if row.get("unseen", {}).get("mentions") else "",
        )
        for label, row in {**result["labels"], **groups, "all (micro)": result}.items()
    ]
    headers = ("Label", ">Precision", ">Recall", ">F1", ">95%", ">Partial", ">Overlap", ">Mentions", ">Unseen F1")
    table(headers, rows, "")
    if choices := result.get("choices"):
        print()
        rows = [
            (name, *(_percent(row[key]) for key in ("precision", "recall", "f1")), str(row["mentions"]))
            for name, row in choices.items()
        ]
        table(("On right mentions", ">Precision", ">Recall", ">F1", ">Mentions"), rows, "")
    if relations := result.get("relations"):
        _relations(relations)
    if folds := result.get("folds"):
        each = ", ".join(map(_percent, folds["f1"]))
        print(f"\nF1 of each fold: {each}; mean {folds['mean']:.1f} ± {folds['deviation']:.1f}.")
    if curve := result.get("curve"):
        print()
        table((">Training texts", ">F1"), [(str(point["texts"]), _percent(point["f1"])) for point in curve], "")
    print("\n" + plain(f"Scheme {result['scheme']}, {result['reviews']} reviews."))


def stats(result: Mapping[str, Any]) -> None:
    rows = [
        (
            label,
            *(f"{row[key]:,}" for key in ("mentions", "words", "reviews")),
            f"{row['type_token_ratio']:.2f}",
            f"{1000 * row['saturation']:.1f}",
        )
        for label, row in {**result["labels"], "whole corpus": result}.items()
    ]
    table(("Label", ">Mentions", ">Words", ">Reviews", ">Type-token", ">Per 1,000 words"), rows, "")


def _relations(result: Mapping[str, Any]) -> None:
    rows = [
        (
            label,
            _percent(row["f1"]),
            _interval(row),
            _percent(row["f1_linking_all"]),
            str(row["pairs"]),
            str(row["linked"]),
        )
        for label, row in {**result["labels"], "several drugs": result["several_drugs"], "all": result}.items()
        if row["pairs"]
    ]
    print()
    table(("Relations on gold mentions", ">F1", ">95%", ">Linking all", ">Pairs", ">Linked"), rows, "")


def _percent(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _interval(row: Mapping[str, Any]) -> str:
    return "{:.0f}-{:.0f}".format(*row["f1_interval"])
