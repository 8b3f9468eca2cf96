import csv
import re
from graphlib import TopologicalSorter

import pytest
import simple_icd_10

from medsem.grammar.tokens import tokenize
from medsem.thesaurus.concepts import STARTER, rows_of, starter_thesaurus
from medsem.thesaurus.matchers import starter_matchers
from recipes.linker_data import sheet, sider_names

THESAURUS = starter_thesaurus()
DRUGS, FINDINGS = THESAURUS.of_kind("drug"), THESAURUS.of_kind("finding")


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
    assert [code for drug in DRUGS for code in (drug.mapped, *drug.brands.values()) if code and code not in who] == []
    # The others WHO lists by a Latin name, under a class, or not at all.
    names = set(who.values())
    listed = [drug for drug in DRUGS if drug.name in names and len(drug.mapped) == 7]
    assert len(listed) > 1000
    assert [
        drug.code for drug in listed if not re.search(f"{re.escape(drug.name)}|various|combinations", who[drug.mapped])
    ] == []


def test_meddra_and_umls_codes_are_those_of_public_tables(data):
    ctcae = {str(int(row[0])) for row in sheet(data / "thesauri/ctcae/CTCAE_v5.0_2017-11-27.xlsx") if row[0]}
    for system, known in (("meddra", ctcae), ("umls", sider_names(data))):
        codes = [own.target for concept in FINDINGS if (own := concept.reference(system))]
        assert len(codes) > 250
        assert [code for code in codes if code not in known] == []


def test_findings_form_a_hierarchy_without_cycles():
    order = list(TopologicalSorter({concept.code: concept.parents for concept in FINDINGS}).static_order())
    assert len(order) == len(FINDINGS)
    assert sum(not concept.parents for concept in FINDINGS) < 25


def test_every_confirmed_brand_is_in_the_vocabulary():
    confirmed = {row["brand"] for row in rows_of((STARTER / "confirmed-brands.tsv").read_text("utf-8"))}
    assert confirmed < {brand for drug in DRUGS for brand in drug.brands}


@pytest.mark.parametrize("kind", ["drug", "finding"])
def test_every_term_links_to_its_own_concept(kind):
    link = starter_matchers().drugs.find if kind == "drug" else starter_matchers().findings.link
    terms = [(term, concept) for concept in THESAURUS.of_kind(kind) for term in concept.terms]
    assert [term for term, concept in terms if [match.concept for match in link(tokenize(term))] != [concept]] == []
