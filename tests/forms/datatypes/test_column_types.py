"""Columns as sites spell them, and what they stand for."""

# ruff: noqa: E501  (a case is one line)

from datetime import date, datetime
from decimal import Decimal

import pytest

from formdiver.forms.datatypes import ColumnSurvey, DataType, column_type


def read(name, texts, declared=None):
    """The type, and each value as text with its unit; None where it does not fit."""
    column = column_type(name, texts, declared)
    readings = [column.read(text) for text in texts]
    assert column.type is DataType.TEXT or column.misfits == readings.count(None)
    kinds = {"integer": int, "decimal": Decimal, "date": date, "datetime": datetime}
    assert all(type(reading.value) is kinds[column.type] for reading in readings if reading)
    spelled = [one and f"{one.value:{'f' * isinstance(one.value, Decimal)}} {one.unit}".strip() for one in readings]
    return column.type, spelled


def cases(table):
    """Each line is: name = values = type = what they stand for, with ? for one that does not fit."""
    for line in table.strip().splitlines():
        name, texts, *rest = (part.strip() for part in line.split(" = "))
        yield pytest.param(name, texts.split(" | "), *rest, id=f"{name} {texts}"[:50])


ENGLISH = """
    Rooms = 3 | 12 | 0 | -4 | +7 = integer = 3 | 12 | 0 | -4 | 7
    Elevation (ft) = 1,234 | 450 | -54 = integer = 1234 | 450 | -54
    Population = 1,234,567 | 8,000 = integer = 1234567 | 8000
    Salary = 45210 | 61375 = integer = 45210 | 61375
    Award = 45000 | 61500 = integer = 45000 | 61500
    Number of staff = 12 | 7 = integer = 12 | 7
    Amount paid = 12 | 7 = integer = 12 | 7
    Permit fee = 12 | 7 = integer = 12 | 7
    Year = 1999 | 2024 = integer = 1999 | 2024
    Latitude = 33.4567 | -0.0100 | .5 = decimal = 33.4567 | -0.0100 | 0.5
    Fee = $1,234.50 | ($20.00) | -$3 | $-4 | $(5) | waived = decimal = 1234.50 $ | -20.00 $ | -3 $ | -4 $ | -5 $ | ?
    Fee = £1,234 | £2,500 = integer = 1234 £ | 2500 £
    Fee = USD 5 | 6 EUR | HK$7 | $8 CAD | Rs.9 | 10 = integer = 5 USD | 6 EUR | 7 HK$ | 8 $ CAD | 9 Rs. | 10
    Fee = ₹1,23,456.50 | ₹12,34,567 = decimal = 123456.50 ₹ | 1234567 ₹
    Grant = $1.5M | $20k | £2.25 million | $3bn = integer = 1500000 $ | 20000 $ | 2250000 £ | 3000000000 $
    Wage = $25/hr | $900 per week = integer = 25 $/hr | 900 $ per week
    Share = 12.5% | (3)% | 100 % = decimal = 12.5 % | -3 % | 100 %
    Rate = 4.125% | 3.875% = decimal = 4.125 % | 3.875 %
    Depth = 12 m | 3.5km | 40 ft = decimal = 12 m | 3.5 km | 40 ft
    Score = 5 | - | N/A | - | — | n/a = integer = 5 | ? | ? | ? | ? | ?
    Level = 5.1 | <0.1 | 7.25 = decimal = 5.1 | ? | 7.25
    Total = 999,999,999,999,999 | 1 = integer = 999999999999999 | 1
    Issued = 1/2/2020 | 12/31/2019 | pending = date = 2020-01-02 | 2019-12-31 | ?
    Issued = 01/02/2020 | 31/12/2019 | 31/02/2020 = date = 2020-02-01 | 2019-12-31 | ?
    Issued = 01/01/2020 | 02/02/2020 = date = 2020-01-01 | 2020-02-02
    Issued = 1/15/24 | 2/3/99 = date = 2024-01-15 | 1999-02-03
    Issued = March 3rd, 2020 | Tue, 4 Aug 2020 | 05-SEP-21 | Sept. 6, 1851 = date = 2020-03-03 | 2020-08-04 | 2021-09-05 | 1851-09-06
    Issued = 2020-02-01 | 2020/2/3 | 9999-12-31 = date = 2020-02-01 | 2020-02-03 | 9999-12-31
    Issued = 1/15/2020 12:00:00 AM | 1/2/2020 12:00:00 AM = date = 2020-01-15 | 2020-01-02
    issueDate = 20200201 | 20191231 = date = 2020-02-01 | 2019-12-31
    Date filed = 02112026 | 12312025 = date = 2026-02-11 | 2025-12-31
    Date argued = \ufeff4-27-26 | 4-2-26 = date = 2026-04-27 | 2026-04-02
    Unpaid = 12 | 7 = integer = 12 | 7
    Filed = 1/15/2020 1:05 PM | 1/2/2020 = datetime = 2020-01-15 13:05:00 | 2020-01-02 00:00:00
    Filed = May 5, 2020 at 12:30 a.m. | 5 May 2020, 9pm = datetime = 2020-05-05 00:30:00 | 2020-05-05 21:00:00
    Filed = 2020-05-05T10:00:00.25Z | 2020-05-05 10:00 -0530 = datetime = 2020-05-05 10:00:00.250000+00:00 UTC | 2020-05-05 10:00:00-05:30 UTC-05:30
    Saved = Mon May 17 10:30:00 2004 | Thu Feb  5 09:00:00 UTC 1998 = datetime = 2004-05-17 10:30:00 | 1998-02-05 09:00:00 UTC
    Sent = Mon, 17 May 2004 10:30:00 +0200 (CEST) = datetime = 2004-05-17 10:30:00+02:00 UTC+02:00
    Filed = 2020-05-05 10:00 CST | 2020-05-05T10:00Z = datetime = 2020-05-05 10:00:00 CST | 2020-05-05 10:00:00 UTC
"""
CHINESE = """
    预算 = 12.5万元 | 3亿元 | 8,000元 | 面议 = integer = 125000 元 | 300000000 元 | 8000 元 | ?
    预算 = 1.23456万 | 0.07万 = decimal = 12345.6 | 700
    注册资本 = 500万人民币 | 20万美元 | 人民币3万元 = integer = 5000000 人民币 | 200000 美元 | 30000 人民币 元
    決標金額 = 1億2,345萬6,789元 | 3萬500元 | 2億30萬元 | NT$1,200 = integer = 123456789 元 | 30500 元 | 200300000 元 | 1200 NT$
    预算金额（万元） = 54.60 | 7.125 = decimal = 54.60 | 7.125
    预算（万元） = 54.6万元 | 1.2亿元 | 7 = decimal = 54.6 万元 | 12000 万元 | 7
    金额 = １，２３４ | ￥５，６７８ = integer = 1234 | 5678 ￥
    比例 = １２．５％ | －３％ = decimal = 12.5 % | -3 %
    单价 = 1.2万元/平方米 | 5千克 = integer = 12000 元/平方米 | 5 千克
    发布日期 = 2024年1月5日 | 2024年01月06日 星期六 | 2024.1.7 = date = 2024-01-05 | 2024-01-06 | 2024-01-07
    落款 = 二〇二四年十二月二十一日 | 二〇一九年十月十日 = date = 2024-12-21 | 2019-10-10
    公告日 = 113/01/05 | 99/12/31 | 113.2.29 = date = 2024-01-05 | 2010-12-31 | 2024-02-29
    核准 = 民國113年1月5日 | 中華民國一百零二年三月四日 | 民國元年1月1日 | 113年2月1日 = date = 2024-01-05 | 2013-03-04 | 1912-01-01 | 2024-02-01
    設立日期 = 1130105 | 0991231 = date = 2024-01-05 | 2010-12-31
    日期（民國） = 98/01/05 | 99/12/31 = date = 2009-01-05 | 2010-12-31
    开标时间 = 2024年1月5日 9时30分 | 2024年1月5日下午2:00 | 113/01/05 上午 12:10:05 = datetime = 2024-01-05 09:30:00 | 2024-01-05 14:00:00 | 2024-01-05 00:10:05
    公示日 = 令和6年5月1日 | H31.4.30 = date = 2024-05-01 | 2019-04-30
"""
CONTINENTAL = """
    Betrag = 1.234,50 € | 1.234 € | 12,- € | 7,5 € | 3,00- € = decimal = 1234.50 € | 1234 € | 12 € | 7.5 € | -3.00 €
    Betrag = 1.234 € | 25.000 € = integer = 1234 € | 25000 €
    Betrag = 1,5 Mio. € | 2 Mrd. EUR | 30 k€ = integer = 1500000 € | 2000000000 EUR | 30000 €
    Einwohner = 1.234 | 987 | 12.345 = integer = 1234 | 987 | 12345
    Montant = 1\u202f234,5 | −2\xa0000 | 0,125 | 1,234 = decimal = 1234.5 | -2000 | 0.125 | 1.234
    Preis = CHF 1’234.50 | CHF 12.– = decimal = 1234.50 CHF | 12 CHF
    Valor = R$ 1.234.567,89 | R$ 5,00 = decimal = 1234567.89 R$ | 5.00 R$
    Taux = 12,5 % | 3 % = decimal = 12.5 % | 3 %
    Datum = 01.02.2020 | 31.12.2019 | 3. 4. 2021 = date = 2020-02-01 | 2019-12-31 | 2021-04-03
    Datum = 3. März 2020 | 1er août 2021 | 5 de enero de 2022 | 7 мая 2023 г. = date = 2020-03-03 | 2021-08-01 | 2022-01-05 | 2023-05-07
    Datum = 13.02.2020, 14:30 Uhr | 1 févr. 2020 à 9h05 = datetime = 2020-02-13 14:30:00 | 2020-02-01 09:05:00
"""
STAYING_TEXT = """
    Entry = 007 | 12 | 13
    Entry = 1234567890123456 | 12
    Entry = 0.1234567890123456 | 12
    Entry = 9000万亿 | 12
    Entry = +4915112345678 | +33 612 345 678
    Entry = 13812345678 | 13987654321
    Entry = 98101 | 98115
    Entry = 12 | 14 | 12A
    Entry = (1) | (2)
    Entry = 1e5 | 2E10
    Entry = 1.2.10 | 2.14.11
    Entry = 192.168.100.200 | 10.0.0.1 | 10.0.0.2
    Entry = 555-123-4567 | (555) 123-4567
    Entry = CAD2020001 | CAD2020002
    Entry = TOP-10 | TOP-20
    Entry = 12 Main St | 4 Oak Rd
    Entry = Decision 12, 2020 | Market 3, 2021
    Entry = March 2020 | April 2020
    Entry = 3 days ago | 2 hours ago
    Entry = Emma | Persuasion | 1984
    Entry = - | N/A
    ID = 1 | 22
    Reg. no. = 1 | 22
    Case # = 1 | 22
    licenseNumber = 1 | 22
    userid = 1 | 22
    Licence = 1 | 22
    ZIP code = 2134 | 98101
    Code postal = 1000 | 75001
    Phone (home) = 612 345 678 | 912 345 678
    Version = 1.10 | 1.1
    Hausnummer = 1 | 22
    联系电话 = 110 | 88886666
    邮编 = 310000 | 100000
    项目编号 = 2020-01-05 | 2020-01-06
    用户ID = 1 | 22
"""
IN_DOUBT = """
    Entry = 1,234 | 5,678 = whether 1,234 is 1234 or 1.234
    Entry = 1.234 | 5.678 = whether 1.234 is 1.234 or 1234
    Entry = 2.125 | 3 = whether 2.125 is
    Entry = $1.234 | $2.345 = whether $1.234 is
    Entry = 1,5 | 2.5 | 1,234 = both 1,5 and 2.5
    Issued = 01/02/2020 | 03/03/2020 | 2020-05-06 = whether 01/02/2020 is 2020-02-01 or 2020-01-02
    Issued = 13/02/2020 | 02/13/2020 | 01/02/2020 = both 13/02/2020 and 02/13/2020
    Issued = 24-01-15 | 23-02-20 = whether 24-01-15 is
    Born = 3/15/45 | 4/1/82 = century of 3/15/45
    日期 = 98/01/05 | 99/12/31 = whether 98/01/05 is 1998-01-05 or 2009-01-05
"""


