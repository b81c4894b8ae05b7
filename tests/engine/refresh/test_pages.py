from hashlib import sha1

import pytest

from fixtures.server import Reply, serve
from formdiver.engine import FormdiverError, discover, open_crawl

ABOUT = {
    "flint": "Flint pebbles break with sharp edges, and early people knapped them into blades beside chalk cliffs.",
    "agate": "Banded agate pebbles grow inside old lava bubbles, so collectors tumble and polish them for weeks.",
    "quartz": "Milky quartz pebbles glow faintly when rubbed together at night, owing to their crystal lattice.",
    "jasper": "Red jasper pebbles owe that colour to iron, and wash ashore after every winter storm up north.",
}


class Notes:
    def __init__(self):
        self.texts, self.statuses, self.closed = dict(list(ABOUT.items())[:3]), [], None

    def __call__(self, hit):
        name = hit.path.strip("/")
        if self.closed or (name and name not in self.texts):
            return self.closed
        links = "".join(f'<li><a href="/{one}">{one}</a></li>' for one in self.texts)
        index = f"<title>Index</title><p>Welcome, visitor. Choose among these short notes below.</p><ul>{links}</ul>"
        page = f"<title>{name} pebbles</title><main><p>{self.texts[name]}</p></main>" if name else index
        tag = f'"{sha1(page.encode()).hexdigest()}"'
        self.statuses.append(304 if hit.headers.get("if-none-match") == tag else 200)
        return Reply(page * (self.statuses[-1] == 200), self.statuses[-1], headers={"ETag": tag})


@pytest.fixture
def site(db):
    with serve(site := Notes()) as server:
        discover(server.url, topic="pebbles", db=db, delay=0)
        site.statuses.clear()
        yield site


def test_pages_are_added_changed_and_removed(site, refresh, changes):
    site.texts = {"flint": ABOUT["flint"], "agate": ABOUT["agate"] + " Some are blue.", "jasper": ABOUT["jasper"]}
    summary = refresh()
    assert [summary[name] for name in ("added", "changed", "removed", "not_seen")] == [1, 1, 1, 0]
    assert site.statuses.count(304) == 1
    rows = {row["_change"]: row for row in changes()}
    assert [rows[kind]["title"].split()[0] for kind in ("added", "changed", "removed")] == ["jasper", "agate", "quartz"]
    assert (rows["changed"]["_old_text"], rows["changed"]["text"]) == (ABOUT["agate"], site.texts["agate"])
    summary = refresh()
    assert (changes(), summary["discovery"]["relevant"], summary["refresh"]["pages"]["fresh"]) == ([], 3, 4)


@pytest.mark.parametrize("answer", [Reply("Not found", 404), Reply("<title>Maintenance</title><p>Back soon</p>")])
def test_a_closed_site_loses_no_page(site, refresh, changes, db, answer):
    site.closed = answer
    with pytest.raises(FormdiverError, match="none of the pages"):
        refresh()
    assert (changes(), open_crawl(db).summary["not_seen"]) == ([], 3)
