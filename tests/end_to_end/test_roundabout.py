import pytest

from fixtures import roundabout as sites
from fixtures.roundabout import COLUMNS, RECORDS, Roundabout, link, table
from fixtures.server import serve
from formdiver.engine import crawl

WHOLE = sorted([record[name] for name in COLUMNS] for record in RECORDS)
PLAIN = """
    CountFirst CountAndButton Teaser TeaserOfEachGroup CountOfEachGroup ByInitial ByMenuOfYears IncludesByLink CsvFile
    PdfUnlessTold ByNumberUnlessTold ButtonForEachBox ButtonForEachKind ButtonForAll ByYear NarrowedBySite
    NarrowedByMenu NarrowedByCheckbox NarrowedByChip ByRunOfInitials RecentDays PleaseWait JumpPage ScriptedJump
    BlankMenuIsItsFirst PeopleOrFirms ThisYearUnlessTold FoldedSince CountsThatDropTheQuery SummaryUnlessTold
    ContinueSearch OpenAndClosedTabs ByPeriod ByMonth ByJumpMenuOfManyTerms ByShore
"""
DRAWN = """
    CountAndButton JumpPage ScriptedButtonForEachKind ButtonForEachKind SetsItsCookie RewordsItsDates WritesOneColumn
    RowsByStyleSheet FrozenColumn
"""


def harvest(site, tmp_path, browser="never", **options):
    with serve(site) as server:
        found = crawl(server.url, db=tmp_path / "crawl.db", delay=0, browser=browser, max_requests=250, **options)
    rows = sorted([record.get(name.title(), "") for name in COLUMNS] for record in found.records())
    return rows, found.summary, server.hits


@pytest.mark.parametrize(
    ("name", "browser"), [*((name, "never") for name in PLAIN.split()), *((name, "auto") for name in DRAWN.split())]
)
def test_every_record_is_reached(name, browser, tmp_path):
    rows, summary, _ = harvest(getattr(sites, name)(), tmp_path, browser)
    assert rows == WHOLE
    assert summary["coverage"] > 0.95


@pytest.mark.parametrize("site", [sites.ButtonForEachInitial, sites.BySurname])
def test_a_way_in_is_found_where_no_common_word_is_one(site, tmp_path):
    assert harvest(site(), tmp_path)[0] == WHOLE


def test_every_option_of_a_list_is_chosen_where_none_shows_less(tmp_path):
    rows, summary, _ = harvest(sites.LatestUnlessChosen(), tmp_path)
    assert rows == WHOLE
    assert summary["coverage"] > 0.95


@pytest.mark.parametrize("site", [sites.NeverSentBlank, sites.PagerOfRowNumbers])
def test_a_plain_site_soon_leaves_the_browser(site, tmp_path):
    rows, summary, _ = harvest(site(), tmp_path, "auto", seeds=["a"])
    assert rows == WHOLE
    assert summary["browser_searches"] < 6


def test_a_page_that_found_nothing_is_not_followed_on(tmp_path):
    class Apologising(Roundabout):
        def answer(self, asked, found):
            return table(found) + '<meta http-equiv="refresh" content="3;url=/list?id=1">' * (not found)

    assert "/list" not in {hit.path for hit in harvest(Apologising(), tmp_path)[2]}


@pytest.mark.parametrize("narrowed", [sites.NarrowedBySite, sites.NarrowedByMenu, sites.NarrowedByChip])
def test_a_search_is_not_widened_beyond_the_collection_that_its_form_names(narrowed, tmp_path):
    class OneCollection(narrowed):
        controls = f'{sites.BY_NAME}<input type="hidden" name="shown" value="kept">'

    rows, _, _ = harvest(OneCollection(), tmp_path)
    assert len(rows) == sum(record["status"] == "kept" for record in RECORDS)


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        (sites.OneShoreUnlessTold, "looks like a filter"),
        (sites.CurrentOnly, "currentOnly=true"),
        (sites.WithoutExpired, "include_expired=0"),
        (sites.ActiveInItsAddress, "state=active"),
    ],
)
def test_a_limit_that_cannot_be_lifted_is_a_gap(site, cause, tmp_path):
    rows, summary, _ = harvest(site(), tmp_path)
    assert len(rows) < len(WHOLE)
    assert summary["coverage"] is None
    assert cause in summary["gaps"][0]["cause"]


