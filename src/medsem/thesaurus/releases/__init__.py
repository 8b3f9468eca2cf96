"""Readers of thesaurus releases as their publishers ship them."""

from medsem.thesaurus.releases.choice import FORMATS, read_release

__all__ = ["FORMATS", "read_release"]
