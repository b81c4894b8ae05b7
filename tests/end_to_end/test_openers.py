"""Own pages that no link leads to, but only a script."""

import pytest

from fixtures import script_sites
from fixtures.server import Reply, serve
from formdiver.engine import crawl

BOATS = {str(boat["id"]): boat for boat in script_sites.matching(until="2015-12-31")}
BUILT = sorted((boat["name"], boat["built"]) for boat in BOATS.values())


def site(hit):
    if hit.path == "/api/boat":
        return script_sites.as_json({"code": 0, "msg": "ok", "data": BOATS[hit.values()["id"]]})
    return script_sites.site(hit)


def run(server, way, **options):
    return crawl(f"{server.url}openers.html?way={way}", **{"db": "crawl.db", "delay": 0, "details": True} | options)


def built(result):
    return sorted((record["Name"], record.get("built")) for record in result.records())


def test_a_dialogs_request_is_learned_from_presses_that_send_nothing():
    with serve(site) as server:
        result = run(server, "dialog", seeds=["Amber Auk"], record="site.warc.gz")
    assert built(result) == BUILT
    assert [hit.path for hit in server.hits if hit.path.startswith("/api/boat")] == ["/api/boat"] * (1 + len(BOATS))
    assert built(crawl(replay="site.warc.gz", db="replay.db")) == BUILT


def test_a_route_is_learned_also_by_a_later_run_that_reads_no_own_pages():
    with serve(site) as server:
        assert 0 < run(server, "route", max_requests=7).summary["records"] < len(BOATS)
        assert run(server, "route", details=False).summary["records"] == len(BOATS)
        assert built(run(server, "route")) == BUILT


@pytest.mark.parametrize("way", ["change", "post"])
def test_a_request_that_might_change_the_site_is_no_link(way):
    with serve(site) as server:
        assert built(run(server, way)) == [(name, None) for name, _ in BUILT]
    assert not any(hit.path.startswith("/api/boat") for hit in server.hits)


def test_a_request_whose_reply_does_not_name_the_record_is_sent_once():
    with serve(lambda hit: script_sites.as_json({"ok": True}) if hit.path == "/api/seen" else site(hit)) as server:
        assert built(run(server, "count")) == BUILT
    assert sum(hit.path == "/api/seen" for hit in server.hits) == 1


def test_a_handler_from_a_script_file_on_a_page_that_the_server_makes():
    def served(hit):
        form = '<script src="/app.js"></script><form action="/find"><input name="q"><button>Search</button></form>'
        if hit.path == "/app.js":
            return Reply("const look = (id) => window.open(`/boat/${id}`)", content_type="text/javascript")
        if boat := BOATS.get(hit.path.removeprefix("/boat/")):
            return f"<h1>{boat['name']}</h1><dl><dt>built<dd>{boat['built']}<dt>coast<dd>{boat['coast']}</dl>"
        found = [boat for boat in BOATS.values() if hit.values().get("q", "?").lower() in boat["name"].lower()]
        rows = "".join('<tr><td><a href="javascript:look({id})">{name}</a><td>{port}'.format(**boat) for boat in found)
        return form + (f"<p>{len(found)} results</p><table><tr><th>Name<th>Port{rows}</table>" if found else "")

    with serve(served) as server:
        assert built(crawl(server.url, db="crawl.db", delay=0, details=True)) == BUILT
