"""Doses, frequencies and durations as numbers with a unit. What cannot be read for sure gets no value."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from medsem.grammar.tokens import normalize
from medsem.records import DOSAGE, DURATION, FREQUENCY, Quantity
from medsem.reviews.quantity_words import (
    DOSE_UNITS,
    HEDGES,
    NOT_EVERY_DAY,
    NUMERALS,
    ORDINALS,
    SPELT_OUT,
    TIME_UNITS,
    TIMES_OF_DAY,
)

_LONGEST = 100
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_NUMBER = r"\d+(?:\.\d+)?"
_AMOUNT = rf"(?P<first>{_NUMBER})(?: (?:[-–—]|to|or|или|до) (?P<last>{_NUMBER})| (?P<beside>{_NUMBER}))?"
_HEDGED = rf"(?:(?:{HEDGES}) )*"
_EVERY = r"(?:через )?(?:кажд\w+|every|each|per)"
_FRACTIONS = str.maketrans({"¼": " 1/4 ", "½": " 1/2 ", "¾": " 3/4 "})
_PLURAL = re.compile(r"(?:[sы]|лет|ов|ев|ей|ми|[^ш]ок|дни|ель|[кч]и|капли)$")


@lru_cache(maxsize=10_000)
def quantity(label: str, phrase: str) -> Quantity | None:
    read = {DOSAGE: _dose, FREQUENCY: _frequency, DURATION: _duration}[label]
    found = read(_plain(phrase)) if len(phrase) <= _LONGEST else None
    return found if found and 0 < found.low <= found.high else None


def _dose(phrase: str) -> Quantity | None:
    """Of "2 tablets of 500 mg", the first amount."""
    found, _ = _measure(phrase, DOSE_UNITS)
    return found


def _duration(phrase: str) -> Quantity | None:
    found, rest = _measure(_replaced(phrase, ORDINALS), TIME_UNITS)
    # "2014 год" is a date, and "1 год 2 месяца" would lose its second half.
    return found if found and found.high < 1000 and re.fullmatch(_HEDGED, rest) else None


def _frequency(phrase: str) -> Quantity | None:
    per = rf"(?:{_EVERY}|в|на|за|an?|/) (?:- )?"
    if times := re.fullmatch(rf"{_HEDGED}(?:{_AMOUNT} )?(?:раза?|р|x|х|times?|прием\w*) (?:{per})?(?P<of>.+)", phrase):
        return _rate(_range(times), times["of"])
    if times := re.fullmatch(rf"{_HEDGED}(?:{_AMOUNT} {per}|{_EVERY} (?:- )?)(?P<of>.+)", phrase):
        return _rate(_range(times), times["of"]) or (None if times["first"] else _times_of_day(phrase))
    return _times_of_day(phrase)


def _rate(count: tuple[float, float], phrase: str) -> Quantity | None:
    period, _ = _measure(f"1 {phrase}" if phrase[0].isalpha() else phrase, TIME_UNITS)
    if not period or period.unit not in _DAYS or not 0 < period.low <= period.high:
        return None
    is_short = _DAYS[period.unit] < 1
    scale = _DAYS[period.unit] if is_short else 1
    low, high = count[0] / period.high / scale, count[1] / period.low / scale
    return Quantity(round(low, 3), round(high, 3), f"per {'day' if is_short else period.unit}")


def _times_of_day(phrase: str) -> Quantity | None:
    """Only if each thing in the list is a time of day: "утром и вечером", but not "утром и перед выходом"."""
    items = [{time for time in TIMES_OF_DAY if re.search(time, item)} for item in re.split(" (?:и|and|/) ", phrase)]
    if not all(items) or re.search(NOT_EVERY_DAY, phrase) or re.search(r"every \d", phrase):
        return None
    daily = len(set().union(*items))
    return Quantity(daily, daily, "per day")


def _measure(phrase: str, units: Mapping[str, str]) -> tuple[Quantity | None, str]:
    """The amount and unit that open the phrase, and what follows. A lone unit in the singular is one: "неделю"."""
    unit = f"(?P<unit>{'|'.join(units.values())})"
    # Russian puts a rough number last: "дней пять".
    match = re.fullmatch(rf"{_HEDGED}{unit} {_AMOUNT} (?P<rest>)", f"{phrase} ") or re.fullmatch(
        rf"{_HEDGED}(?:{_AMOUNT} {_HEDGED})?{unit} (?P<rest>.*)", f"{phrase} "
    )
    # "One 2 mg tablet" is no range.
    if not match or (match["beside"] and match["rest"]):
        return None, phrase
    if not match["first"] and (len(match["unit"]) < 3 or _PLURAL.search(match["unit"])):
        return None, phrase
    name = next(name for name, spelling in units.items() if re.fullmatch(spelling, match["unit"]))
    return Quantity(*_range(match), name), match["rest"]


def _range(match: re.Match[str]) -> tuple[float, float]:
    """Two numbers side by side are a sum ("twenty five") or a range ("два три")."""
    low = float(match["first"] or 1)
    if match["beside"]:
        other = float(match["beside"])
        is_sum = 1 <= other < 10 and low >= 20 and low % 10 == 0
        return (low + other, low + other) if is_sum else (low, other) if other == low + 1 else (0, 0)
    return low, float(match["last"] or low)


def _plain(phrase: str) -> str:
    """Lower-case words, numbers in digits, and signs, with one space between them."""
    phrase = _replaced(" ".join(map(normalize, phrase.translate(_FRACTIONS).split())), SPELT_OUT)
    phrase = re.sub(r"\b(?:(\d+)[ -])?([1-3])/([2-4])\b", _decimal, phrase)
    phrase = " ".join(map(_as_number, re.findall(r"\d+(?:[.,]\d+)?|(?<!\w)\.\d+|[^\W\d]+|[-–—/%]", phrase)))
    phrase = re.sub(r"(?<=\d) - (?=[^\W\d])", " ", phrase)
    phrase = re.sub(r"(?<![\d.])(\d+) (?:с|and) 0\.5", r"\1.5", phrase)
    phrase = re.sub(r"^(?:an? )?([^\W\d]+) (?:с|and) 0\.5$", r"1.5 \1", phrase)
    return re.sub(rf"({_NUMBER}) (тыс|thousand|млн|million)\w*", _multiplied, phrase)


def _replaced(phrase: str, replacements: Mapping[str, str]) -> str:
    for pattern, replacement in replacements.items():
        phrase = re.sub(pattern, replacement, phrase)
    return phrase


def _decimal(match: re.Match[str]) -> str:
    """Before a plural the sign may mean "or": "2/3 times a day"."""
    if not match[1] and re.match(r" ?(?:раз|дн|times|x|days|weeks|months|years)", match.string[match.end() :]):
        return match[0]
    return f"{int(match[1] or 0) + int(match[2]) / int(match[3]):.2f}"


def _multiplied(match: re.Match[str]) -> str:
    return f"{float(match[1]) * (1e3 if match[2] in ('тыс', 'thousand') else 1e6):.0f}"


@lru_cache(maxsize=5000)
def _as_number(word: str) -> str:
    if word[-1].isdecimal():
        return re.sub(r"^\.", "0.", word.replace(",", "."))
    return next((str(value) for spelling, value in _numerals() if spelling.fullmatch(word)), word)


@cache
def _numerals() -> list[tuple[re.Pattern[str], float]]:
    return [(re.compile(spelling), value) for spelling, value in NUMERALS.items()]
