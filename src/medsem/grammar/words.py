"""What can be said of a word without its context: lemmas, part of speech, and whether it is in the dictionary."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from medsem.grammar.tokens import CYRILLIC, normalize

_LONGEST_WORD = 60
# Endings that Russian puts on the brand names and other nouns which its dictionary lacks.
_NOUN_ENDINGS = ("ами", "ями", "ом", "ем", "ой", "ей", "ов", "ах", "ам", "а", "я", "у", "ю", "е", "ы", "и", "ь", "о")


@dataclass(frozen=True, slots=True)
class Word:
    """`lemmas` come from all parses, likeliest first: the first parse of "отеки" is the verb "отечь"."""

    form: str
    lemmas: tuple[str, ...]
    part_of_speech: str = ""
    inflection: str = ""
    known: bool = False


@lru_cache(maxsize=50_000)
def analyze(token: str) -> Word:
    form = normalize(token)
    if len(form) > _LONGEST_WORD or not CYRILLIC.search(form):
        return Word(form, (english_singular(form),))
    parses = _analyzer().parse(form)
    known = _analyzer().word_is_known(form)
    lemmas = [normal_form.replace("ё", "е") for _, _, normal_form, _, _ in parses]
    if not known:
        # The guessed lemmas of an unknown word differ from case to case; its stem does not.
        lemmas += [_stem(form), form]
    tag = parses[0][1]
    return Word(form, tuple(dict.fromkeys(lemmas)), str(tag.POS or ""), str(tag.case or tag.tense or ""), known)


def _stem(form: str) -> str:
    """A Russian noun without its case ending."""
    for ending in _NOUN_ENDINGS:
        if form.endswith(ending) and len(form) - len(ending) >= 3:
            return form[: -len(ending)]
    return form


def english_singular(form: str) -> str:
    if len(form) < 4 or not form.endswith("s") or form.endswith(("ss", "us", "is")):
        return form
    if form.endswith("ies"):
        return form[:-3] + "y"
    return form[:-2] if form.endswith(("shes", "sses", "tches", "xes")) else form.removesuffix("s").removesuffix("'")


@cache
def _analyzer() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer(result_type=None)
