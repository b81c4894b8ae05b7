import pytest

from fixtures.script_sites import names, services
from formdiver.forms.model import Verdict


def test_a_drawers_inputs_are_the_searchs_own(visit):
    visitor = visit("drawer.html")
    assert [item.name for item in visitor.form.inputs] == ["q", "Port", "Kind"]
    assert visitor.names(q="ar", Port="Looe", Kind="K2") == names(q="ar", port="Looe", kind="K2")
    assert visitor.names(q="heron") == names(q="heron")
    assert not visitor.hits("/changed")


def test_a_form_that_shares_a_dialog_is_sent_by_its_own_button(visit):
    assert visit("two-forms.html").names(q="ar", port="Looe") == names(q="ar", port="Looe")


def test_a_form_with_no_button_does_not_borrow_its_neighbours(visit):
    visitor = visit("neighbours.html")
    assert visitor.names(q="heron") == names(q="heron")
    assert not visitor.hits("/elsewhere")


def test_an_icon_opens_the_box_and_folded_groups_of_filters_are_opened(visit):
    assert visit("folds.html").names(q="heron") == names(q="heron")


@pytest.mark.parametrize("page", ["modes.html", "modes.html?radios"])
def test_a_notice_is_acknowledged_and_a_search_by_name_preferred(visit, page):
    assert visit(page).names(q="heron") == names(q="heron")


def test_filters_that_are_in_force_at_first_are_dropped_or_become_inputs(visit):
    visitor = visit("in-force.html")
    port, size, tick, _ = visitor.form.inputs
    assert (port.default, tick.default, visitor.form.hidden_filters) == (("Wick",), ("on",), ())
    assert visitor.names(q="ar", **{port.name: "Looe", size.name: "Small"}) == names(q="ar", port="Looe")
    assert visitor.hits("/api/search")[-1].values()["length"] == "Small"
    assert not visitor.hits("/changed")


def test_tabs_over_the_inputs_are_tried_and_controls_that_act_are_left_alone(visit):
    visitor = visit("sections.html")
    tabs, _, port = visitor.form.inputs
    assert visitor.page_of(q="a").verdict is Verdict.REFUSED  # by a passing message, over the old rows
    assert visitor.names(q="ar", **{tabs.name: "Lower", port.name: "Looe"}) == names(q="ar", port="Looe")
    assert not visitor.hits("/changed")


@pytest.mark.parametrize(
    ("values", "extra", "filters"),
    [
        ({"since": "2019-01-01", "kind": "K2"}, "<p>Sloop</p>", {"since", "kind"}),
        (
            {"until": "2030-01-01", "lang": "en", "kind": "K2"},
            '<select><option value="K2">Sloop<option>Yawl</select>',
            set(),
        ),
    ],
)
def test_a_filter_that_only_the_script_sets_is_known(visit, values, extra, filters):
    assert dict(visit("", services.narrowed(values, extra)).form.hidden_filters).keys() == filters


def test_a_list_is_not_read_on_in_a_session_that_holds_another_search(visit):
    visitor = visit("", services.Remembering(), mode="auto")
    visitor.names(q="ll")
    visitor.reader.extractor.learning = False
    first = visitor.page_of(q="ar")
    visitor.page_of(q="er")
    second = visitor.page_of(2, first.next_request, q="ar")
    assert second.records
    assert {record.fields["Name"] for record in second.records} <= set(names(q="ar"))
