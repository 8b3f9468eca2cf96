"""Mentions, status and relations in drug reviews."""

from medsem.reviews.api import convert, evaluate, stats, train

__all__ = ["convert", "evaluate", "stats", "train"]
