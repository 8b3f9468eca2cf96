"""The misspellings that are forgiven in a name: sounding the same, the other alphabet, and one slip of a long word."""

import re
from functools import lru_cache

# Shorter words have too many real neighbours.
SHORTEST_MISSPELT, SHORTEST_WITH_SLIP = 6, 8
# About how often each kind of approximate match is right.
SOUNDS_ALIKE, HAS_SLIP = 0.9, 0.8

_ENDINGS = re.compile(r"(?<=...)(?:ами|ями|[ое]го|[ое]му|[ыиоеая][мх]|[ое]в|[аяуюеыиоьй]|'s){1,3}$")
_SOUNDS = str.maketrans("оеэыйяoey", "аиииииaii", "ьъ'")
_AT_THE_END = str.maketrans("дз", "тс")
_DOUBLED = re.compile(r"(\D)\1+")
_DIGRAPHS = {"shch": "щ", "sh": "ш", "zh": "ж", "ch": "х", "kh": "х", "ph": "ф", "th": "т", "ts": "ц", "tz": "ц"}
_DIGRAPHS |= {"qu": "кв", "yu": "у", "ya": "я", "c": "ц", "x": "кс"}
_DIGRAPH = re.compile("|".join(_DIGRAPHS).replace("|c|", "|c(?=[eiy])|"))
_TO_CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwyz", "абкдефггииклмнопкрстуввиз")
# Russian spells one Latin letter either way.
_EITHER = str.maketrans("зхчю", "сггу")
_VOWELS = "аеиоуыэюяaeiouy"


@lru_cache(maxsize=20_000)
def base(form: str) -> str:
    """A name without its Russian case ending."""
    return _ENDINGS.sub("", form)


def sound(form: str) -> str:
    sounds = _DOUBLED.sub(r"\1", form.replace("ph", "f").translate(_SOUNDS))
    return sounds[:-1] + sounds[-1:].translate(_AT_THE_END)


def in_either_alphabet(form: str) -> str:
    """The same for "cetirizine" and "цетиризина"."""
    cyrillic = _DIGRAPH.sub(lambda letters: _DIGRAPHS[letters[0]], form).translate(_TO_CYRILLIC)
    return sound(base(cyrillic).translate(_EITHER))


def is_slip(word: str, name: str) -> bool:
    """A letter more or less, two swapped, or another vowel. Real drugs may differ in a consonant, or at an end."""
    if len(name) < SHORTEST_WITH_SLIP or abs(len(word) - len(name)) > 1:
        return False
    at = next((at for at, pair in enumerate(zip(word, name, strict=False)) if pair[0] != pair[1]), 0)
    own, other = word[at:], name[at:]
    if not at:
        return False
    is_swap = own[:2] == other[1::-1] and own[2:] == other[2:]
    is_vowel = own[0] in _VOWELS and other[0] in _VOWELS and len(own) > 1 and own[1:] == other[1:]
    return is_swap or is_vowel or own[1:] == other or own == other[1:]


def unslipped_parts(name: str) -> tuple[str, str]:
    """A slip leaves at least one of these as it is."""
    return name[:3], f"{name[:1]}-{name[-3:]}"
