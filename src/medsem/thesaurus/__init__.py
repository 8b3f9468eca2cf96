"""Concepts, the starter vocabulary and the linker."""
