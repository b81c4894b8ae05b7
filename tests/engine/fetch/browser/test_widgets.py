from dataclasses import replace

import pytest

from fixtures import script_sites
from fixtures.script_sites import matching, names, services
from fixtures.server import serve
from formdiver.engine import crawl
from formdiver.engine.base.errors import BudgetSpent
from formdiver.engine.fetch.budget import Budget
from formdiver.forms.model import Query, Role, Step, Verdict
from formdiver.forms.parser import parse


@pytest.mark.parametrize("page", ["loose", "as-typed", "frames", "shadow", "in-dialog", "editor"])
def test_each_query_gets_its_own_results(visit, page):
    visitor = visit(f"{page}.html")
    (box,) = visitor.form.inputs
    for word in ("heron", "nothing", "tern"):
        assert visitor.names(**{box.name: word}) == names(q=word)


@pytest.mark.parametrize("page", ["load-more", "infinite", "recycled", "script-pager", "bare-pager"])
def test_lists_are_read_to_their_end(visit, page):
    visitor = visit(f"{page}.html")
    assert visitor.names(q="ll") == names(q="ll")
    assert visitor.names(q="ar") == names(q="ar")


@pytest.mark.parametrize("page", ["kept-rows.html", "kept-rows.html?glyphs"])
def test_all_results_are_asked_for_and_turned_through_where_other_pages_are_only_hidden(visit, page):
    assert visit(page).names(q="ll") == names(q="ll")


def test_a_bare_more_under_the_list_leads_on(visit):
    assert visit("load-more.html?bare").names(q="ll") == names(q="ll")


def test_any_page_can_be_asked_for_first(visit):
    outcome = visit("script-pager.html").page_of(3, q="ar")
    assert [record.fields["Name"] for record in outcome.records] == [boat["name"] for boat in matching(q="ar")[20:30]]


def test_a_search_within_the_page_stays_in_that_page(visit):
    visitor = visit("worker.html")
    assert visitor.names(q="heron") == names(q="heron")
    loads = len(visitor.hits("/api/all"))
    for word in ("calm", "nothing", "keen"):
        assert visitor.names(q=word) == names(q=word)
    assert len(visitor.hits("/api/all")) <= loads + 1


def test_a_search_dialog_is_opened_and_enter_is_not_left_to_open_a_hit(visit):
    visitor = visit("palette.html")
    for word in ("heron", "tern"):
        records = visitor.page_of(Search=word).records
        assert sorted(record.fields["title"] for record in records) == names(q=word)


def test_a_search_within_the_page_keeps_to_the_time_allowed(visit):
    visitor = visit("worker.html", budget=(budget := Budget()))
    budget.max_seconds = 0
    with pytest.raises(BudgetSpent):
        visitor.page_of(q="heron")


def test_cookies_are_rejected_and_dialogs_closed(visit):
    visitor = visit("overlays.html")
    assert visitor.names(q="heron") == names(q="heron")
    assert visitor.hits("/api/search")[-1].cookie("consent") == "Reject"


def test_an_alert_is_the_answer_and_old_results_are_not(visit):
    visitor = visit("overlays.html")
    visitor.names(q="heron")
    outcome = visitor.page_of()
    assert (outcome.verdict, outcome.records) == (Verdict.REFUSED, ())


@pytest.mark.parametrize("page", ["combobox", "drawn-menu", "dressed-select"])
def test_a_select_widget_is_an_ordinary_menu(visit, page):
    visitor = visit(f"{page}.html")
    menu, box = visitor.form.inputs
    assert (menu.type, menu.label, box.name) == ("select", "Kind", "q")
    values = {option.label: option.value for option in menu.options}
    assert visitor.names(q="ar", **{menu.name: values["Sloop"]}) == names(q="ar", kind="K2")
    assert visitor.names(q="ar", **{menu.name: values["Yawl"]}) == names(q="ar", kind="K3")
    assert visitor.names(q="heron") == names(q="heron")


def test_a_cascade_offers_its_paths_and_a_bare_picture_sends_the_search(visit):
    visitor = visit("cascade.html")
    assert [option.label for option in visitor.form.input("Port").options][1:3] == ["North / Thurso", "South / Fowey"]
    assert [item.name for item in visitor.form.inputs if item.role is Role.FILTER] == ["Port", "q"]
    assert visitor.names(q="ar", Port="South / Looe") == names(q="ar", port="Looe")


