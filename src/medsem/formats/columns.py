"""Which column of a table of reviews is which, from usual Russian and English headers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from medsem.errors import InputError
from medsem.formats.rows import Table

# For each role, groups of headers from the surest to the least sure. "Name" is in none: it may be the patient's.
_HEADERS = {
    "text": (
        "text|текст|review text|текст отзыва|review body|full text|полный текст",
        "review|reviews|отзыв|отзывы",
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
    # Shops split a review in three, and the reactions are mostly among the cons.
    "pros": ("pros|достоинства|плюсы|преимущества",),
    "cons": ("cons|недостатки|минусы",),
    "rating": ("rating|оценка|рейтинг", "stars|звезды|score|балл|баллы|overall rating|общая оценка|satisfaction"),
}
PARTS = ("pros", "cons")
_WRITER = re.compile(
    r"(?<=отзыв)(а?) (?:клиент|пациент|покупател|пользовател)\w+$|^(?:patient|user|customer) (?=review)"
)
_GROUPS = {role: [set(group.split("|")) for group in groups] for role, groups in _HEADERS.items()}
_KNOWN = {header: role for role, groups in _GROUPS.items() for group in groups for header in group}


def count_roles(cells: Sequence[str], chosen: Mapping[str, str]) -> int:
    """How many roles these cells would fill as headers. A column that the user named counts double."""
    headers = {_plain(cell) for cell in cells if len(cell) < 200}
    named = headers & {_plain(header) for header in chosen.values()}
    return 2 * len(named) + len({_KNOWN[header] for header in headers - named if header in _KNOWN})


def find_roles(table: Table, chosen: Mapping[str, str], wanted: Iterable[str] = _GROUPS) -> dict[str, str]:
    """The column of each role that the table has. `chosen` holds the columns that the user named."""
    roles = {role: find_column(table.columns, name, table.place) for role, name in chosen.items()}
    for role in wanted:
        for group in _GROUPS[role]:
            found = [name for name in table.columns if _plain(name) in group and name not in roles.values()]
            if role in roles or not found or (role in PARTS and "text" in chosen):
                continue
            if len(found) > 1 and role in ("text", "drug"):
                raise InputError(
                    f"{table.place}: the {role} could be in {_listed(found)}. Choose one with --{role}-column."
                )
            roles[role] = found[0]
    return roles


def column_named(columns: Sequence[str], name: str) -> str | None:
    return name if name in columns else next((column for column in columns if _plain(column) == _plain(name)), None)


def find_column(columns: Sequence[str], name: str, place: str) -> str:
    if found := column_named(columns, name):
        return found
    guess = "".join(f' Did you mean "{column}"?' for column in get_close_matches(name, columns, 1))
    raise InputError(f'{place} has no column "{name}". Its columns are {_listed(columns)}.{guess}')


def is_vague(text_column: str) -> bool:
    """Whether this header might as well stand over a leaflet's text."""
    return _plain(text_column) in _GROUPS["text"][-1]


def no_text_column(tables: Sequence[Table]) -> InputError:
    seen = "; ".join(f"{table.place} has the columns {_listed(table.columns)}" for table in tables)
    return InputError(f"No column of review text was recognised: {seen}. Name it with --text-column.")


def _plain(header: str) -> str:
    """The same for "Review_Text:", "userReviewText" and "review text (ru)"."""
    header = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", re.sub(r"(?<=\w)\s*\([^\W\d].*\)|\(\d+-\d+\)", "", header))
    return _WRITER.sub(r"\1", " ".join(re.findall(r"[^\W_]+|[№#]", header.lower().replace("ё", "е")))) or header


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column[:57]}..."' if len(column) > 60 else f'"{column}"' for column in columns)
