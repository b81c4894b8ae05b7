import json
from urllib.parse import urlencode

from formdiver.forms.model import Outcome, Page, Query, Record, Request, Response, Step, Verdict
from formdiver.forms.scripted.asking import Asking
from formdiver.forms.scripted.demonstrations import Demonstration
from formdiver.forms.scripted.learned_request import LearnedRequest
from formdiver.forms.scripted.slots import Slots

URL = "http://site.test/find"


def page_of(body):
    return Page(Request(URL), URL, 200, "text/html", body.encode())


def read(step, page):
    names = json.loads(page.body) if page.body.startswith(b"[") else []
    records = tuple(Record(name, {"name": name}) for name in names)
    return Outcome(step, Response(Verdict.RESULTS if records else Verdict.EMPTY), records)


def test_an_empty_search_after_a_reply_that_could_not_be_read_leaves_the_work_to_the_browser():
    learned, step = LearnedRequest(read), Step(Query())

    def show(page, reply):
        learned.learn(Demonstration(step, page, [reply], [], {}, "utf-8"))

    show(whole := page_of('["Wick", "Thurso"]'), whole)
    assert learned.showing.view is not None
    show(page_of('["Fowey", "Looe"]'), page_of("Fowey and Looe"))
    assert learned.showing.view is None
    show(page_of("[]"), page_of("Nothing"))
    assert learned.request_for(step) is None


def test_two_inputs_that_have_always_been_equal_go_where_they_went_in_another_set():
    asking = Asking()

    def show(**values):
        asking.add(values, Slots(Request(f"{URL}?{urlencode(values)}")), [])
        asking.template_of(values).is_confirmed = True

    show(first="1990", last="1995"), show(first="2001", last="2004")
    show(first="2001", last="2001", kind="oak"), show(first="2002", last="2002", kind="oak")
    assert asking.request_for({"first": "1980", "last": "1985", "kind": "oak"}).request.url == (
        f"{URL}?first=1980&last=1985&kind=oak"
    )
