import pytest

from fixtures.script_sites import framed, matching, names, services, site, table_html
from formdiver.engine.fetch.adaptive import repeating as adaptive_api
from formdiver.forms.model import Query, Step
from formdiver.forms.model.purposes import RANGE_PROBE

DEMONSTRATIONS = ["ar", "ll"]
FRESH = ["rn", "ai", "heron", "nothing"]


def taught(visit, path="", site=site):
    """The extractor's usual wait for a dozen pages is cut short, since these tables are plain."""
    visitor = visit(path, site, mode="auto")
    assert visitor.names(q="nothing") == []
    for word in DEMONSTRATIONS:
        assert visitor.names(q=word) == names(q=word)
        visitor.reader.extractor.learning = False
    return visitor


@pytest.mark.parametrize(
    ("path", "service"),
    [
        ("script-pager.html", site),
        ("infinite.html", site),
        ("", services.graphql),
        ("", services.arrays),
        ("", services.fragments),
        ("", services.encoded),
        ("", services.pressed),
        ("", services.drawn_pager),
    ],
    ids=["offsets", "scrolling", "graphql", "arrays", "fragments", "encoded", "pressed", "drawn-pager"],
)
def test_a_learned_request_gives_what_the_page_shows(visit, path, service):
    visitor = taught(visit, path, service)
    known = visitor.records(q="ll")
    in_browser = visitor.routes["browser"]
    for word in FRESH:
        visitor.assert_exact(q=word)
    assert visitor.routes["browser"] == in_browser
    assert visitor.records(q="ll") == known


def test_a_list_that_the_browser_has_left_is_read_on_over_http(visit):
    visitor = taught(visit, "script-pager.html")
    for page in (1, 2):
        visitor.read(Step(Query((("q", "e"),)), page, attempt=2))
    visitor.read(Step(Query((("q", "a"),)), attempt=2))
    in_browser = visitor.routes["browser"]
    third = [record.fields["Name"] for record in visitor.page_of(3, q="e").records]
    assert visitor.routes["browser"] == in_browser
    assert {boat["name"] for boat in matching(q="e")[20:30]} <= set(third)


def test_a_search_is_sent_once_while_no_records_are_known(visit):
    visitor = visit("", services.plain, mode="auto")
    for word in ("nothing", "naught", "ar"):
        visitor.page_of(q=word)
    assert [hit.values()["q"] for hit in visitor.hits("/list")] == ["nothing", "naught", "ar"]


def test_probes_of_a_box_that_is_never_sent_share_one_request(visit):
    boxes = '<input name="q" aria-label="Name"><input id="day" aria-label="Date">'
    form = framed(f'<form action="/results">{boxes}<button>Search</button></form>')
    visitor = visit("", lambda hit: form if hit.path == "/" else site(hit), mode="auto")
    visitor.page_of(q="ll")
    (unsent,) = (item.name for item in visitor.form.inputs if item.name != "q")
    steps = (Step(Query(((unsent, day),)), purpose=RANGE_PROBE) for day in ("2020-01-13", "13/01/2020", "13.1.2020"))
    sent = [len(visitor.hits("/results")) for step in steps if visitor.read(step).records]
    assert sent == sent[:1] * 3


def test_a_tab_is_opened_without_searching_again(visit):
    lists = {"Afloat": matching(q="ar")[:8], "Laid up": matching(q="ar")[8:14]}
    tabs = "".join(
        f'<button role="tab" aria-controls="t{at}" aria-selected="{str(not at).lower()}">{name}</button>'
        for at, name in enumerate(lists)
    )
    panels = (
        f'<div role="tabpanel" id="t{at}" {"hidden" * at}>{table_html(boats)}</div>'
        for at, boats in enumerate(lists.values())
    )
    form = '<form action="/find"><input name="q" aria-label="Name"><button>Search</button></form>'
    results = f'<div role="tablist">{tabs}</div>{"".join(panels)}'
    visitor = visit("", lambda hit: framed(form + results * (hit.path == "/find")))
    first = visitor.page_of(q="ar")
    second = visitor.read(Step(first.step.query, 2, tab=first.tabs[0].name, pages_before=1))
    assert [record.fields["Name"] for record in second.records] == [boat["name"] for boat in lists["Laid up"]]
    assert len(visitor.hits("/find")) == 1


def test_an_empty_answer_is_asked_for_again_before_the_page_is_loaded_afresh(visit):
    visitor = visit("", services.graphql)
    visitor.page_of(q="ar")
    sent = []
    for attempt in range(3):
        visitor.read(Step(Query((("q", "nothing"),)), attempt=attempt))
        sent.append((sum(b"nothing" in hit.body for hit in visitor.server.hits), len(visitor.hits("/"))))
    assert [searches for searches, _ in sent] == [1, 2, 3]
    assert sent[0][1] == sent[1][1] < sent[2][1]


def test_a_list_that_came_with_the_page_is_paged_over_http(visit):
    visitor = visit("", services.listing, mode="auto")
    visitor.page_of()
    visitor.reader.extractor.learning = False
    assert visitor.names() == names()
    assert visitor.routes["api"] >= 20


