import json

from formdiver.forms.model import Outcome, Page, Query, Record, Request, Response, Step, Verdict
from formdiver.forms.scripted.demonstrations import Demonstration
from formdiver.forms.scripted.learned_request import LearnedRequest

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
