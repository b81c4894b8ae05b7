import pytest

from fixtures.roundabout import RECORDS, link, table
from fixtures.server import serve
from formdiver.engine import FormdiverError, crawl, refresh

PAGE = 10
NUMBERS = sorted(record["number"] for record in RECORDS)


class BareList:
    def __init__(self, records=RECORDS, beside=""):
        self.records, self.beside = list(records), beside

    def __call__(self, hit):
        start = int(hit.values().get("from", 0))
        pager = link("/", {"from": start + PAGE}, "Next") * (start + PAGE < len(self.records))
        rows = table(self.records[start : start + PAGE])
        return f"<!doctype html><h1>Pebbles</h1>{self.beside}{rows}{pager}" if hit.path == "/" else None


def numbers_of(found):
    return sorted(record["Number"] for record in found.records())


@pytest.mark.parametrize("browser", ["never", "auto"])
def test_a_paged_list_with_no_form_is_read_and_not_proved(browser, tmp_path):
    with serve(BareList()) as server:
        found = crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser=browser)
    assert numbers_of(found) == NUMBERS
    assert 0.95 < found.summary["coverage"] < 1
    assert len(server.hits) < 12


def test_it_is_replayed_and_refreshed(tmp_path):
    site, capture = BareList(), tmp_path / "crawl.warc.gz"
    options = {"delay": 0, "browser": "never"}
    with serve(site) as server:
        crawl(server.url, db=tmp_path / "crawl.db", record=capture, **options)
        site.records.append(RECORDS[0] | {"number": "P-99999", "name": "late arrival"})
        assert numbers_of(refresh(tmp_path / "crawl.db", all=True, **options)) == [*NUMBERS, "P-99999"]
    assert numbers_of(crawl(replay=capture, db=tmp_path / "again.db")) == NUMBERS


UNCLEAR_FORM = "<form method=post><select name=shore><option>North<option>South</select><input type=submit></form>"


@pytest.mark.parametrize("site", [BareList(RECORDS[:PAGE]), BareList(beside=UNCLEAR_FORM)])
def test_a_short_list_or_one_that_a_form_may_widen_is_not_taken_for_the_site(site, tmp_path):
    with serve(site) as server, pytest.raises(FormdiverError, match="no search form"):
        crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser="never")


def test_a_list_of_one_year_is_read_with_the_others_that_its_menu_jumps_to(tmp_path):
    def site(hit):
        shown = hit.values().get("year", "2023")
        options = "".join(f"<option{' selected' * (year == shown)}>{year}" for year in ("2023", "2022"))
        menu = f"""<select id="year" onchange="location.href = '/?year=' + this.value">{options}</select>"""
        listed = RECORDS[:30] if shown == "2023" else RECORDS[30:]
        return f"<!doctype html>{menu}{table([one | {'found': f'{shown}-03-01'} for one in listed])}"

    with serve(site) as server:
        assert numbers_of(crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser="never")) == NUMBERS
