"""Dates and ratings as people type them."""

import datetime
import re
from functools import lru_cache
from typing import Literal

DateOrder = Literal["dmy", "mdy"]

_MISSING = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "#н/д", "н/д", "nan", "nat", "null", "none", "unknown"}
_MISSING |= {"нет", "нет данных", "неизвестно", "не указан", "не указано", "не указана", "не помню"}
_MISSING |= {"#value!", "#ref!", "#name?", "#знач!", "#ссылка!", "#имя?"}
_YEAR_LAST = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)")
_RUSSIAN_MONTHS = ("янв", "фев", "мар", "апр", "ма[йя]", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_ENGLISH_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RATING = re.compile(
    r"([+-]?\d+(?:[.,]\d+)?|[.,]\d+)\s*(?:(?:/|из|of|out of)\s*\d+)?\s*(?:stars?|зв[её]зд\w*|балл\w*)?"
)
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
PHONE_NUMBER = re.compile(r"\+\d[\d ()-]{9,}|[78][ (-]*9\d\d[ )-]*\d{3}[ -]?\d\d[ -]?\d\d")
SHORTENED_NUMBER = re.compile(r"\d(?:[.,]\d+)?[EeЕ]\+\d\d")


class AmbiguousDateError(ValueError):
    pass


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def evident_order(cell: str) -> DateOrder | None:
    """The order that this one date proves, as 25/03/2024 does and 05/03/2024 does not."""
    if match := _YEAR_LAST.match(cell.strip()):
        first, second = int(match[1]), int(match[3])
        return "dmy" if first > 12 >= second else "mdy" if second > 12 >= first else None
    return None


@lru_cache(maxsize=10_000)
def parse_date(cell: str, order: DateOrder | None) -> datetime.date:
    """Raises ValueError for anything but a whole date. With dots the day comes first unless `order` says otherwise."""
    from dateutil import parser

    text = cell.strip().lstrip("'").lower()
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        return _EXCEL_EPOCH + datetime.timedelta(int(text[:5]))
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC).date()
    day_first = False
    if match := _YEAR_LAST.match(text):
        order = evident_order(text) or order or ("dmy" if match[2] == "." or int(match[1]) == int(match[3]) else None)
        if order is None:
            raise AmbiguousDateError(cell)
        day_first = order == "dmy"
    for russian, english in zip(_RUSSIAN_MONTHS, _ENGLISH_MONTHS, strict=True):
        text = re.sub(rf"\b{russian}[а-я]*\.?", english, text)
    text = re.sub(r"(?<![а-я])(?:года|г|в)\b\.?", " ", text).upper()
    try:
        # The parser fills what is missing from its default, so two defaults expose a partial date.
        one, other = (
            parser.parse(text, default=datetime.datetime(2000 + n, n, n), dayfirst=day_first, ignoretz=True).date()
            for n in (1, 3)
        )
    except ArithmeticError:
        raise ValueError(cell) from None
    if one != other:
        raise ValueError(cell)
    return one


def parse_rating(cell: str) -> float:
    text = cell.strip().lstrip("'").lower()
    if match := _RATING.fullmatch(text):
        return float(match[1].replace(",", "."))
    if re.fullmatch("★+☆*", text):
        return float(text.count("★"))
    raise ValueError(cell)
