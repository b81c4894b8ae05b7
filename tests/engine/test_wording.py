import pytest

from formdiver.engine.base.wording import QueryWords, check_verdict, coverage_words, percent


@pytest.mark.parametrize(
    ("share", "words"),
    [(1, "100%"), (0.9999, "99.9%"), (1 - 1e-12, "99.9%"), (0.29, "29%"), (0.0004, "under 0.1%"), (0, "0%")],
)
def test_a_share_is_rounded_down(share, words):
    assert percent(share) == words


@pytest.mark.parametrize("basis", ["total", "estimated"])
@pytest.mark.parametrize("bounds", [(0.97, 1.0), (0.0, 1.0), (0.9991, 0.9999)])
def test_only_a_proof_says_100(basis, bounds):
    assert "100%" not in coverage_words(0.9999, basis, bounds)


def test_a_query_is_shown_in_the_forms_own_words():
    menu = {"name": "k[]", "label": "类型：", "options": [{"value": "7", "label": "特快"}]}
    labels = QueryWords({"inputs": [menu, {"name": "q", "label": "", "options": []}]})
    assert labels.query("limit=5, k[]=7, q=a, b") == "limit=5, 类型: 特快, q: a, b"
    assert QueryWords({}).query("(empty query)") == "(empty query)"


def test_checks_without_hits_assure_of_nothing():
    assert check_verdict({"checks": [{}], "hits": 0, "missing": 0}).startswith("Nothing was checked")
