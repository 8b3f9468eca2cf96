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
        levels = self._release.summary.levels
        if (
            self._level
            and self._level not in levels
            and not (self._level.isdecimal() and int(self._level) and not any(map(str.isdecimal, levels)))
        ):
            choices = [*levels, *["a depth from 1"] * (not any(map(str.isdecimal, levels)))]
            raise InputError(f'{self.system} has no level "{level}". Choose {", ".join(choices)}.')
        if self.system not in BUILT_IN and not all(is_coded):
            raise InputError(
                f"The index has reviews that were coded before {self.system} was imported. "
                "Recode them with `medsem index --into INDEX`."
            )

    def _groups(self, code: str) -> Sequence[Node]:
        """A code that stands above the level, or outside the release, is a group of its own."""
        node = self._release.current(code) or Node(code, code)
        if not self._level:
            return [node]
        line = [node.code, *self._release.ancestors(node.code)]
        if self._level in self._release.summary.levels:
            found = [own for own in map(self._release.node, line) if own and own.level == self._level]
            primary = {
                one.target for own in line for one in self._release.references(own) if one.closeness == "primary"
            }
            return [own for own in found if own.code in primary] or found or [node]
        reached = [own for own in line if not self._release.parents(own)]
        for _ in range(min(int(self._level) - 1, len(line))):
            reached = [own for own in line if not set(reached).isdisjoint(self._release.parents(own))]
        return list(filter(None, map(self._release.node, reached))) or [node]
