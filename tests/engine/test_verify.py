import asyncio

import pytest

from fixtures.server import Reply, serve
from fixtures.small_register import firms, register
from formdiver.engine import FormdiverError, crawl
from formdiver.engine.base.errors import Blocked
from formdiver.engine.crawling.verify import verify

QUICK = {"delay": 0, "browser": "never"}


@pytest.fixture
def rows():
    return firms()


@pytest.fixture
def server(rows):
    with serve(register(rows)) as server:
        yield server


def checked(db, queries=12, **options):
    return asyncio.run(verify(db, QUICK | options, queries, lambda _: None))


def searches(hits):
    return {frozenset(({"page": "1"} | hit.values()).items()) for hit in hits if hit.path == "/find"}


def test_nothing_is_missing_after_a_proof(server, db):
    assert crawl(server.url, db=db, **QUICK).summary["coverage_basis"] == "proved"
    result = checked(db)
    assert (result["missing"], result["missing_records"]) == (0, [])
    assert result["in_table"] == result["hits"] > 30
    assert len(result["checks"]) == 12


def test_it_finds_what_a_short_crawl_missed_and_leaves_the_table_alone(server, db, rows):
    short = crawl(server.url, db=db, max_requests=6, **QUICK)
    before, summary, made = list(short.records()), short.summary, len(server.hits)
    result = checked(db)
    lacking = {number for number, *_ in rows} - {row["Number"] for row in before}
    missing = {row["Number"] for row in result["missing_records"]}
    assert missing <= lacking
    assert result["missing"] == len(missing) > len(lacking) / 2
    assert not searches(server.hits[:made]) & searches(server.hits[made:])
    assert (list(short.records()), short.summary) == (before, summary)


def test_held_values_and_corrections_still_apply(server, db):
    crawl(server.url, db=db, set={"Town": "杭州"}, key=["Name"], **QUICK)
    made = len(server.hits)
    result = checked(db)
    assert {hit.values()["t"] for hit in server.hits[made:] if hit.values()} == {"h"}
    assert result["in_table"] == result["hits"] > 0


def test_a_word_of_the_users_finds_a_new_record_and_the_report_doubts_the_proof(server, db, rows, tmp_path):
    whole = crawl(server.url, db=db, **QUICK)
    rows.append(("0999", "Late wheelwright", "n"))
    result = checked(db, 1, seed=["wheelwright"])
    assert [row["Name"] for row in result["missing_records"]] == ["Late wheelwright"]
    whole.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Contradicted by a spot check" in page
    assert "Late wheelwright" in page
    assert "holds every record" not in page
    assert (whole.summary["coverage_basis"], whole.summary["coverage"]) == ("estimated", 0.9927)


def test_a_failing_site_gives_no_assurance(server, db):
    crawl(server.url, db=db, max_requests=6, **QUICK)
    working = server.site
    server.site = lambda hit: Reply("Bad request", 400) if hit.path == "/find" else working(hit)
    result = checked(db, 3)
    assert result["hits"] == 0
    assert not {check["verdict"] for check in result["checks"]} & {"results", "empty"}
    server.robots = "User-agent: *\nDisallow: /"
    with pytest.raises(Blocked):
        checked(db)


def test_a_store_without_records_has_nothing_to_check(server, db):
    crawl(server.url, db=db, max_requests=1, **QUICK)
    with pytest.raises(FormdiverError, match="nothing to check"):
        checked(db)