@pytest.mark.parametrize(("name", "texts", "kind", "meant"), [*cases(ENGLISH), *cases(CHINESE), *cases(CONTINENTAL)])
def test_columns_are_read(name, texts, kind, meant):
    assert read(name, texts) == (kind, [None if one == "?" else one for one in meant.split(" | ")])


@pytest.mark.parametrize(("name", "texts"), list(cases(STAYING_TEXT)))
def test_labels_and_words_stay_text(name, texts):
    column = column_type(name, texts)
    assert (column.type, column.notice) == (DataType.TEXT, "")


@pytest.mark.parametrize(("name", "texts", "notice"), list(cases(IN_DOUBT)))
def test_a_column_in_doubt_stays_text_and_says_why(name, texts, notice):
    column = column_type(name, texts)
    assert column.type is DataType.TEXT
    assert notice in column.notice


def test_one_late_value_settles_a_column_and_one_slip_does_not_unsettle_it():
    assert read("Issued", ["01/02/2020"] * 500 + ["13/02/2020"])[1][0] == "2020-02-01"
    assert read("Issued", ["02/13/2020", "01/02/2020"] + ["13/02/2020"] * 500)[1][:2] == [None, "2020-02-01"]


def test_many_of_one_word_leave_a_column_of_amounts_and_a_stray_figure_makes_none():
    assert column_type("Fee", ["waived"] * 30 + ["$5"] * 10).type is DataType.INTEGER
    assert column_type("Status", ["open"] * 95 + ["5"] * 5).type is DataType.TEXT


