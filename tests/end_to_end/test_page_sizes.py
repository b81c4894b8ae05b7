from dataclasses import dataclass
from functools import cached_property

import pytest

from fixtures.register import Register
from fixtures.roundabout import BY_NAME, link, table
from fixtures.server import Reply, serve
from formdiver.engine import crawl

USUAL = 20


@dataclass
class Sized:
    """Its lists take a `limit`, which the form, the pager or a download names."""

    named_by: str
    too_large: str = "obeyed"  # what becomes of one above 100
    has_pager: bool = True
    size: int = 430

    @cached_property
    def records(self):
        return Register(size=self.size).records

    def __call__(self, hit):
        box = f'<label>Results per page <input name="limit" value="{USUAL}"></label>' * (self.named_by == "box")
        if hit.path == "/":
            return f'<!doctype html><title>Pebbles</title><form action="/find">{box}{BY_NAME}</form>'
        return self._answer(hit.values()) if hit.path == "/find" else None

    def _answer(self, asked):
        found = [record for record in self.records if asked.get("q", "") in record["name"]]
        size, page = int(asked.get("limit", USUAL)), int(asked.get("page", 1))
        match self.too_large if size > 100 else "obeyed":
            case "error":
                return Reply("Bad request", status=400)
            case "refused":
                return "<p>Please enter a number between 1 and 100.</p>"
            case "filters":
                found, size = found[::40], USUAL
            case "cuts":
                found = found[:150]
        kept = {"limit": size} if self.named_by == "pager" else {}
        links = link("/find.csv", asked, "CSV", limit=50) * (self.named_by == "download")
        links += link("/find", asked, "Next", page=page + 1, **kept) * (self.has_pager and page * size < len(found))
        return f"<p>{len(found)} records found.</p>{table(found[(page - 1) * size : page * size])}<p>{links}</p>"


def pages_of_whole_list(site, tmp_path):
    with serve(site) as server:
        found = crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser="never", max_requests=100)
    assert sorted(record["Number"] for record in found.records()) == sorted(one["number"] for one in site.records)
    assert found.summary["coverage"] == 1
    assert not any(hit.path.endswith(".csv") for hit in server.hits)
    return sum(hit.path == "/find" and not hit.values()["q"] for hit in server.hits)


@pytest.mark.parametrize("site", [Sized("box"), Sized("box", has_pager=False), Sized("pager"), Sized("download")])
def test_a_larger_page_is_asked_for_wherever_its_size_is_named(site, tmp_path):
    assert pages_of_whole_list(site, tmp_path) == 2


@pytest.mark.parametrize("too_large", ["error", "refused", "filters", "cuts"])
@pytest.mark.parametrize("named_by", ["box", "pager"])
def test_a_size_that_shows_less_gives_way_to_a_smaller_one(named_by, too_large, tmp_path):
    assert pages_of_whole_list(Sized(named_by, too_large), tmp_path) <= 8


def test_a_very_long_list_is_read_a_thousand_rows_at_a_time(tmp_path):
    assert pages_of_whole_list(Sized("pager", size=10_300), tmp_path) == 1 + 11


def test_a_very_long_list_falls_back_on_the_size_that_works(tmp_path):
    with serve(Sized("pager", "error", size=10_300)) as server:
        crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser="never", max_requests=20)
    sizes = [hit.values()["limit"] for hit in server.hits if "limit" in hit.values()]
    assert list(dict.fromkeys(sizes)) == ["1000", "500", "100"]
    assert sizes.count("100") > 10
