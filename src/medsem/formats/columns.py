"""Which column of a table of reviews is which, from usual Russian and English headers."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from medsem.errors import InputError
from medsem.formats.rows import Table

# For each role, groups of headers from the surest to the least sure. "Name" is in none: it may be the patient's.
_HEADERS = {
    "text": (
        "text|текст|review text|текст отзыва|review body|full text|полный текст",
        "review|reviews|отзыв|отзывы|patient review|user review|отзыв пациента|отзыв покупателя|отзыв пользователя",
        "comment|comments|comment text|комментарий|комментарии|текст комментария|feedback",
        "body|content|message|post|содержание|сообщение|текст сообщения|описание|description",
    ),
    "id": (
        "id|ид",
        "review id|id отзыва|ид отзыва|номер отзыва|код отзыва|unique id|uniqueid|record id|идентификатор",
        "№|№ п п|п п|номер|no|number|#|idx|uid",
    ),
    "drug": (
        "drug|drug name|drugname|препарат|название препарата|наименование препарата|лекарство|название лекарства"
        "|лекарственный препарат|лекарственное средство|medication|medication name|medicine|medicine name",
        "brand|brand name|trade name|торговое название|торговое наименование|url drug name|лс|лп|drugs|препараты",
        "мнн|inn|ingredient|active ingredient|generic name|действующее вещество",
        "product|product name|товар|продукт|название товара|наименование товара|средство",
    ),
    "date": (
        "date|дата|review date|дата отзыва",
        "дата публикации|дата создания|date posted|date added|posted|published|published at|created|created at"
        "|datetime|timestamp|дата и время|опубликовано",
    ),
    "rating": ("rating|оценка|рейтинг", "stars|звезды|score|балл|баллы|overall rating|общая оценка|satisfaction"),
}
_GROUPS = {role: [set(group.split("|")) for group in groups] for role, groups in _HEADERS.items()}
_KNOWN = {header: role for role, groups in _GROUPS.items() for group in groups for header in group}


def count_roles(cells: Sequence[str], chosen: Mapping[str, str]) -> int:
    """How many roles these cells would fill as headers. A column that the user named counts double."""
    headers = {_plain(cell) for cell in cells if len(cell) < 200}
    named = headers & {_plain(header) for header in chosen.values()}
    return 2 * len(named) + len({_KNOWN[header] for header in headers - named if header in _KNOWN})


def find_roles(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The column of each role that the table has. `chosen` holds the columns that the user named."""
    roles = {role: find_column(table.columns, name, table.place) for role, name in chosen.items()}
    for role, groups in _GROUPS.items():
        for group in groups:
            found = [name for name in table.columns if _plain(name) in group and name not in roles.values()]
            if role in roles or not found:
                continue
            if len(found) > 1 and role in ("text", "drug"):
                raise InputError(
                    f"{table.place}: the {role} could be in {_listed(found)}. Choose one with --{role}-column."
                )
            roles[role] = found[0]
    return roles


def find_column(columns: Sequence[str], name: str, place: str) -> str:
    if name in columns:
        return name
    if alike := [column for column in columns if _plain(column) == _plain(name)]:
        return alike[0]
    guess = "".join(f' Did you mean "{column}"?' for column in get_close_matches(name, columns, 1))
    raise InputError(f'{place} has no column "{name}". Its columns are {_listed(columns)}.{guess}')


def no_text_column(tables: Sequence[Table]) -> InputError:
    seen = "; ".join(f"{table.place} has the columns {_listed(table.columns)}" for table in tables)
    return InputError(f"No column of review text was recognised: {seen}. Name it with --text-column.")


def _plain(header: str) -> str:
    """ "Review_Text:", "reviewText" and "review text (ru)" are one header."""
    header = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", re.sub(r"(?<=\w)\s*\([^\W\d].*\)|\(\d+-\d+\)", "", header))
    return " ".join(re.findall(r"[^\W_]+|[№#]", header.lower().replace("ё", "е"))) or header


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column[:57]}..."' if len(column) > 60 else f'"{column}"' for column in columns)
