"""Concepts, imported thesauri, and the linker."""

from medsem.thesaurus.api import evaluate, import_release, list_systems, remove, show, train

__all__ = ["evaluate", "import_release", "list_systems", "remove", "show", "train"]
