from datetime import date
from decimal import Decimal

import pytest

from formdiver.forms.planning.behaviour.quantities import readings_for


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
        ["Thursday, March 4th, 2021", "Saturday, December 25th, 2021"],
        ["110/03/04", "99/12/25"],
        ["1100304", "0991225"],
        ["民國110年3月4日", "中華民國99年12月25日"],
        ["令和3年3月4日", "平成元年12月25日"],
        ["R3.3.4", "H30.12.25"],
        ["04/03/2564", "29/02/2563"],
    ],
)
def test_a_column_of_dates_is_read_in_the_order_that_fits_them_all(cells):
    assert [reading(cells[0]) for reading in readings_for(cells, "date")] == [date(2021, 3, 4).toordinal()]


def test_dates_that_fit_either_order_keep_both_readings():
    readings = readings_for(["04/03/2021", "05/06/2021"], "date")
    assert [date.fromordinal(int(reading("04/03/2021"))).month for reading in readings] == [3, 4]


@pytest.mark.parametrize("cell", ["2021", "110", "110年度", "民國110年", "令和3年", "2564", "2021-03-04", "110/03/04"])
def test_a_column_of_years(cell):
    assert readings_for([cell], "year")[0](cell) == 2021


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
    assert readings_for(cells, "number")[0](cells[0]) == Decimal(first)


@pytest.mark.parametrize("cells", [["Apollo 13", "Heat", "Brazil", "Up"], ["AB-64617", "AB-10000"]])
def test_words_and_codes_are_no_quantity(cells):
    assert not readings_for(cells, "number")
