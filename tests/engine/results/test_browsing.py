from contextlib import nullcontext

import pytest

from formdiver.engine.base.table import Table
from formdiver.engine.results.browsing import TableCopy


def copy_of(path, texts, edition="1"):
    rows = [{"value": text, "_id": "hidden"} if text else {} for text in texts]
    return TableCopy(path / "copy.sqlite", edition, lambda: nullcontext(Table(["value", "_id"], lambda: iter(rows))))


def values(found):
    return [row.get("value", "") for row in found.rows]


@pytest.mark.parametrize(
    "ordered",
    [
        ["-3", "9.5", "200", "1,000.25"],
        ["30/01/2019", "02/03/2019", "15/01/2020"],
        ["apple", "Éclair", "lot 9", "Lot 10", "zebra"],
        ["北京", "杭州", "上海", "郑州"],
    ],
)
def test_values_are_sorted_by_their_meaning_and_blanks_come_last(tmp_path, ordered):
    copy = copy_of(tmp_path, ["", *ordered[1::2], *ordered[::2]])
    assert values(copy.page(sort="value")) == [*ordered, ""]
    assert values(copy.page(sort="value", is_descending=True)) == [*reversed(ordered), ""]


def test_a_search_wants_every_word_in_any_case_and_width_and_takes_signs_as_they_stand(tmp_path):
    copy = copy_of(tmp_path, ["Große Straße 5", "ＡＢＣ 100%", "abc_d", "it's"])
    searches = ("STRASSE grosse", "abc", "%", "'", "hidden", "value")
    assert [copy.page(search=words).matches for words in searches] == [1, 2, 1, 1, 0, 0]


def test_pages_hold_each_match_once_and_one_past_the_end_is_the_last(tmp_path):
    copy = copy_of(tmp_path, [f"row {n} {'odd' * (n % 2)}" for n in range(230)])
    pages = [copy.page(number, "odd", "value", is_descending=True) for number in (1, 2, 99)]
    assert [text for page in pages for text in values(page)] == [f"row {n} odd" for n in range(229, 0, -2)]
    assert (pages[-1].number, pages[-1].span, pages[-1].size) == (3, (101, 115), 230)


def test_the_copy_is_made_again_only_for_another_edition_or_when_it_is_damaged(tmp_path):
    assert values(copy_of(tmp_path, ["a"]).page()) == values(copy_of(tmp_path, ["b"]).page()) == ["a"]
    assert values(copy_of(tmp_path, ["b"], "2").page()) == ["b"]
    (tmp_path / "copy.sqlite").write_text("cut short by a power failure")
    assert values(copy_of(tmp_path, ["c"], "2").page()) == ["c"]