def test_a_menus_codes_come_from_the_list_that_the_page_loaded(visit):
    visitor = taught(visit, "combobox.html")
    for label in ("Ketch", "Sloop"):
        visitor.page_of(Kind=label)
    in_browser = visitor.routes["browser"]
    assert visitor.names(Kind="Cutter") == names(kind="K4")
    assert visitor.routes["browser"] == in_browser


def test_the_page_size_is_raised_as_far_as_the_site_grants(visit):
    visitor = taught(visit, site=services.graphql)
    assert visitor.names(q="e") == names(q="e")
    assert len(visitor.page_of(q="a").records) == 25


def test_a_stale_token_is_not_taken_for_an_empty_list(visit):
    service = services.Guarded()
    visitor = taught(visit, site=service)
    first = visitor.page_of(q="ai")
    service.expire()
    in_browser = visitor.routes["browser"]
    assert len(visitor.page_of(2, first.next_request, q="ai").records) == 10
    assert visitor.routes["browser"] == in_browser
    assert service.token[:5] not in str(first.next_request.to_data())


def test_a_field_that_was_always_empty_is_looked_at_in_the_browser(visit):
    visitor = taught(visit, site=services.sparse)
    visitor.names(q="er")
    records = visitor.records(q="w")
    assert sorted(records) == names(q="w")
    assert records["Dawn Skua"].fields["Note"] == "For sale"
    assert visitor.routes["api"]


def test_a_column_that_no_reply_holds_keeps_the_browser(visit):
    visitor = taught(visit, site=services.computed)
    assert all("Price" in record.fields for record in visitor.records(q="heron").values())
    assert set(visitor.routes) == {"browser"}


def test_a_spot_check_notices_that_the_page_now_shows_something_else(visit, monkeypatch):
    monkeypatch.setattr(adaptive_api, "FIRST_CHECK", 2)
    service = services.Priced()
    visitor = taught(visit, site=service)
    visitor.names(q="coot"), visitor.names(q="skua")
    assert visitor.routes["api"] >= 2
    service.currency = "€"
    for word in ("heron", "tern", "knot"):
        assert {record.fields["Price"][0] for record in visitor.records(q=word).values()} == {"€"}


def test_a_plain_form_needs_the_browser_once(visit):
    visitor = visit("", services.plain, mode="auto")
    assert visitor.names(q="ar") == names(q="ar")
    assert visitor.names(q="tern", kind="K2") == names(q="tern", kind="K2")
    assert visitor.routes["browser"] == 1
    assert all(hit.cookie("visitor") == "1" and "水" not in hit.values()["q"] for hit in visitor.hits("/list"))


def test_a_menu_that_the_server_fills_is_still_plain(visit):
    visitor = visit("", services.reloading, mode="auto")
    assert visitor.names(coast="North", q="ar") == names(coast="North", q="ar")
    assert visitor.names(coast="South", port="Looe", q="ar") == names(port="Looe", q="ar")
    assert visitor.routes == {"browser": 1, "http": 1}


def test_a_drawn_pager_is_found_after_a_short_list_looked_plain(visit):
    visitor = visit("", services.drawn_pager, mode="auto")
    assert visitor.names(q="tern", kind="K2") == names(q="tern", kind="K2")
    assert visitor.names(q="ar") == names(q="ar")


@pytest.mark.parametrize(("path", "service"), [("", services.plain), ("", services.graphql)], ids=["plain", "graphql"])
def test_a_crawl_resumes_in_the_middle_of_a_list(visit, path, service):
    before = visit(path, service, mode="auto")
    second = before.page_of(2, before.page_of(q="ar").next_request, q="ar")
    before.run(before.fetcher.close())
    after = visit(path, mode="auto", server=before.server)
    third = after.page_of(3, second.next_request, q="ar")
    assert [record.fields["Name"] for record in third.records] == [boat["name"] for boat in matching(q="ar")[20:30]]


def test_widgets_own_boxes_and_options_that_typing_rules_out_leave_a_form_plain(visit):
    form = """<form action="/results"><input type="hidden" name="token" value="4f9a1c77e02b8d35">
      <label>Boat name <input name="q" oninput="form.kind[1].disabled = !!value"></label>
      <label>Kind <select name="kind"><option value="">Any<option value="K1">Ketch<option disabled>Raft</select></label>
      <button>Search</button></form>
      <script>document.forms[0].insertAdjacentHTML("beforeend", "<input aria-label=Suggest>".repeat(3))</script>"""
    visitor = visit("", lambda hit: framed(form) if hit.path == "/" else site(hit), mode="auto")
    assert visitor.names(q="ll") == names(q="ll")
    assert visitor.names(q="tern") == names(q="tern")
    assert visitor.routes == {"browser": 1, "http": 1}


def test_a_form_with_no_inputs_yet_lists_everything(visit):
    grid = framed(f"<form id=filters><button>Search</button></form>{table_html(matching())}")
    assert visit("", lambda hit: grid if hit.path == "/" else site(hit)).names() == names()
