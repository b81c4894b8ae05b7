import pytest

from benchmarks.fitting.purpose import LIMITS
from fixtures.purposes import ANY_TYPE, MAIL, OTHERS, SEARCHES, box, form
from formdiver.forms.analysis import purpose
from formdiver.forms.analyzer import analyze_forms
from formdiver.forms.parser import Document
from formdiver.forms.weights import weights_of

GOODS = "<input type=hidden name=product_id value=7><input type=hidden name=qty value=1>"


def is_search(html):
    return analyze_forms(Document(html, "http://county.test/page"))[0].searchable


def test_the_forms_of_registers_are_searches_and_their_lookalikes_are_not():
    assert [html for html in SEARCHES if not is_search(html)] == []
    assert [html for html in OTHERS if is_search(html)] == []


def test_the_weights_keep_to_their_limits():
    weights = weights_of("purpose")
    assert weights.keys() == LIMITS.keys()
    assert [name for name, (least, most) in LIMITS.items() if not least <= weights[name] <= most] == []


@pytest.mark.parametrize(
    "html",
    [
        form("post", "/search", box("Search", "q") + box("Password", "p", "type=password"), "Search"),
        form("post", "/search", box("Search", "q"), "Save search"),
        form("post", "/search", MAIL, "Search"),
        form("get", "/search", MAIL, "Go"),
        form("post", "/search", ANY_TYPE + "<textarea name=t></textarea>", "Go"),
        form("post", "/search", "<input name=q id=edit-q><input type=submit id=edit-delete value=OK>", ""),
        form("post", "/search", "<input name=q id=q><input type=submit id=edit-submit value=OK>", ""),
        form("post", "/page", box("Name", "n"), "Submit"),
        form("post", "/item", GOODS + box("Postcode", "pc"), "<input type=button value=Find>"),
        form("post", "/search", box("Search", "q"), "<input type=submit name=upload value=''>"),
    ],
)
def test_no_weights_outvote_a_veto(html, monkeypatch):
    monkeypatch.setattr(purpose, "weights_of", lambda _: dict.fromkeys(LIMITS, 100.0))
    assert is_search(form("post", "/page", box("Name", "n"), "Go"))
    assert not is_search(html)
