import pytest

from fixtures.script_sites.streamed import serve_streams
from formdiver.engine.base.errors import BudgetSpent
from formdiver.engine.fetch.browser import streams
from formdiver.engine.fetch.budget import Budget


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(streams, "QUIET", 0.1)
    monkeypatch.setattr(streams, "LEAST_PATIENCE", 0.2)
    monkeypatch.setattr(streams, "LONGEST_ANSWER", 3)


def test_a_form_and_its_slow_answers_come_over_a_socket(visit):
    with serve_streams(seconds=0.7) as site:
        visitor = visit("", server=site, mode="auto", budget=Budget(6))
        visitor.assert_exact(q="tern")
        visitor.assert_exact(q="auk")
        with pytest.raises(BudgetSpent):
            visitor.names(q="coot")
    assert site.questions == [{"q": word, "start": start} for word in ("tern", "auk") for start in (0, 10)]
    (opening,) = visitor.hits("/socket")
    sent = [opening.headers[name] for name in ("Cookie", "Origin", "User-Agent", "Sec-WebSocket-Protocol")]
    assert sent == ["visit=1", site.url[:-1], visitor.client.user_agent, "boats"]


def test_results_come_as_events(visit):
    with serve_streams() as site:
        visitor = visit("search", server=site, mode="auto")
        visitor.assert_exact(q="tern")
        visitor.assert_exact(q="auk")
    assert len(visitor.hits("/events")) == 2


@pytest.mark.parametrize(("host", "path", "asked"), [("127.0.0.1", "moved", 1), ("localhost", "socket", 0)])
def test_a_socket_does_not_get_past_the_gate(visit, host, path, asked):
    with serve_streams() as site:
        visitor = visit("?" + site.url.replace("http://127.0.0.1", host) + path, server=site)
    assert (visitor.form, len(visitor.hits("/moved")), visitor.hits("/socket")) == (None, asked, [])
