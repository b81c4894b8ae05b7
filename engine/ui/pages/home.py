"""The first page: an address to start from, and the folder's harvests."""

import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import urlsplit

from aiohttp import web

from ...base.errors import FormdiverError, UsageError
from ...base.urls import check_start_url
from ...demo import SEEDS
from ...report.page import title_of
from ...results.command import command_of
from ...results.explaining.assessment import heading_of, tone_of
from ...results.summary import summarise
from ...store import Store
from ..call import Call, Refused
from ..folder import Shelf
from ..order import Order


@dataclass(frozen=True)
class Card:
    address: str
    name: str
    title: str
    site: str
    state: str
    tone: str
    changed_at: str
    records: int | None = None
    command: str = ""


def show(call: Call, problem: str = "") -> web.Response:
    cards = sorted(
        filter(None, (_card(call, shelf) for shelf in call.desk.folder.shelves())), key=lambda one: one.changed_at
    )
    status = 400 if problem else 200
    return call.page("home.html", status=status, cards=cards[::-1], folder=call.desk.folder.root, problem=problem)


def start(call: Call) -> web.Response:
    try:
        order = Order(url=checked_address(call), delay=_delay(call), contact=call.text("contact"))
    except Refused as refusal:
        return show(call, str(refusal))
    order.browser = (
        "always" if call.text("browser") == "always" else "never" if call.text("browser") == "never" else None
    )
    return _look_at(call, order)


def try_example(call: Call) -> web.Response:
    return _look_at(call, Order(url=call.desk.crew.example_url(), is_example=True, delay=0.05, seeds=list(SEEDS)))


def _look_at(call: Call, order: Order) -> web.Response:
    shelf = call.desk.folder.add(order)
    call.desk.crew.begin(shelf, "look")
    return call.back(shelf=shelf)


def checked_address(call: Call) -> str:
    try:
        return check_start_url(call.text("url"))
    except UsageError as error:
        if "--auth" in str(error):
            raise Refused(call.say("Leave the user name and password out of the address.")) from None
        raise Refused(call.say("That is not a web address. It should look like https://example.org/search")) from None


def _delay(call: Call) -> float | None:
    with suppress(ValueError):
        if 0 <= (delay := float(call.text("delay") or 1)) < math.inf:
            return None if delay == 1 else delay
    raise Refused(call.say("The pause has to be a number of seconds, such as 1 or 2.5."))


def _card(call: Call, shelf: Shelf) -> Card | None:
    """None for a file that is no store."""
    order, shift, say = shelf.order, call.desk.crew.shift_of(shelf), call.say
    address = call.address_of(shelf)
    with suppress(FormdiverError), Store(shelf.db) as store:
        summary, searches, runs = summarise(store), store.searches(), store.runs()
        state, tone = heading_of(summary, call.language), tone_of(summary)
        if shift or summary["status"] == "running":
            state, tone = say("Collecting"), "neutral"
        elif summary["status"] == "interrupted" and not order.failure:
            state = say("Paused")
        title, site = title_of(searches, summary, call.language), searches[0].url if len(searches) == 1 else ""
        at = runs[-1].ended_at or runs[-1].started_at if runs else _changed_at(shelf)
        return Card(
            address, shelf.name, title, site, state, tone, at, summary["records"], command_of(store, shelf.name)
        )
    if not order.url:
        return None
    state = say("Working") if shift else say("Needs attention") if order.failure else say("Not started")
    tone = "stopped" if order.failure else "neutral"
    return Card(address, shelf.name, urlsplit(order.url).netloc, order.url, state, tone, _changed_at(shelf))


def _changed_at(shelf: Shelf) -> str:
    return datetime.fromtimestamp((shelf.notes if shelf.notes.exists() else shelf.db).stat().st_mtime, UTC).isoformat()
