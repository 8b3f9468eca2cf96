"""Shares and disproportionality, from an index."""
