"""Printing. Users' text is shown as text: neither rich's markup nor a terminal's escape codes act in it."""

from __future__ import annotations

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.text import Text

    from medsem.indexing.account import Account
    from medsem.indexing.search import Hit
    from medsem.records import Annotation, Mention, Progress
    from medsem.safety.disproportionality import Estimate
    from medsem.safety.signals import Signal

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_LINE_BREAKS_IN_JSON = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}
_SIGNALS_SHOWN = 20
_LOG_SECONDS = 30


def json_lines(items: Iterable[Mapping[str, Any]]) -> None:
    for item in items:
        print(json.dumps(item, ensure_ascii=False).translate(_LINE_BREAKS_IN_JSON))


def warning(message: str, kind: str = "Warning") -> None:
    print(f"{kind}:", "\n".join(map(plain, message.split("\n"))), file=sys.stderr)


def log_to_stderr() -> None:
    import logging

    logger = logging.getLogger("medsem")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    logger.setLevel(logging.INFO)


@contextmanager
def progress(label: str, enabled: bool = True) -> Iterator[Progress | None]:
    """A bar on a terminal, and elsewhere a line now and then."""
    if not enabled:
        yield None
    elif sys.stderr.isatty():
        from rich import progress as bars
        from rich.console import Console

        with bars.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
    else:
        last = time.monotonic()

        def log(done: int, total: int) -> None:
            nonlocal last
            if time.monotonic() - last > _LOG_SECONDS:
                print(f"{label}: {done:,} of {total:,} rows", file=sys.stderr)
                last = time.monotonic()

        yield log


def trained(path: Path, as_json: bool) -> None:
    if as_json:
        json_lines([{"model": str(path)}])
    else:
        print(f"Model: {path.resolve()}\nCard:  {path.resolve() / 'README.md'}")


def account(result: Account) -> None:
    from medsem.formats.reviews import row_ranges

    for source in result.sources:
        columns = {**source.columns, "drug": source.columns.get("drug", "no column, so from the text")}
        print(plain(f"{source.name} ({', '.join(f'{role}: {name}' for role, name in columns.items())})"))
        print(f"  {'read':<15}{source.read:>9,}")
        for outcome, count in source.counts.items():
            reasons = [
                plain(f"  {reason}: row {row_ranges(rows, 8)}")
                for (kind, reason), rows in source.set_aside.items()
                if kind == outcome
            ]
            print(f"  {outcome.replace('_', ' '):<15}{count:>9,}" + f"\n{'':26}".join(reasons))
        if replaced := source.replaced:
            print(f"  {len(replaced):,} replaced an earlier text of the same id: row {row_ranges(replaced, 8)}")
    if result.recoded:
        print(f"Recoded for today's thesauri: {result.recoded:,}")
    print(f"Reviews in the index: {result.reviews:,}")


def findings(results: Iterable[Annotation]) -> None:
    for result in results:
        about = ", ".join(drug.name for drug in result.drugs)
        print(plain(f"{result.id} ({result.language}){about and ', about ' + about}"))
        rows = [
            (m.label, m.text, _status(m, result.text), _meaning(m), _other_codes(m), f"{m.score:.2f}")
            for m in result.mentions
        ]
        table(("Label", "Text", "Status", "Meaning", "Code", ">Score"), rows, "Nothing found.")
        print()
    print("A tag is not a diagnosis.")


def hits(results: Sequence[Hit]) -> None:
    rows = [(hit.id, f"{hit.source}, row {hit.row}", f"{hit.score:.2f}", _snippet(hit)) for hit in results]
    table(("Id", "Where", ">Score", "Text"), rows, "No review has all these words.")


def signals(results: Sequence[Signal], every_pair: bool) -> None:
    from medsem.safety.findings import CAUTION

    flagged = sum(signal.flagged for signal in results)
    shown = results if every_pair else results[: max(flagged, _SIGNALS_SHOWN)]
    rows = [
        (
            "*" * s.flagged,
            s.drug + " (retired)" * (s.drug_key in s.retired),
            s.reaction + " (retired)" * (s.reaction_key in s.retired) + " †" * bool(s.ror and s.note),
            *map(str, (s.a, s.b, s.c, s.d)),
            _interval(s.ror) or s.note,
            *(f"{estimate.value:.2f}" if estimate else "" for estimate in (s.prr, s.ic)),
        )
        for s in shown
    ]
    headers = ("", "Drug", "Reaction", ">a", ">b", ">c", ">d", ">ROR (95%)", ">PRR", ">IC")
    table(headers, rows, "No review ties a coded reaction to a drug.")
    if results:
        print(
            f"\n* Flagged: {flagged} of {len(results)} pairs." + " --all lists them all." * (len(shown) < len(results))
        )
        print("† A cell is zero, so 0.5 was added to each.")
        print("a, b: the drug's reviews with and without the reaction; c, d: other drugs' reviews.")
        print(CAUTION)


def table(headers: Sequence[str], rows: Sequence[Sequence[str | Text]], if_empty: str) -> None:
    """A header that starts with ">" is aligned right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        is_number = header.startswith(">")
        grid.add_column(
            header.lstrip(">"), justify="right" if is_number else "left", no_wrap=is_number, overflow="fold"
        )
    for row in rows:
        grid.add_row(*(Text(plain(cell)) if isinstance(cell, str) else cell for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(grid if rows else if_empty)


def _snippet(hit: Hit) -> Text:
    from rich.text import Text

    start = max(hit.spans[0][0] - 50, 0) if hit.spans else 0
    text = Text(plain(hit.text))
    for span in hit.spans:
        text.stylize("bold red", *span)
    return Text.assemble("…" * (start > 0), text[start : start + 140], "…" * (len(text) > start + 140))


def _status(mention: Mention, text: str) -> str:
    return f"{mention.status} ({text[slice(*mention.cue)]})" if mention.cue else mention.status


def _meaning(mention: Mention) -> str:
    """Its concepts, attributes and value."""
    parts = [*mention.concepts, *mention.attributes.values()]
    if value := mention.value:
        parts.append("-".join(f"{end:,.10g}" for end in sorted({value.low, value.high})) + f" {value.unit}")
    return ", ".join(parts)


def _other_codes(mention: Mention) -> str:
    return ", ".join(
        f"{code.system} {code.code}" + " (retired)" * code.is_retired
        for code in mention.codes
        if code.code not in mention.concepts
    )


def _interval(estimate: Estimate | None) -> str:
    return "{:.1f} ({:.1f}-{:.1f})".format(*estimate) if estimate else ""


def plain(text: str) -> str:
    return _CONTROL.sub(" ", text)
