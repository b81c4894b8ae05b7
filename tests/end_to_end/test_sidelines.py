"""Links that set what the form cannot, and whose looks do not tell whether they lead to further records."""

import pytest

from fixtures.roundabout import BY_NAME, RECORDS, Roundabout, having, link, table
from fixtures.server import serve
from formdiver.engine import crawl, lookup, refresh

NUMBERS = sorted(record["number"] for record in RECORDS)
YEARS = range(2020, 2024)


class ByVolume(Roundabout):
    def answer(self, asked, found):
        volume = int(asked.get("vol", 4))
        return self.links(asked, volume) + table(having(found, "found", str(2019 + volume)))

    def links(self, asked, volume):
        return "".join(f"<p>{link('/find', asked, f'Book {one}', vol=one)}</p>" for one in range(1, 5))


class ByArrows(Roundabout):
    def answer(self, asked, found):
        year = int(asked.get("y", 2023))
        arrow = link("/find", asked, "«", y=year - 1) * (year > YEARS[0])
        listed = having(found, "found", str(year))
        return f"<div>{arrow}</div>{table(listed)}"


class ByEndlessArrows(Roundabout):
    def answer(self, asked, found):
        year = int(asked.get("y", 2023))
        return f"<div>{link('/find', asked, '«', y=year - 1)}</div>{table(having(found, 'found', str(year)))}"


class WithFacet(Roundabout):
    def answer(self, asked, found):
        links = " ".join(link("/find", asked, year, y=year) for year in YEARS)
        return f"<p>{links}</p>{table(having(found, 'found', asked.get('y', '')))}"


class WithOtherSections(Roundabout):
    def answer(self, asked, found):
        links = " ".join(link("/find", asked, name, part=name) for name in ("Walks", "Talks"))
        events = "".join(f"<tr><td>{asked.get('part')} on day {day}<td>Hall {day}" for day in range(1, 9))
        return f"<p>{links}</p>" + (
            f"<table><tr><th>Event<th>Place{events}</table>" if "part" in asked else table(found)
        )


def numbers_of(found):
    return sorted(record.get("Number", "") for record in found.records())


@pytest.mark.parametrize(("site", "browser"), [(ByVolume, "never"), (ByVolume, "always"), (ByArrows, "never")])
def test_those_that_bring_new_records_are_all_read(site, browser, tmp_path):
    with serve(site()) as server:
        assert numbers_of(crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser=browser)) == NUMBERS


@pytest.mark.parametrize(("site", "name", "looks"), [(WithFacet, "y", 1), (WithOtherSections, "part", 2)])
def test_others_cost_a_look_and_leave_the_proof_standing(site, name, looks, tmp_path):
    with serve(site()) as server:
        found = crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser="never")
    assert numbers_of(found) == NUMBERS
    assert found.summary["coverage_basis"] == "proved"
    assert sum(name in hit.values() for hit in server.hits) == looks


def test_they_are_read_by_a_crawl_that_is_resumed_and_by_a_refresh(tmp_path):
    options = {"delay": 0, "browser": "never"}
    with serve(ByVolume()) as server:
        for _ in range(6):
            found = crawl(server.url, db=tmp_path / "crawl.db", max_requests=4, **options)
        assert numbers_of(found) == NUMBERS
        crawl(server.url, db=tmp_path / "crawl.db", **options)
        again = refresh(tmp_path / "crawl.db", **options)
    assert numbers_of(again) == NUMBERS
    assert (again.summary["removed"], again.summary["not_seen"]) == (0, 0)


def test_a_chain_with_no_end_is_left_with_a_gap(tmp_path):
    with serve(ByEndlessArrows()) as server:
        found = crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser="never")
    assert numbers_of(found) == NUMBERS
    assert any("one period at a time" in gap["cause"] for gap in found.summary["gaps"])


def test_the_periods_within_the_lists_folder_are_read_and_those_elsewhere_are_not(tmp_path):
    def site(hit):
        year = {"/finds/": 2023, **{f"/finds/{year}/": year for year in YEARS}}.get(hit.path)
        found = [one for one in having(RECORDS, "found", str(year)) if hit.values().get("q", "") in one["name"]]
        links = "".join(f'<li><a href="/{part}/{one}/">{one}</a>' for part in ("finds", "news") for one in YEARS)
        return year and f'<form action="/finds/">{BY_NAME}</form>{table(found)}<aside><ul>{links}</ul></aside>'

    with serve(site) as server:
        found = crawl(f"{server.url.rstrip('/')}/finds/", db=tmp_path / "crawl.db", delay=0, browser="never")
    assert numbers_of(found) == NUMBERS
    assert not any(hit.path.startswith("/news") for hit in server.hits)


class ByVolumeAlone(ByVolume):
    def links(self, asked, volume):
        return super().links({}, volume)


@pytest.mark.parametrize("site", [ByVolume, ByVolumeAlone])
@pytest.mark.parametrize("word", ["a", RECORDS[0]["name"]])
def test_a_part_and_a_look_up_go_through_them_too(site, word, tmp_path):
    wanted = sorted(record["number"] for record in RECORDS if word in record["name"])
    options = {"delay": 0, "browser": "never"}
    with serve(site()) as server:
        assert numbers_of(crawl(server.url, set={"Name": word}, db=tmp_path / "part.db", **options)) == wanted
        assert numbers_of(lookup(server.url, [word], db=tmp_path / "lookup.db", **options)) == wanted
