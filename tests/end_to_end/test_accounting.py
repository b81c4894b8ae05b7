"""No proof stands over a list that was not read, or a page that was not whole."""

from urllib.parse import urlencode

import pytest

from fixtures.grants import grants
from fixtures.register import Register
from fixtures.server import Reply, serve

ROWS = grants(64)
LISTS = {"Current": ROWS[:37], "Lapsed": ROWS[37:]}
FORM = '<h1>Grants</h1><form action="/find"><label>Recipient <input name="q"></label><button>Search</button></form>'
FOOTER = "<footer>© The grants office</footer></body></html>"


def matching(rows, asked):
    return [row for row in rows if asked.get("q", "").lower() in row["Recipient"].lower()]


def table(rows):
    lines = ("".join(f"<td>{text}</td>" for text in row.values()) for row in rows)
    head = "".join(f"<th>{name}</th>" for name in ROWS[0])
    return f"<table><tr>{head}</tr><tr>{'</tr><tr>'.join(lines)}</tr></table>" if rows else "<p>No results found.</p>"


def paged(rows, asked, name="page"):
    number = int(asked.get(name, 1))
    onwards = f'<p><a href="/find?{urlencode(asked | {name: number + 1})}">Next</a></p>' * (10 * number < len(rows))
    return table(rows[10 * number - 10 : 10 * number]) + onwards


def site_of(results):
    def site(hit):
        content = {"/": lambda asked: "", "/find": results}.get(hit.path)
        return content and f"<!doctype html><html><body>{FORM}{content(hit.values())}{FOOTER}"

    return site


def linked_tabs(asked):
    shown = asked.get("tab", "Current")
    tabs = "".join(
        f'<li class="{"active" * (name == shown)}"><a href="/find?{urlencode({"q": asked["q"], "tab": name})}">'
        f"{name} ({len(matching(rows, asked))})</a></li>"
        for name, rows in LISTS.items()
    )
    return f'<ul class="tabs">{tabs}</ul>{paged(matching(LISTS[shown], asked), asked)}'


def hidden_panels(asked):
    tabs = "".join(
        f'<button role="tab" aria-controls="{name}" aria-selected="{str(name == "Current").lower()}">{name}</button>'
        for name in LISTS
    )
    panels = (
        f'<div role="tabpanel" id="{name}" {"hidden" * (name != "Current")}>{table(matching(rows, asked))}</div>'
        for name, rows in LISTS.items()
    )
    return f'<div role="tablist">{tabs}</div>{"".join(panels)}'


def two_pagers(asked):
    return "".join(
        f"<h2>{name}</h2>{paged(matching(rows, asked), asked, f'{name.lower()}_page')}" for name, rows in LISTS.items()
    )


def recipients(result):
    return sorted(record["Recipient"] for record in result.records())


def causes(result):
    return " ".join(gap["cause"] for gap in result.summary["gaps"])


@pytest.mark.parametrize("browser", ["never", "auto"])
@pytest.mark.parametrize("results", [linked_tabs, hidden_panels, two_pagers])
def test_every_tab_and_table_is_read(harvest, results, browser):
    with serve(site_of(results)) as server:
        result = harvest(server, browser=browser)
    assert recipients(result) == sorted(row["Recipient"] for row in ROWS)
    assert (result.summary["coverage_basis"], result.summary["gaps"]) == ("proved", [])


