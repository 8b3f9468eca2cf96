"""Counting drugs or reactions by a system's codes, at one of its levels."""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import cache

from medsem.errors import InputError
from medsem.thesaurus.store.built_in import BUILT_IN, empty_system, find_system
from medsem.thesaurus.store.systems import Node, System, systems_of
from medsem.thesaurus.systems import user_system


class Grouping:
    """From "meddra", "meddra:soc" or "atc:3". A level is the release's name for one, or a depth from the top."""

    def __init__(self, choice: str, imported: Mapping[str, System], index: sqlite3.Connection) -> None:
        name, _, level = choice.partition(":")
        self.system, self._level = user_system(name), level.strip().lower()
        versions = [version for (version,) in index.execute("SELECT DISTINCT thesaurus FROM reviews")]
        is_coded = [self.system in systems_of(version) for version in versions]
        # Of a system that was only trained, or is in another store, the index has the bare codes.
        is_bare = any(is_coded) and self.system not in (*imported, *BUILT_IN)
        if is_bare and self._level:
            raise InputError(f"The levels of {self.system} are not known. Import its release, or leave the level out.")
        self._release = empty_system(self.system) if is_bare else find_system(self.system, imported)
        self.groups = cache(self._groups)
        self._check_level()
        if self.system not in BUILT_IN and not all(is_coded):
            raise InputError(
                f"The index has reviews that were coded before {self.system} was imported. "
                "Recode them with `medsem index --into INDEX`."
            )

    def _check_level(self) -> None:
        levels = self._release.summary.levels
        takes_depth = not any(map(str.isdecimal, levels))
        is_depth = takes_depth and self._level.isdecimal() and int(self._level) > 0
        if self._level and self._level not in levels and not is_depth:
            choices = [*levels, *["a depth from 1"] * takes_depth]
            raise InputError(f'{self.system} has no level "{self._level}". Choose {", ".join(choices)}.')

    def _groups(self, code: str) -> Sequence[Node]:
        """A code that stands above the level, or outside the release, is a group of its own."""
        node = self._release.current(code) or Node(code, code)
        if not self._level:
            return [node]
        line = [node.code, *self._release.ancestors(node.code)]
        found = self._at_level(list(filter(None, map(self._release.node, line))))
        primary = {one.target for own in line for one in self._release.references(own) if one.closeness == "primary"}
        return [own for own in found if own.code in primary] or found or [node]

    def _at_level(self, line: Sequence[Node]) -> list[Node]:
        if self._level in self._release.summary.levels:
            return [own for own in line if own.level == self._level]
        reached = [own for own in line if not self._release.parents(own.code)]
        for _ in range(min(int(self._level) - 1, len(line))):
            above = {own.code for own in reached}
            reached = [own for own in line if above.intersection(self._release.parents(own.code))]
        return reached
