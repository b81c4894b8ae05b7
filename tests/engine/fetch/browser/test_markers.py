from fixtures import script_sites
from fixtures.server import serve
from formdiver.engine import crawl


def site(hit):
    if hit.path == "/api/moorings":
        boats = script_sites.matching(**hit.values(), coast="North")
        features = [{"geometry": {"coordinates": [boat["id"] / 1000, 58]}, "properties": boat} for boat in boats]
        return script_sites.as_json({"features": features})
    if hit.path == "/api/place":
        return script_sites.as_json([{"name": "Open water", "county": "Caithness", "lat": 58.4, "lng": -3.1}])
    return script_sites.site(hit)


def test_hits_that_are_only_markers_are_read_from_the_reply(tmp_path):
    with serve(site) as server:
        result = crawl(f"{server.url}map.html", db=tmp_path / "crawl.db", delay=0)
    assert sorted(record["name"] for record in result.records()) == script_sites.names(coast="North")
    assert all(record["geometry.coordinates"].endswith(", 58") for record in result.records())
    assert result.summary["coverage"] == 1


def test_beside_a_list_a_place_is_no_record(tmp_path):
    with serve(site) as server:
        result = crawl(f"{server.url}map.html?listed", db=tmp_path / "crawl.db", delay=0, seeds=["auk"])
    assert sorted(record.get("Name", "") for record in result.records()) == script_sites.names(coast="North")
