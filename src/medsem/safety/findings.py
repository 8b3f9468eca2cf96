"""What is counted: the affirmed findings of counted reviews, and the drugs that those reviews are about."""

import sqlite3
from typing import NamedTuple

from medsem.records import OWN_SYSTEM

CAUTION = (
    "A tag is not a diagnosis, and a share of reviews is not an incidence: people choose whether to write. "
    "A signal is a reason to read its reviews, not proof of cause."
)

# One row for each affirmed mention, concept and drug. `concept` or `drug` is NULL where the mention has none.
FINDINGS = f"""
    SELECT mentions.review, label, spans, code AS concept, drug, json_extract(attributes, '$.source') AS source
    FROM mentions LEFT JOIN details ON (details.review, details.mention) = (mentions.review, number)
    LEFT JOIN codes ON (codes.review, codes.mention, system) = (mentions.review, number, '{OWN_SYSTEM}')
    LEFT JOIN attributions ON (attributions.review, attributions.mention) = (mentions.review, number)
    WHERE status = 'affirmed' AND EXISTS (SELECT 1 FROM records WHERE review = mentions.review)
"""
DRUGS = "SELECT review, drug, name FROM drugs WHERE EXISTS (SELECT 1 FROM records WHERE review = drugs.review)"


class Name(NamedTuple):
    """`code` is the ATC or ICD-10 code, if there is one."""

    name: str
    name_ru: str = ""
    code: str = ""
    code_name: str = ""


def names(database: sqlite3.Connection) -> dict[str, Name]:
    """By concept code or drug key. An uncoded drug goes by its shortest spelling, as the nominative mostly is."""
    spellings = database.execute(f"SELECT DISTINCT drug, name FROM ({DRUGS}) ORDER BY length(name) DESC, name DESC")
    concepts = database.execute("SELECT code, name, name_ru, mapped, mapped_name FROM concepts")
    return {drug: Name(name) for drug, name in spellings} | {code: Name(*rest) for code, *rest in concepts}
