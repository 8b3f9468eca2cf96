"""The habits that ontologies share, whether written in OBO or in RDF."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from medsem.thesaurus.facts import Entry, Fact, Successor
from medsem.thesaurus.releases.problems import shown, warn


def release_date(version: str) -> str:
    """The date in "hp/releases/2025-01-16", and any other version as it is."""
    found = re.search(r"/(\d{4}-\d\d-\d\d)(/|$)", version)
    return found[1] if found else version


def without_obsolete(name: str) -> str:
    return re.sub(r"(?i)^obsolete[ :_]+(?=\S)", "", name)


def merged_codes(merged: Iterable[tuple[str, str]], is_retired: Mapping[str, bool]) -> Iterator[Fact]:
    """An alternative id is the code of a term merged into another, unless a current term still has it."""
    for old, code in merged:
        if is_retired.get(old, True):
            yield from (Entry(old, "", True), Successor(old, code))


def report_bare(path: Path, targets: Sequence[str]) -> None:
    if targets:
        warn(f"{path}: references with no system were not read, such as {shown(targets[0])} ({len(targets):,} in all).")
