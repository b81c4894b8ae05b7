import pytest
from rich.cells import cell_len

from formdiver.engine.cli.closing import closing_lines
from formdiver.engine.cli.live_display import LiveDisplay
from formdiver.engine.cli.tables import table_lines
from formdiver.engine.jobs.job import prepare
from formdiver.engine.runs.meter import Meter
from formdiver.engine.runs.progress import Progress

URL = "http://127.0.0.1/"
PROVED = {"status": "finished", "reason": "every slice was read to its end", "records": 9999, "requests": 7}
PROVED |= {"coverage": 1.0, "coverage_basis": "proved", "coverage_range": [1.0, 1.0], "gaps": [], "sites": []}
PROVED |= {"robots_ignored": False, "terms_accepted": [], "scope": [], "store": "my crawl.db"}
SHORT = PROVED | {"coverage": 0.9999, "coverage_basis": "total", "coverage_range": [0.9999, 0.9999]}


def gap(cause, stated=10):
    return {"site": URL, "query": f"n={stated}", "cause": cause, "found": 9, "stated": stated}


@pytest.mark.parametrize(
    ("summary", "first", "hint"),
    [
        (PROVED, "Complete", "formdiver report 'my crawl.db'"),
        (PROVED | {"gaps": [gap("its page answers 404")]}, "Not proved complete", "9 of 10"),
        (SHORT, "Incomplete", "99.9% of the total"),
        (SHORT | {"gaps": [gap("the site lists nothing for this query")]}, "Incomplete", "--lvs"),
        (SHORT | {"gaps": [gap("only a browser can press this site's pager")]}, "Incomplete", "--browser always"),
        (SHORT | {"status": "budget"}, "Stopped at a budget", "fresh budget"),
        (SHORT | {"status": "interrupted"}, "Interrupted", "resume"),
        (SHORT | {"status": "blocked", "reason": "the site asks for a person"}, "Blocked", "formdiver login"),
        (SHORT | {"status": "blocked", "reason": "x refused 9 requests in a row"}, "Blocked", "--delay"),
        (SHORT | {"records": 0, "coverage": None, "coverage_basis": "unknown"}, "Nothing found", "formdiver inspect"),
    ],
)
def test_the_closing_summary_fits_the_cause(summary, first, hint):
    text = "\n".join(closing_lines(summary))
    assert text.startswith(f"{first}:")
    assert hint in text
    assert ("100%" in text) == (summary["coverage_basis"] == "proved")


def test_the_largest_gaps_are_listed():
    text = "\n".join(closing_lines(SHORT | {"gaps": [gap("cut", stated) for stated in range(10, 18)]}))
    assert ("n=17" in text, "n=12" in text, "and 3 more" in text) == (True, False, True)


def test_wide_text_is_aligned_and_cut_to_fit():
    rows = [{"城市": "乌鲁木齐", "Note": "很长" * 40, "N": "1", "_id": "x"}, {"城市": "Re\u0301\x1b", "N": "2"}]
    head, _, *lines = table_lines(rows, 40)
    assert {cell_len(line) for line in (head, *lines)} == {40}
    assert "\x1b" not in lines[1]


def figures(coverage, **options):
    meter = Meter(prepare(URL, options), 0)
    for n in range(1, 11):
        meter.note(2 * n, Progress(10 * n, n, "", coverage, "total" if coverage else "unknown"))
    return meter.figures()[2:]


def test_time_left_follows_the_yield_and_the_budget():
    assert figures(0.05) == ["10.0 new per request", "coverage 50%", "about 20 s left"]
    assert figures(0.05, details=True)[-1] == "about 7 min left"
    assert figures(None)[1:] == ["coverage unknown", "time left unknown"]
    assert figures(None, max_requests=15)[-1] == "at most 10 s left"


def test_a_sites_text_is_not_markup_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with LiveDisplay(Meter(prepare(URL, {}), 0)) as display:
        display.update(Progress(1200, 3, "q=[/bold]\x1b]0;title\x07"))
        display.notify("[red]said[/]")
    shown = capsys.readouterr().err
    assert all(words in shown for words in ("1,200 records", "q=[/bold]", "[red]said[/]"))
    assert "\x1b]0" not in shown