@pytest.mark.parametrize(
    "strip",
    [
        '<ul class="tabs"><li class="active"><a href="{0}">List</a><li><a href="{0}&w=map">Map</a></ul>',
        '<ul class="facets"><li><a href="{0}&w=1">Moor ({1})</a><li><a href="{0}&w=2">Dale ({2})</a></ul>',
        '<ul><li>All wards<li><a href="{0}&w=1">Moor ({1})</a><li><a href="{0}&w=2">Dale ({2})</a></ul>',
        '<ul><li>Everywhere<li><a href="{0}+in:1&w=0">Moor ({1})</a><li><a href="{0}+in:2&w=0">Dale ({2})</a></ul>',
    ],
    ids=["views", "facets", "parts of a whole", "narrower queries"],
)
def test_views_and_facets_are_no_tabs(harvest, strip):
    def results(asked):
        found = matching(ROWS, asked)
        shown = strip.format(f"/find?q={asked['q']}", len(found) // 2, len(found) - len(found) // 2)
        return f"<p>{len(found)} results found.</p>{shown}{paged(found, asked)}"

    with serve(site_of(results)) as server:
        assert harvest(server).summary["coverage_basis"] == "proved"
    followed = [hit.values() for hit in server.hits if "w" in hit.values()]
    checks = [{"q": "", "w": "1"}] if "&w=1" in strip else []  # one page of one facet may test the total
    assert followed in ([], checks)


def test_a_tab_whose_own_page_shows_no_tabs_is_read(harvest):
    def results(asked):
        return paged(matching(LISTS["Lapsed"], asked), asked) if "tab" in asked else linked_tabs(asked)

    with serve(site_of(results)) as server:
        assert recipients(harvest(server)) == sorted(row["Recipient"] for row in ROWS)


@pytest.mark.parametrize("ending", ["", "<b>Fatal error</b>: out of memory in list.php on line 40"])
@pytest.mark.parametrize("lasts", [False, True])
def test_a_page_that_is_cut_short_is_not_the_last(harvest, ending, lasts):
    whole, cuts = site_of(lambda asked: paged(matching(ROWS, asked), asked)), []

    def site(hit):
        if hit.values() != {"q": "", "page": "4"} or (cuts and not lasts):
            return whole(hit)
        cuts.append(hit)
        return whole(hit).partition(f"<td>{ROWS[34]['Recipient']}")[0] + ending

    with serve(site) as server:
        result = harvest(server)
    assert set(recipients(result)) >= {row["Recipient"] for row in ROWS[:34] + ROWS[40:]}
    assert (result.summary["coverage_basis"] == "proved") == (not lasts) == ("cut short" not in causes(result))
    assert all(len(record) > 8 for record in result.records())


@pytest.mark.parametrize("words", ["Showing {} - {} of {}", "第{}-{}条，共{}条"])
def test_fewer_rows_than_a_page_says_it_shows_are_a_gap(harvest, words):
    def results(asked):
        rows, start = matching(ROWS, asked), 10 * int(asked.get("page", 1)) - 10
        span = f"<p>{words.format(start + 1, min(start + 10, len(rows)), len(rows))}</p>" * bool(rows)
        return span + paged(rows, asked).replace(
            f"<tr><td>{ROWS[24]['Awarded']}", f"<tr hidden><td>{ROWS[24]['Awarded']}"
        )

    with serve(site_of(results)) as server:
        result = harvest(server)
    assert result.summary["coverage_basis"] != "proved"
    assert "rows 21 to 30, and 7 were read" in causes(result)


def test_a_span_that_counts_one_row_ahead_is_no_gap(harvest):
    def results(asked):
        rows, start = matching(ROWS, asked), 10 * int(asked.get("page", 1)) - 10
        span = f"<p>Results {start + 1} - {min(start + 11, len(rows))} of {len(rows)}</p>" * bool(rows)
        return span + paged(rows, asked)

    with serve(site_of(results)) as server:
        assert harvest(server).summary["coverage_basis"] == "proved"


def test_text_that_does_not_decode_is_reported_and_not_guessed_at(harvest):
    whole = site_of(lambda asked: paged(matching(ROWS, asked), asked))

    def site(hit):
        return (page := whole(hit)) and Reply(page.replace("Kite", "Café").replace("©", "").encode("latin-1"))

    with serve(site) as server:
        result = harvest(server)
        assert result.summary["coverage_basis"] != "proved" and "--encoding" in causes(result)
        assert any("Café" in name for name in recipients(harvest(server, db="named.db", encoding="latin-1")))


@pytest.mark.parametrize("browser", ["never", "auto"])
@pytest.mark.parametrize("preset", ["boxes", "hidden"])
def test_a_form_that_comes_set_to_a_period_gives_all_its_records(harvest, preset, browser):
    site = Register(45, ("name", "found"), preset=preset, when_cleared="default", date_format="%Y-%m-%d")
    with serve(site) as server:
        result = harvest(server, browser=browser)
    assert {record["Number"] for record in result.records()} == site.numbers
    assert (result.summary["coverage_basis"], result.summary["gaps"]) == ("proved", [])


@pytest.mark.parametrize("preset", ["boxes", "hidden"])
def test_a_browser_widens_the_period_by_itself(harvest, preset):
    site = Register(45, ("name", "found"), preset=preset, when_cleared="default", date_format="%Y-%m-%d")
    with serve(site) as server:
        result = harvest(server, browser="always", max_records=45)
    assert {record["Number"] for record in result.records()} == site.numbers


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<td>$", '<td><span class="k">0007</span>$'),
        ("</table>", '<tr class="k"><td>2000-01-01</td><td>Model</td><td>Moor</td><td>$0.00</td></tr></table>'),
        (f"<tr><td>{ROWS[8]['Awarded']}", f'<tr class="k"><td>{ROWS[8]["Awarded"]}'),
    ],
    ids=["sort keys", "a model row", "folded rows"],
)
def test_what_a_style_sheet_hides_garbles_no_value_and_loses_no_record(harvest, old, new):
    def results(asked):
        return "<style>.k {display: none}</style>" + paged(matching(ROWS, asked), asked).replace(old, new)

    with serve(site_of(results)) as server:
        result = harvest(server, browser="auto")
    assert sorted(record["Sum"] for record in result.records()) == sorted(row["Sum"] for row in ROWS)
    assert result.summary["coverage_basis"] == "proved"


def test_a_footer_that_states_how_long_the_page_took_is_still_the_footer(harvest):
    plain = site_of(lambda asked: paged(matching(ROWS, asked), asked))

    def site(hit):
        taken = 9 if hit.values().get("page") == "7" else 4
        return (page := plain(hit)) and page.replace("</footer>", f", in 0.00{taken} s</footer>")

    with serve(site) as server:
        result = harvest(server, browser="never")
    assert (result.summary["coverage_basis"], result.summary["gaps"]) == ("proved", [])