@pytest.mark.parametrize(
    "offer",
    [
        lambda asked: f"<footer>{link('/list', asked, 'View all results')}</footer>",
        lambda asked: link("/list", asked, "Export all results"),
        lambda asked: link("/list", asked, "Show all results on a map"),
        lambda asked: link("/list", asked, "View all", action="delete"),
        lambda asked: '<a href="/list">View all news</a>',
    ],
)
def test_other_offers_are_left_alone(offer, tmp_path):
    class Offering(Roundabout):
        def answer(self, asked, found):
            return table(found) + offer(asked)

    rows, _, hits = harvest(Offering(), tmp_path)
    assert rows == WHOLE
    assert "/list" not in {hit.path for hit in hits}


@pytest.mark.parametrize("captions", [("All", "Boats", "Cars"), ("2023", "2022", "2021")])
def test_filters_that_are_only_offered_are_not_read_through(captions, tmp_path):
    class Filtering(Roundabout):
        def answer(self, asked, found):
            filters = " ".join(link("/find", asked, one, only=one) for one in captions)
            return f"<p><b>Filter:</b> {filters}</p>{table(found)}"

    rows, _, hits = harvest(Filtering(), tmp_path)
    assert rows == WHOLE
    assert sum("only" in hit.values() for hit in hits) <= 2


@pytest.mark.parametrize("site", [sites.YearAfterYear, sites.YearAfterYearCounted])
def test_a_chain_of_periods_with_no_end_is_read_far_back_and_stays_a_gap(site, tmp_path):
    rows, summary, _ = harvest(site(), tmp_path)
    assert rows == WHOLE
    assert summary["coverage"] is None
    assert "one period at a time" in summary["gaps"][0]["cause"]


def test_a_link_to_other_things_is_not_taken_for_the_rest_of_a_capped_list(tmp_path):
    class Capped(Roundabout):
        def answer(self, asked, found):
            return f'<p>{len(found)} records found.</p>{table(found[:20])}<a href="/list">View all articles</a>'

    _, _, hits = harvest(Capped(), tmp_path)
    assert "/list" not in {hit.path for hit in hits}


def test_records_with_a_link_and_a_number_are_no_groups(tmp_path):
    class Ranking(Roundabout):
        def answer(self, asked, found):
            rows = (f"<tr><td>{link('/list', asked, one['name'], id=one['number'])}<td>{one['grams']}" for one in found)
            return f"<table><tr><th>Name<th>Grams{''.join(rows)}</table>" if found else sites.NOTHING

    rows, _, hits = harvest(Ranking(), tmp_path)
    assert [name for _, name, _, _ in rows] == sorted(record["name"] for record in RECORDS)
    assert "/list" not in {hit.path for hit in hits}


@pytest.mark.parametrize(
    ("site", "browser"), [(sites.InitialsBesideForm, "never"), (sites.InitialsBesideEmptyList, "auto")]
)
def test_initials_stand_in_for_the_empty_query_and_prove_nothing(site, browser, tmp_path):
    rows, summary, hits = harvest(site(), tmp_path, browser)
    assert rows == WHOLE
    assert 0.95 < summary["coverage"] < 1
    assert {hit.values().get("at") for hit in hits} >= set("AMZ")


def test_an_index_of_other_pages_is_not_read(tmp_path):
    assert "/list" not in {hit.path for hit in harvest(sites.IndexOfOtherPages(), tmp_path)[2]}
