from dataclasses import replace
from functools import partial

import pytest

from medsem.grammar.text import read_text
from medsem.grammar.tokens import tokenize
from medsem.models.folder import open_model
from medsem.reviews.attribution import attribute
from medsem.reviews.names import find_names
from medsem.reviews.ownership import find_owners
from medsem.reviews.storage import load_scorer
from medsem.thesaurus.cells import drugs_in_cell
from medsem.thesaurus.matchers import codes_of, starter_matchers
from tests.helpers import marked


@pytest.fixture(scope="module", params=["rules", "default", "fast"])
def findings_by_drug(request):
    scorer = None if request.param == "rules" else load_scorer(open_model(request.param, "reviews"))
    return partial(_findings_by_drug, scorer)


def _findings_by_drug(scorer, drawn, cell=""):
    text, mentions = marked(drawn.replace(" D]", " Drugname]"))
    linker = starter_matchers()
    mentions = [replace(m, codes=codes_of(list(linker.drugs.find(tokenize(m.text))))) for m in mentions]
    names = find_names(read := read_text(text), mentions)
    owners = find_owners(read, mentions, names, scorer)
    drugs = attribute(read, mentions, names, owners, drugs_in_cell(linker.drugs, cell))
    return {drug.name: [mentions[number].text for number in drug.findings] for drug in drugs}


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("Пила [нурофен D] от [мигрени Indication]. Потом [тошнило ADR].", {"ibuprofen": ["мигрени", "тошнило"]}),
        (
            "[Нурофен D] помог, а от [парацетамола D] была [сыпь ADR].",
            {"ibuprofen": [], "paracetamol": ["сыпь"]},
        ),
        (
            "[Тошнило ADR] от [парацетамола D], перешла на [нурофен D].",
            {"paracetamol": ["Тошнило"], "ibuprofen": []},
        ),
        (
            "Купила [нурофен D]. Началась [сыпь ADR], пришлось пить [супрастин D].",
            {"ibuprofen": ["сыпь"], "chloropyramine": []},
        ),
        (
            "Купила [нурофен D]. Раньше пила [парацетамол D]. На второй день [тошнило ADR].",
            {"ibuprofen": ["тошнило"], "paracetamol": []},
        ),
        ("Пью [ибуклин D]. В составе [парацетамол D]. Была [сыпь ADR].", {"ibuprofen + paracetamol": ["сыпь"]}),
        ("Пила [Хренофен D]. От [хренофена D] [сыпь ADR].", {"хренофена": ["сыпь"]}),
        (
            "Давали [нурофен D]. Появилась [сыпь ADR], пришлось перейти на [панадол D].",
            {"ibuprofen": ["сыпь"], "paracetamol": []},
        ),
        ("Это просто [лохотрон D]. Была [сыпь ADR].", {}),
    ],
)
def test_a_finding_goes_to_the_drug_that_the_text_ties_it_to(findings_by_drug, drawn, expected):
    assert findings_by_drug(drawn) == expected


def test_the_drug_column_decides(findings_by_drug):
    assert findings_by_drug("Раньше пила [парацетамол D]. Теперь [тошнит ADR].", "Нурофен") == {"ibuprofen": ["тошнит"]}
    assert findings_by_drug("От [парацетамола D] [тошнит ADR].", "Нурофен") == {"ibuprofen": ["тошнит"]}


def test_a_reaction_blamed_on_a_rival_is_not_held_against_the_drug(findings_by_drug):
    drawn = "От [парацетамола D] была [сыпь ADR]. От [нурофена D] только [изжога ADR]."
    assert findings_by_drug(drawn, "Нурофен") == {"ibuprofen": ["изжога"]}
    assert findings_by_drug("От [парацетамола D] [сыпь ADR]. Этот препарат подошёл.", "Нурофен") == {"ibuprofen": []}


def test_drugs_taken_together_share_a_reaction_that_neither_is_blamed_for(findings_by_drug):
    drawn = "Пью [нурофен D] и [омез D], появилась [тошнота ADR]. От [омеза D] ещё и [сыпь ADR]."
    assert findings_by_drug(drawn, "Нурофен; Омез") == {"ibuprofen": ["тошнота"], "omeprazole": ["тошнота", "сыпь"]}
