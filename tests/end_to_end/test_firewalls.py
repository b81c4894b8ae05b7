import re

import pytest

from fixtures.roundabout import RECORDS, Roundabout, table
from fixtures.server import Reply, serve
from formdiver.engine import crawl

SIGNS = re.compile(r"[*%|]|^-| OR ")
PAGES = [
    "<title>403 Forbidden</title><h1>Forbidden</h1>",
    "<title>Attention</title><h1>Sorry, you have been blocked</h1>",
    "<title>网站防火墙</title><p>您的请求带有不合法参数，拒绝访问</p>",
]


class Guarded(Roundabout):
    """It wants a word, and a firewall stands before it."""

    def __init__(self, forbids, page=PAGES[0]):
        self._forbids, self._page, self.asked, self.forbidden = forbids, page, [], []

    def answer(self, asked, found):
        self.asked.append(typed := asked["q"])
        if self._forbids(typed, len(self.asked)):
            self.forbidden.append(typed)
            return Reply(self._page, 403)
        return table(found) if len(typed) > 1 or SIGNS.search(typed) else "<p>Please enter a search term.</p>"


def summary_of(site, tmp_path):
    with serve(site) as server:
        seeds = RECORDS[0]["name"].split()[:1]
        return crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser="never", seeds=seeds).summary


@pytest.mark.parametrize("page", PAGES)
def test_after_a_forbidden_sign_the_crawl_goes_on_with_words_alone(page, tmp_path):
    site = Guarded(lambda typed, _: SIGNS.search(typed), page)
    summary = summary_of(site, tmp_path)
    assert (summary["status"], summary["records"], site.forbidden) == ("finished", len(RECORDS), ["*"])


def test_a_forbidden_word_is_done_without(tmp_path):
    site = Guarded(lambda _, number: number in (12, 15))
    summary = summary_of(site, tmp_path)
    assert (summary["status"], summary["records"], len(set(site.forbidden))) == ("finished", len(RECORDS), 2)


def test_a_site_that_forbids_every_search_from_some_point_is_left_alone(tmp_path):
    site = Guarded(lambda _, number: number > 11)
    assert summary_of(site, tmp_path)["status"] == "blocked"
    assert len(site.forbidden) <= 3


def test_a_verification_stops_the_crawl_at_once(tmp_path):
    site = Guarded(lambda typed, _: SIGNS.search(typed), "<h1>Please verify that you are human</h1>")
    assert summary_of(site, tmp_path)["status"] == "blocked"
    assert site.asked[-1:] == site.forbidden
