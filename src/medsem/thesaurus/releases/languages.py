"""ISO 639-1 codes for the ways in which releases name languages."""

import re
from functools import lru_cache

_LANGUAGES = """
    ar ara arabic, be bel belarusian белорусский, bg bul bulgarian, cs cze ces czech, da dan danish,
    de ger deu german немецкий, el gre ell greek, en eng english английский англ, es spa spanish испанский,
    et est estonian, eu baq eus basque, fi fin finnish, fr fre fra french французский, he heb hebrew,
    hr scr hrv croatian, hu hun hungarian, is isl ice icelandic, it ita italian, ja jpn japanese,
    kk kaz kazakh казахский, ko kor korean, la lat latin латинский латынь лат, lt lit lithuanian, lv lav latvian,
    mt mlt maltese, nl dut nld dutch, no nor norwegian, pl pol polish, pt por portuguese brazilian,
    ro rum ron romanian, ru rus russian русский рус ру, sk slo slk slovak, sl slv slovenian, sv swe swedish,
    tr tur turkish, uk ukr ukrainian украинский, uz uzb uzbek узбекский, zh chi zho chinese
"""
KNOWN_LANGUAGES = {name: names.split()[0] for names in _LANGUAGES.split(",") for name in names.split()}
_CYRILLIC, _LATIN = re.compile("[а-яёА-ЯЁ]"), re.compile("[a-zA-Z]")


@lru_cache(256)
def language_code(name: str) -> str:
    """The same for "RUS", "Russian" and "ru-RU", and "" for a language that is not known."""
    word = re.split(r"[\W_]", name.strip().lower())[0]
    return KNOWN_LANGUAGES.get(word, word if re.fullmatch("[a-z]{2}", word) else "")


def language_by_alphabet(text: str) -> str:
    """By share, since Russian names hold Latin letters and English ones stray look-alikes."""
    return "ru" if len(_CYRILLIC.findall(text)) > len(_LATIN.findall(text)) / 3 else "en"