def test_a_dependent_menu_gets_its_options(visit):
    visitor = visit("dependent.html")
    assert [option.value for option in visitor.page_of(coast="South").menus["port"]] == ["Fowey", "Looe"]
    assert visitor.page_of(coast="North", port="Wick").response.total == len(names(port="Wick"))
    assert visitor.page_of().response.total == len(names())


def test_a_date_is_picked_from_a_calendar(visit):
    visitor = visit("calendar.html")
    assert visitor.form.input("since").holds == "date"
    assert visitor.names(since="2020-03-05") == names(since="2020-03-05") != []


def test_bare_arrows_around_a_count_of_pages_need_no_box_of_their_own(visit):
    assert visit("bare-pager.html?loose").names(q="ll") == names(q="ll")


def test_a_far_day_is_reached_by_the_calendars_sheet_of_years(visit):
    visitor = visit("year-sheet.html")
    assert visitor.names(since="2020-03-05") == names(since="2020-03-05") != []
    assert int(visitor.hits("/api/search")[-1].values()["turns"]) < 20


def test_a_calendar_is_not_turned_to_a_day_many_centuries_away(visit):
    visitor = visit("year-sheet.html")
    visitor.page_of(since="1000-01-13")
    assert visitor.hits("/api/search")[-1].values()["turns"] == "0"


@pytest.mark.parametrize("page", ["drawn-ticks.html", "drawn-ticks.html?listbox"])
def test_drawn_ticks_or_options_of_which_none_is_chosen_are_a_menu(visit, page):
    visitor = visit(page)
    _, kind = visitor.form.inputs
    assert visitor.names(q="heron", **{kind.name: "Sloop"}) == names(q="heron", kind="K2") != []
    assert visitor.names(q="heron") == names(q="heron")


def test_a_row_of_chips_is_a_menu_and_rows_of_settings_and_commands_are_not(visit):
    visitor = visit("chips.html")
    coast, kind, _ = visitor.form.inputs
    assert (coast.label, coast.default, [one.label for one in kind.options]) == (
        "Region",
        ("North",),
        ["Ketch", "Sloop"],
    )
    assert visitor.names(q="ar", coasts="South", kinds="Sloop") == names(q="ar", coast="South", kind="K2")
    assert visitor.names(q="ar") == names(q="ar", coast="North")
    assert not visitor.hits("/changed")


def test_drawn_choices_keep_nothing_of_the_search_before(visit):
    visitor = visit("drawn-choices.html")
    assert visitor.names(port="Wick", kind="K1") == names(port="Wick", kind="K1")
    assert visitor.names(port="Looe", kind="K2", Coast="South") == names(port="Looe", kind="K2")
    assert len(visitor.hits("/drawn-choices.html")) == 1
    assert visitor.names(port="Wick", kind="K2") == names(port="Wick", kind="K2")


def test_a_period_is_picked_from_days_that_do_not_say_their_dates_and_then_sent_without_them(visit):
    visitor = visit("period.html", mode="auto")
    for since, until in [(f"{year}-02-27", f"{year}-11-03") for year in range(2015, 2021)]:
        assert visitor.names(built=f"{since} - {until}") == names(since=since, until=until) != []
        visitor.reader.extractor.learning = False
    assert visitor.routes["api"]
    assert visitor.page_of().response.total == len(names())


def test_a_period_is_picked_where_the_box_drops_what_is_typed(visit):
    found = visit("period.html?typed").names(built="2019-02-27 - 2019-11-03")
    assert found == names(since="2019-02-27", until="2019-11-03")


def test_a_failure_under_a_status_of_200_is_neither_the_old_rows_nor_the_end(visit):
    visitor = visit("", services.overloaded)
    assert visitor.page_of(q="ar").more
    assert visitor.page_of(2, q="ar").verdict is Verdict.ERROR
    assert visitor.page_of(q="heron").records
    assert visitor.page_of(q="tern").verdict is Verdict.ERROR


