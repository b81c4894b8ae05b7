"""A capped catalogue is read whole by its facets, whether the server or a script draws them."""

from fixtures.faceted import Catalogue
from fixtures.server import serve
from formdiver.engine import crawl, open_crawl


def numbers(result):
    return sorted(record.get("Number") or record["number"] for record in result.records())


def test_links_are_followed_and_a_short_list_is_opened(harvest):
    site = Catalogue(size=130, cap=50, facets=("maker",), shown=6, total="true", searches=False)
    with serve(site) as server:
        harvest(server, max_requests=14, record="kites.warc.gz")
        result = harvest(server, record="kites.warc.gz")
    assert (numbers(result), result.summary["coverage_basis"]) == (sorted(site.numbers), "proved")
    assert sum(hit.path == "/values" for hit in server.hits) == 1
    assert numbers(crawl(replay="kites.warc.gz", db="replay.db")) == numbers(result)


def test_the_links_of_a_posted_search_are_followed_and_read_again_in_a_refresh(harvest, formdiver):
    site = Catalogue(size=70, cap=40, facets=("cloth",), total="true", searches=False)

    def posted(hit):
        return site(hit).replace('<form action="/find">', '<form action="/find" method="post">')

    with serve(posted) as server:
        assert numbers(harvest(server)) == sorted(site.numbers)
        site.records.append(site.records[0] | {"number": "K-99999", "name": "late arrival"})
        assert formdiver("refresh", "crawl.db", "--all", "--delay", "0", "--browser", "never").returncode == 0
    assert numbers(open_crawl("crawl.db")) == sorted(site.numbers)


def test_checkboxes_are_pressed_and_a_short_list_is_unfolded(harvest):
    site = Catalogue(size=90, cap=30, per_page=30, facets=("frame",), shown=3, is_scripted=True)
    with serve(site) as server:
        result = harvest(server, browser="auto")
    assert numbers(result) == sorted(site.numbers)
    assert len({hit.values().get("frame") for hit in server.hits} - {None}) == 6
    assert any(hit.values().get("q") for hit in server.hits)  # typed into the second box
    assert 0.97 < result.summary["coverage"] < 1
