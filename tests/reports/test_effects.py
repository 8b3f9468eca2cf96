import openpyxl

import medsem
from tests.helpers import save_csv

ROWS = [
    ("Нурофен", "Врач назначил нурофен. Препарат помог."),
    ("Нурофен", "Врач выписал нурофен. Препарат не помог, появилась сыпь."),
    ("Нурофен", "Подруга посоветовала нурофен. Он мне помог."),
    ("Нурофен", "Купила нурофен в красной коробке."),
    ("Арбидол", "Врач назначил арбидол."),
]


def test_shares_advice_and_outcomes(tmp_path):
    medsem.index(save_csv(tmp_path / "a.csv", ROWS, ("drug", "text")), into=tmp_path / "index")
    book = openpyxl.load_workbook(medsem.report(tmp_path / "index", tmp_path / "a.xlsx"))
    effects, advice, outcomes = (list(book[name].values)[1:] for name in ("Effects", "Advice", "Outcome by source"))
    assert [row[:7] for row in effects] == [("ibuprofen", 4, 0.25, 0.5, 0, 0.25, 0), ("umifenovir", 1, 0, 0, 0, 0, 0)]
    assert [row[:6] for row in advice] == [("ibuprofen", 4, 0.5, 0, 0.25, 0), ("umifenovir", 1, 1, 0, 0, 0)]
    assert outcomes == [("doctor", 1, 0, 1, 0.5), ("acquaintances", 1, 0, 0, 1)]
