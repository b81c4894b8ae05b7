from datetime import date
from decimal import Decimal

import pytest

from formdiver.forms.planning.behaviour.quantities import reading_for


@pytest.mark.parametrize(
    "cells",
    [
        ["2021-03-04", "2021-12-25"],
        ["04/03/2021", "25/12/2021"],
        ["03/04/2021", "12/25/2021", "—"],
        ["4 March 2021", "25 December 2021"],
        ["Mar. 4, 2021", "Dec. 25, 2021"],
        ["2021年3月4日", "2021年12月25日 08:00"],
        ["20210304", "20211225"],
    ],
)
def test_a_column_of_dates_is_read_in_the_order_that_fits_them_all(cells):
    assert reading_for(cells, "date")(cells[0]) == date(2021, 3, 4).toordinal()


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["1,234.5", "7"], "1234.5"),
        (["1.234,5", "7,25"], "1234.5"),
        (["1 234 567 €", "12 €"], "1234567"),
        (["$-3.50", "$4"], "-3.5"),
        (["2021-03-04", "1999-12-25"], "2021"),
    ],
)
def test_a_column_of_numbers(cells, first):
    assert reading_for(cells, "number")(cells[0]) == Decimal(first)


def test_words_are_no_quantity():
    assert reading_for(["Apollo 13", "Heat", "Brazil", "Up"], "number") is None
