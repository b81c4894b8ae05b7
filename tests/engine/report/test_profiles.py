from formdiver.engine.results.profiles import Spread, profile_rows


def profile(name, values, **types):
    return profile_rows([name], ({name: value} if value else {} for value in values), types)[0]


def test_amounts_range_by_value_and_what_does_not_fit_is_named():
    found = profile("罚款金额", ["9万元", "12.5万元", "800元", "9万元", "免予处罚", "—", ""])
    assert (found.rows, found.filled, found.distinct, found.commonest[0]) == (7, 5, 4, ("9万元", 2))
    assert (found.spread.least, found.spread.most, sum(found.spread.bins)) == ("800元", "12.5万元", 4)
    assert found.misfits == [("免予处罚", 1)]


def test_dates_range_by_the_calendar():
    found = profile("Issued", ["30/01/2021", "01/02/2021", "29/01/2021", "30/01/2021"])
    assert (found.kind, found.spread) == ("date", Spread("29/01/2021", "01/02/2021", [1, 2, 0, 1]))


def test_long_texts_that_begin_alike_are_told_apart_and_not_kept():
    found = profile("Text", ["word " * 9000 + end for end in ("a", "b", "b")])
    assert (found.kind, found.distinct, found.spread.most) == ("text", 2, "45,001")
    assert [(len(text), times) for text, times in found.commonest] == [(121, 2), (121, 1)]


def test_an_empty_column():
    found = profile("Notes", ["", "-"])
    assert (found.filled, found.commonest, found.spread) == (0, [], None)


def test_codes_range_from_the_first_to_the_last_unless_a_recipe_says_that_they_are_numbers():
    codes = ["0042", "0007", "0011"]
    assert (profile("Code", codes).kind, profile("Code", codes).spread) == ("text", Spread("0007", "0042", [3]))
    assert profile("Code", codes, Code="integer").kind == "integer"