def test_a_column_is_given_up_only_after_many_different_words():
    assert column_type("Fee", ["waived"] * 3000 + ["$5"] * 3000).type is DataType.INTEGER
    assert column_type("Fee", [f"see note {n}" for n in range(3000)] + ["$5"] * 3000).type is DataType.TEXT


def test_figures_on_two_lines_are_two():
    assert read("Fee", ["100\n200", "1 200", "5"])[1] == [None, "1200", "5"]


def test_each_site_has_its_own_notation():
    survey = ColumnSurvey("Issued")
    for site, text in [("uk", "13/02/2020"), ("us", "02/13/2020"), ("uk", "01/02/2020"), ("us", "01/02/2020")]:
        survey.add(text, site)
    column = survey.decide()
    assert [column.read("01/02/2020", site).value for site in ("uk", "us")] == [date(2020, 2, 1), date(2020, 1, 2)]


@pytest.mark.parametrize(
    ("declared", "texts", "meant"),
    [
        ("integer", ["1,234", "5,678"], ["1234", "5678"]),
        ("integer", ["007", "1.5", "1234567890123456"], ["7", None, None]),
        ("decimal", ["1.234", "5.678"], ["1.234", "5.678"]),
        ("date", ["20200201", "soon", "later"], ["2020-02-01", None, None]),
        ("datetime", ["2020-02-01"], ["2020-02-01 00:00:00"]),
        ("text", ["1", "2"], [None, None]),
    ],
)
def test_a_declared_type_outranks_the_name_and_the_looks(declared, texts, meant):
    assert read("Code", texts, DataType(declared)) == (declared, meant)
