import pytest

from fixtures.server import serve
from fixtures.small_register import register
from fixtures.terms import CONTROLS, DIALOGS, PROSE, ROWS, covered, guarded

PLAIN = [name for name in CONTROLS if name != "script"]


def answers(server):
    return [hit.values() for hit in server.hits if hit.path == "/ok"]


def assert_whole(result, server):
    summary = result.summary
    assert (summary["records"], summary["coverage_basis"], summary["gaps"]) == (len(ROWS), "proved", [])
    assert summary["terms_accepted"]
    assert all(answer == {"a": "1"} for answer in answers(server))


def assert_stopped(result, server):
    summary = result.summary
    assert (summary["status"], summary["records"], summary["terms_accepted"]) == ("blocked", 0, [])
    assert "--accept-terms" in summary["reason"]
    assert not answers(server)
    assert not any(hit.cookie("pass") for hit in server.hits)


@pytest.mark.parametrize("control", PLAIN)
def test_terms_are_agreed_to_only_when_asked(harvest, control):
    with serve(guarded(CONTROLS[control])) as server:
        assert_stopped(harvest(server), server)
        assert_whole(harvest(server, accept_terms=True), server)
        assert len(answers(server)) == 1


def test_terms_that_follow_the_search_and_come_back_are_no_records(harvest):
    with serve(guarded(CONTROLS["buttons"], ["/find"], lasts=3, method="post")) as server:
        assert_stopped(harvest(server), server)
        assert_whole(harvest(server, accept_terms=True), server)
        assert len(answers(server)) > 1


def test_terms_that_only_lead_on_to_the_form(harvest):
    listing = register(ROWS)

    def site(hit):
        return PROSE + '<a href="/form">I agree</a>' if hit.path == "/" else listing(hit) or listing(server.hits[1])

    with serve(site) as server:
        assert_stopped(harvest(server), server)
        assert_whole(harvest(server, accept_terms=True), server)


def test_a_box_in_the_search_form_is_ticked_only_when_asked(harvest):
    listing, box = register(ROWS), '<label><input type="checkbox" name="t1"> I accept the terms</label><button>'

    def site(hit):
        is_refused = hit.path == "/find" and "t1" not in hit.values()
        return "<p>Tick the box.</p>" if is_refused else listing(hit).replace("<button>", box)

    with serve(site) as server:
        assert_stopped(harvest(server), server)
        assert not any(hit.path == "/find" for hit in server.hits)
        assert_whole(harvest(server, accept_terms=True), server)


def test_a_scripts_button_is_not_guessed_at_without_a_browser(harvest):
    with serve(guarded(CONTROLS["script"])) as server:
        assert "only a browser" in harvest(server, accept_terms=True).summary["reason"]


@pytest.mark.parametrize("dialog", DIALOGS)
def test_a_dialog_in_the_browser(harvest, dialog):
    with serve(covered(DIALOGS[dialog])) as server:
        assert_stopped(harvest(server, browser="auto"), server)
        assert_whole(harvest(server, browser="auto", accept_terms=True), server)


def test_the_browser_repeats_a_search_that_terms_held_up(harvest):
    with serve(guarded(CONTROLS["box"], ["/find"], method="post")) as server:
        assert_whole(harvest(server, browser="auto", accept_terms=True), server)
