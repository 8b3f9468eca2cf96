import pytest
from hypothesis import given
from hypothesis import strategies as st

import medsem
from medsem.safety.disproportionality import measure
from tests.helpers import save_csv


def signals(tmp_path, rows):
    numbered = [(drug, f"{text} Отзыв {number}.") for number, (drug, text) in enumerate(rows)]
    medsem.index(save_csv(tmp_path / "a.csv", numbered, ("drug", "text")), into=tmp_path / "index")
    return {(s.drug, s.reaction): (s.a, s.b, s.c, s.d) for s in medsem.signals(tmp_path / "index")}


def test_cells_count_reviews_not_mentions(tmp_path):
    rows = [
        ("Нурофен", "После таблетки появилась тошнота. На второй день опять тошнило."),
        ("ибупрофен", "От него тошнит и появилась сыпь."),
        ("Нурофен", "Помог, тошноты не было."),
        ("Ибуклин", "От него тошнит."),
        ("", "Пила арбидол, всё хорошо."),
        ("", "От этих таблеток тошнит."),
    ]
    assert signals(tmp_path, rows) == {
        ("ibuprofen", "nausea"): (2, 1, 1, 1),
        ("ibuprofen", "rash"): (1, 2, 0, 2),
        ("ibuprofen + paracetamol", "nausea"): (1, 0, 2, 2),
    }


def test_a_reaction_is_not_counted_for_every_drug_named(tmp_path):
    rows = [("", "От нурофена тошнило, а парацетамол пью без проблем."), ("", "От парацетамола тошнило.")]
    assert signals(tmp_path, rows) == {("ibuprofen", "nausea"): (1, 0, 1, 0), ("paracetamol", "nausea"): (1, 1, 0, 0)}


def test_a_flag_needs_three_reviews_and_a_lower_bound_above_one():
    assert measure(3, 7, 1, 89).flagged
    assert measure(2, 1, 1, 89).ror.low > 1
    assert not measure(2, 1, 1, 89).flagged
    assert not measure(3, 7, 20, 70).flagged


def test_prr_and_ic_intervals():
    measures = measure(20, 80, 40, 860)
    assert measures.prr == pytest.approx((4.5, 2.742, 7.385), abs=0.001)
    # The exact quantiles of Gamma(20.5, rate 6.5), in bits.
    assert measures.ic[1:] == pytest.approx((0.956, 2.220), abs=0.06)


@given(*[st.integers(least, 10**6) for least in (1, 0, 0, 1)])
def test_estimates_lie_inside_their_intervals(a, b, c, d):
    assert all(low <= value <= high for value, low, high in measure(a, b, c, d)[:3])
