"""Which column of a user's own sheet is which, from usual Russian and English headers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from medsem.thesaurus.releases.languages import KNOWN_LANGUAGES
from medsem.thesaurus.releases.tabular import plain
from medsem.thesaurus.systems import known_system

_ROLES = {
    "parent": r"parents?( concept)?( ?(code|id)s?)?|broader|родител[ьи]|родительский код"
    r"|(код|ид|id) родител\w+( \w+)?",
    "successor": "successors?( code)?|replaced ?by|replacement|new code|замена|заменен на|преемник|новый код",
    "synonyms": "synonyms?|terms|alias(es)?|other names|синонимы?|другие названия",
    "language": "language|lang|язык",
    "level": "level|уровень",
    "retired": "(is )?(retired|obsolete|deprecated|inactive)|устарел|устаревший|исключен|удален",
    "active": "(is )?(active|current|actual)|актуален|актуальный|актуальность|действует|действующий",
    "status": "status|статус",
    "code": "(concept )?code|код",
    "term": "(preferred |concept |brand |trade )?(term|name)|title|label|brand|термин|бренд"
    "|(торговое )?(название|наименование)",
}
# Taken only where no column has the role outright: "код упаковки" or "drug name" may be about something else.
_FALLBACKS = (
    ("code", r"код .+|.+ code"),
    ("code", "(concept )?id|ид|идентификатор|артикул|sku"),
    ("term", r"(?!.*(parent|родител))(.*(название|наименование).*|.+ (name|term))|препарат|диагноз|drug|product"),
)
_REPEATABLE = ("term", "synonyms", "parent", "successor", "reference")


class Column(NamedTuple):
    """`detail` is the language of a column of terms, or the system of a column of references."""

    at: int
    role: str
    detail: str = ""


def find_columns(headers: Sequence[str]) -> list[Column]:
    names = [plain(header) for header in headers]
    columns: list[Column] = []
    for at, name in enumerate(names):
        column = _column(at, name)
        if column and (column.role in _REPEATABLE or all(other.role != column.role for other in columns)):
            columns.append(column)
    for role, pattern in _FALLBACKS:
        if all(column.role != role for column in columns):
            free = (at for at in range(len(names)) if all(column.at != at for column in columns))
            columns += [Column(at, role) for at in free if re.fullmatch(pattern, names[at])][:1]
    if all(column.role != "code" for column in columns):
        columns += [Column(column.at, "code") for column in columns if column.role == "reference"][:1]
    return columns


def _column(at: int, name: str) -> Column | None:
    if system := known_system(re.sub(r"\b(codes?|ids?|коды?|по)\b", "", name)):
        return Column(at, "reference", system)
    name = re.sub(r" ?\d+$", "", name)
    start, _, last = name.rpartition(" ")
    for role, pattern in _ROLES.items():
        if re.fullmatch(pattern, name):
            return Column(at, role)
        if role in ("term", "synonyms") and last in KNOWN_LANGUAGES and re.fullmatch(pattern, start):
            return Column(at, role, KNOWN_LANGUAGES[last])
    return None