def test_a_tree_and_a_switch_that_filter_are_inputs_and_another_switch_is_left_alone(visit):
    visitor = visit("sidebar.html")
    assert [(item.name, item.default) for item in visitor.form.inputs[:2]] == [("Town", ("Wick",)), ("sloops", ("on",))]
    assert visitor.names(q="ar", Town="Looe", sloops="on") == names(q="ar", port="Looe", kind="K2")
    assert visitor.names(q="ar", sloops="") == names(q="ar", port="Wick")
    assert not visitor.hits("/changed")


@pytest.mark.parametrize("site", [services.forgetful, services.deferred])
def test_a_search_is_read_from_its_first_page_and_when_its_job_is_done(visit, site):
    visitor = visit("", site)
    for word in ("heron", "tern"):
        assert visitor.names(q=word) == names(q=word)


def test_a_box_with_an_arrow_is_a_menu_and_a_value_that_outlives_its_box_is_noticed(visit):
    visitor = visit("editable-menu.html")
    assert [option.value for option in visitor.form.inputs[0].options] == ["Wick", "Looe"]
    assert visitor.names(q="heron") == names(q="heron")
    assert visitor.names(q="heron", since="2019") == names(q="heron", since="2019")
    assert visitor.names(q="tern", Port="Looe") == names(q="tern", port="Looe")


def test_suggestions_with_no_links_are_read_and_not_opened(visit):
    visitor = visit("suggestions.html")
    for word in ("heron", "tern"):
        assert sorted(record.fields["title"] for record in visitor.page_of(q=word).records) == names(q=word)


def test_what_a_page_makes_of_typed_words_is_no_result_and_narrows_no_later_search(visit):
    visitor = visit("echoes.html")
    for word in ("heron", "tern"):
        assert visitor.names(q=word) == names(q=word)
    page = visitor.run(visitor.fetcher.fetch(visitor.form, Step(Query((("q", "nothing"),)))))
    assert parse(page).root.xpath("//li") == []
    assert not visitor.hits("/boat/5003")


def test_marked_words_and_tags_are_no_history_of_searches(visit):
    visitor = visit("marked.html")
    for words in ("heron", "tern", "heron", "heron tern"):
        root = parse(visitor.run(visitor.fetcher.fetch(visitor.form, Step(Query((("q", words),)))))).root
        assert [title.text_content() for title in root.iter("h3")] == ["A heron and a tern", "No tern but a heron"]
        assert len(root.xpath("//li")) == 4


def test_a_suggestion_is_picked_where_the_site_takes_nothing_else(visit):
    visitor = visit("lookup.html")
    assert visitor.names(port="Looe") == names(q="ar", port="Looe")
    partial = visitor.page_of(port="o")
    assert (partial.records, [option.value for option in partial.menus["port"]]) == ((), ["Fowey", "Looe"])
    assert visitor.page_of(port="Oban").verdict is Verdict.REFUSED
    assert visitor.names(port="Wick") == names(q="ar", port="Wick")


def test_groups_that_load_when_they_are_opened_are_read_as_tabs(visit):
    visitor = visit("groups.html")
    first = visitor.page_of(q="ar")
    others = [visitor.read(Step(first.step.query, 2, tab=tab.name, pages_before=1)) for tab in first.tabs]
    assert sorted(record.fields["Name"] for one in (first, *others) for record in one.records) == names(q="ar")


def test_a_recipes_pager_is_pressed(tmp_path):
    def site(hit):
        if hit.path == "/kit.js":
            kit = script_sites.site(hit)
            obscure = (
                kit.body.decode().replace('class="pager"', "").replace(">Next<", ">Ahoy<").replace('"next"', '"x7"')
            )
            return replace(kit, body=obscure.replace("#next", "#x7"))
        return script_sites.site(hit)

    (recipe := tmp_path / "site.toml").write_text('pager = "#x7"')
    with serve(site) as server:
        options = {"db": tmp_path / "crawl.db", "delay": 0, "browser": "always", "set": {"q": "ar"}, "max_records": 21}
        result = crawl(f"{server.url}script-pager.html", recipe=recipe, **options)
    assert {record["Name"] for record in result.records()} == {boat["name"] for boat in matching(q="ar")[:30]}
