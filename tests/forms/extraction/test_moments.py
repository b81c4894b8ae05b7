"""A date with its time is one value, however a program spells it."""

from datetime import datetime, timedelta

import pytest

from fixtures.result_pages import PLANTS, each, page
from formdiver.forms.extraction.extractor import extract_page

SPELLINGS = [
    "%a %b %d %H:%M:%S %Y",
    "%a %b %d %H:%M:%S UTC %Y",
    "%a %b %d %H:%M:%S %Y +0100",
    "%a, %d %b %Y %H:%M:%S +0200 (CEST)",
    "%Y-%m-%d %H:%M:%S+08",
    "%Y-%b-%d %H:%M",
    "%d/%b/%Y:%H:%M:%S +0000",
    "%d.%m.%Y, %H:%M Uhr",
    "%b %d, %Y %H:%M GMT+8",
    "%Y年%m月%d日 %H时%M分%S秒",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_moment_stays_whole(spelling):
    moments = [(datetime(1998, 1, 5) + timedelta(seconds=23_456_789 * n)).strftime(spelling) for n in range(20)]
    plants = [plant | {"saved": moment} for plant, moment in zip(PLANTS, moments, strict=False)]
    found = extract_page(page(each('<article><h3><a href="/p/{id}">{name}</a></h3><p>{saved}</p></article>', plants)))
    assert [record.fields["date"] for record in found] == moments
