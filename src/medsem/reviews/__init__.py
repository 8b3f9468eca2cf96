"""Mentions, status and relations in drug reviews."""

from medsem.reviews.api import evaluate, train

__all__ = ["evaluate", "train"]
