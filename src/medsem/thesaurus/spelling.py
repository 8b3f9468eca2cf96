"""The misspellings that the linker forgives: those that leave a word sounding the same."""

import re

APPROXIMATE = 0.8
# Shorter words have too many real neighbours.
SHORTEST_MISSPELT = 6

_SOUNDS_ALIKE = str.maketrans("оеэыйяoey", "аиииииaii", "ьъ'")
_DOUBLED = re.compile(r"(\D)\1+")


def sound(form: str) -> str:
    return _DOUBLED.sub(r"\1", form.replace("ph", "f").translate(_SOUNDS_ALIKE))
