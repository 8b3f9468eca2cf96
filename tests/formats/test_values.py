import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsem.formats.values import parse_date, parse_rating


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-05", "2024/03/05", "20240305", "2024-03-05T23:10:00+03:00", "05.03.2024", "5.3.24", "05.03.2024 г."),
        *(
            "5 марта 2024",
            "5 Марта 2024 года в 10:15",
            "5 мар. 2024",
            "March 5, 2024",
            "5-Mar-24",
            "45356",
            "1709640000",
        ),
    ],
)
def test_date_spellings(cell):
    assert parse_date(cell, None) == datetime.date(2024, 3, 5)


@pytest.mark.parametrize("cell", ["вчера", "март 2024", "5 марта", "2024", "31.02.2024", "7", "9" * 30])
def test_no_part_of_a_date_is_made_up(cell):
    with pytest.raises(ValueError):  # noqa: PT011
        parse_date(cell, None)


@given(st.dates(datetime.date(1990, 1, 1), datetime.date(2060, 1, 1)))
def test_dates_round_trip(date):
    for layout, order in (("%d.%m.%Y", None), ("%Y-%m-%d", "dmy"), ("%m/%d/%Y", "mdy"), ("%d/%m/%Y", "dmy")):
        assert parse_date(date.strftime(layout), order) == date


@pytest.mark.parametrize("cell", ["4", "4,0", " 4.0 ", "4/5", "4 из 5", "4 stars", "★★★★☆"])
def test_rating_spellings(cell):
    assert parse_rating(cell) == 4
