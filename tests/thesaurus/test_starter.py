import csv
import re

import pytest
import simple_icd_10

from medsem.grammar.tokens import tokenize
from medsem.thesaurus.concepts import STARTER, starter_thesaurus
from medsem.thesaurus.linker import starter_linker

THESAURUS = starter_thesaurus()
DRUGS, FINDINGS = THESAURUS.of_kind("drug"), THESAURUS.of_kind("finding")
# WHO lists these by a Latin name or under a class.
NAMED_OTHERWISE = {
    *("valerian", "st john's wort", "ginkgo biloba", "ivy leaf", "marshmallow root", "agnus castus", "black cohosh"),
    *("hawthorn", "simeticone", "pancreatin", "lactobacillus acidophilus", "influenza vaccine"),
}


def table(path, separator):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=separator))


def test_every_row_is_a_concept_of_its_own():
    lines = [line for file in STARTER.glob("*/*.tsv") for line in file.read_text("utf-8").splitlines()[1:]]
    assert len(THESAURUS.concepts) == len(lines)
    assert all(re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", code) for code in THESAURUS.concepts)
    assert all(above.kind == "finding" for concept in FINDINGS for above in THESAURUS.ancestors(concept))


def test_icd10_codes_are_whos():
    assert [c.code for c in FINDINGS if c.mapped and not simple_icd_10.is_category_or_subcategory(c.mapped)] == []


def test_icd10_codes_are_current_in_the_russian_edition(data):
    rows = table(data / "thesauri/icd10_ru/1.2.643.5.1.13.13.11.1005_2.27.csv", ";")
    current = {row["MKB_CODE"] for row in rows if row["ACTUAL"] == "1"}
    assert [concept.code for concept in FINDINGS if concept.mapped and concept.mapped not in current] == []


def test_atc_codes_exist_and_name_the_ingredient(data):
    who = {row["atc_code"]: row["atc_name"] for row in table(data / "thesauri/atc/WHO ATC-DDD 2026-04-25.csv", ",")}
    assert [drug.code for drug in DRUGS if drug.mapped and drug.mapped not in who] == []
    single = [drug for drug in DRUGS if len(drug.mapped) == 7 and "+" not in drug.name]
    single = [drug for drug in single if not re.search("combination|various", who[drug.mapped])]
    differing = {
        d.name for d in single if not set(re.findall(r"\w+", d.name)) <= set(re.findall(r"\w+", who[d.mapped].lower()))
    }
    assert differing == NAMED_OTHERWISE


@pytest.mark.parametrize("kind", ["drug", "finding"])
def test_every_term_links_to_its_own_concept(kind):
    link = starter_linker().drugs.find if kind == "drug" else starter_linker().findings.link
    terms = [(term, concept) for concept in THESAURUS.of_kind(kind) for term in concept.terms]
    assert [term for term, concept in terms if [match.concept for match in link(tokenize(term))] != [concept]] == []
