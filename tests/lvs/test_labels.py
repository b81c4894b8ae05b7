import pytest

from formdiver.lvs.labels import label_match, labels_match


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("City", "CITY: *"),
        ("Date of birth", "Birth date"),
        ("Categories", "category"),
        ("Movies", "movie"),
        ("Statuses", "status"),
        ("Author(s)", "author"),
        ("Author’s name", "author name"),
        ("departureCity", "Departure city"),
        ("txtLast_name", "Last Name"),
        ("ISBNNumber", "isbn number"),
        ("zipcode", "ZIP code"),
        ("E-mail", "email"),
        ("Région", "region"),
        ("ＩＳＢＮ", "isbn"),
        ("出發城市", "出发城市："),
        ("姓　名", "请输入姓名"),
        ("省份", "省"),
    ],
)
def test_the_same_label(a, b):
    assert label_match(a, b) == label_match(b, a) == 1


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("colour", "color"),
        ("adress", "Address"),
        ("Organisation", "organization"),
        ("catalogue", "catalog"),
        ("name", "First name"),
        ("city", "ctl00$Main$ddlCity"),
        ("城市", "出发城市"),
        ("城市", "出發城市"),
        ("日期", "出生日期"),
        ("作者", "作者姓名"),
        ("车站", "火车站"),
    ],
)
def test_like_labels(a, b):
    assert labels_match(a, b)
    assert label_match(a, b) == label_match(b, a) < 1


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("name", "username"),
        ("city", "capacity"),
        ("First name", "Last name"),
        ("County", "Country"),
        ("Publisher", "Published"),
        ("date", "data"),
        ("weight", "height"),
        ("line 1", "line 2"),
        ("出发城市", "到达城市"),
        ("名", "用户名"),
        ("", ""),
        ("*", "City"),
    ],
)
def test_different_labels(a, b):
    assert not labels_match(a, b)
    assert not labels_match(b, a)
