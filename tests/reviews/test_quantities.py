import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsem.records import Quantity
from medsem.reviews.quantities import quantity

VALUES = {
    "Dosage": {
        "по 200 мг": (200, 200, "mg"),
        "0,25%": (0.25, 0.25, "%"),
        ".5mg": (0.5, 0.5, "mg"),
        "1,200 mg": (1200, 1200, "mg"),
        "10,000 IU": (10_000, 10_000, "IU"),
        "0,125 mg": (0.125, 0.125, "mg"),
        "1,125 мг": (1.125, 1.125, "mg"),
        "one 2mg tablet": None,
        "a third of a tablet": None,
        "150 тыс. МЕ": (150_000, 150_000, "IU"),
        "1 000 000 МЕ": (1e6, 1e6, "IU"),
        "по 1-2 таблетки": (1, 2, "tablet"),
        "двух трёх капель": (2, 3, "drop"),
        "по полтаблетки": (0.5, 0.5, "tablet"),
        "1 1/2 tablets": (1.5, 1.5, "tablet"),
        "1½ tsp": (1.5, 1.5, "teaspoon"),
        "half a pill": (0.5, 0.5, "tablet"),
        "twenty five mg": (25, 25, "mg"),
        "по пакетику": (1, 1, "sachet"),
        "2 tablets of 500 mg": (2, 2, "tablet"),
        "ударную дозу": None,
        "5 0.5 mg": None,
        "несколько таблеток": None,
        "таблетки": None,
        "600": None,
    },
    "Frequency": {
        "3 раза в день": (3, 3, "per day"),
        "два-три раза в сутки": (2, 3, "per day"),
        "раз в неделю": (1, 1, "per week"),
        "каждые 4-6 часов": (4, 6, "per day"),
        "через день": (0.5, 0.5, "per day"),
        "утром и на ночь": (2, 2, "per day"),
        "twice daily": (2, 2, "per day"),
        "3x/day": (3, 3, "per day"),
        "each morning": (1, 1, "per day"),
        "every 2 weeks": (0.5, 0.5, "per week"),
        "утром или вечером": None,
        "утром и перед выходом": None,
        "несколько раз в день": None,
        "every 0 hours": None,
        "as needed": None,
        "2/3 times a day": None,
        "every Monday morning": None,
        "утром и вечером через день": None,
    },
    "Duration": {
        "неделю": (1, 1, "week"),
        "7-10 дней": (7, 10, "day"),
        "около трёх месяцев": (3, 3, "month"),
        "дней пять": (5, 5, "day"),
        "полгода": (0.5, 0.5, "year"),
        "два с половиной года": (2.5, 2.5, "year"),
        "5-ю неделю": (5, 5, "week"),
        "third day": (3, 3, "day"),
        "a year and a half": (1.5, 1.5, "year"),
        "a couple of months": (2, 2, "month"),
        "не один год": None,
        "2014 год": None,
        "a year and 2 months": None,
        "years": None,
    },
}


@pytest.mark.parametrize(("label", "phrase"), [(label, phrase) for label in VALUES for phrase in VALUES[label]])
def test_values(label, phrase):
    expected = VALUES[label][phrase]
    assert quantity(label, phrase) == (expected and Quantity(*expected))


@given(st.integers(1, 400), st.integers(1, 500), st.sampled_from(["{}-{} мг", "от {} до {} мг", "{} to {}mg"]))
def test_any_range_is_read(low, more, spelling):
    assert quantity("Dosage", spelling.format(low, low + more)) == Quantity(low, low + more, "mg")


@given(st.integers(1, 10**7), st.sampled_from(["{:,} IU", "{} IU"]))
def test_thousands_are_not_taken_for_decimals(amount, spelling):
    assert quantity("Dosage", spelling.format(amount)) == Quantity(amount, amount, "IU")


pieces = st.sampled_from(
    ["0", "2", "1/2", "²", "½", "٣", ".", ",", "-", " ", " ", "раз", "в", "день", "mg", "every", "пол", "час", "тыс"]
)


@given(st.sampled_from(list(VALUES)), st.lists(pieces | st.text(max_size=2), max_size=8).map("".join))
def test_any_phrase_gives_a_sound_value_or_none(label, phrase):
    found = quantity(label, phrase)
    assert found is None or 0 < found.low <= found.high
