import json
from html import escape

from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.model import Page, Query, Request, Step
from formdiver.forms.parser import parse
from formdiver.forms.reading import Reader

URL = "http://wells.test/wells/"
WELLS = [{"code": f"W-{n}", "name": f"Well <{n}>", "site": {"town": f"Town {n}"}, "uses": ["a", n]} for n in range(5)]


def page_printing(data, beside=""):
    printed = escape(json.dumps(data, indent=4))
    body = f"<h1>Wells</h1>{beside}<pre><b>HTTP 200 OK</b>\nVary: Accept\n\n{printed}</pre>"
    return Page(Request(URL), URL, 200, "text/html", body.encode())


def test_data_that_a_page_prints_is_read_as_its_records():
    page = page_printing({"count": 12, "next": f"{URL}?page=2", "previous": None, "results": WELLS})
    outcome = Reader(Extractor()).learn(Step(Query()), page)
    assert outcome.records[1].fields == {"code": "W-1", "name": "Well <1>", "site.town": "Town 1", "uses": "a, 1"}
    assert (len(outcome.records), outcome.response.total, outcome.next_request.url) == (5, 12, f"{URL}?page=2")


def test_data_that_a_page_quotes_stays_text():
    page = page_printing(WELLS[:1], "<p>How to ask for a well, at some length.</p>" * 20)
    assert parse(page).root.find(".//pre") is not None
