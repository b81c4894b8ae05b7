"""Sends a search, and learns whether the page answers as it is typed."""

from collections.abc import Mapping, Sequence

from ....forms.model import Query, Step
from .driver import Driver
from .screen import Doubt, Screen
from .snapshot import Snapshot
from .traffic import Exchange
from .visit import asks_for


async def ask(
    screen: Screen, driver: Driver, values: Mapping[str, Sequence[str]], query: Query, before: Snapshot | None
) -> None:
    """Where typing is enough, sending the form too would only cost a request, or a whole new page."""
    behaviour, changes = screen.behaviour, screen.tab.total("changes")
    is_changed = await driver.fill(values)
    if not is_changed and behaviour.searches_as_typed and behaviour.searches_in_page:
        return None
    if behaviour.searches_as_typed is False or not is_changed:
        return await driver.submit(values)
    await screen.tab.settle()
    has_reacted = screen.tab.total("changes") != changes
    if behaviour.searches_as_typed and (has_reacted or screen.tab.relay.exchanges):
        return None
    if behaviour.searches_as_typed is not None or not driver.has_typed or screen.main():
        return await driver.submit(values)
    typed = screen.look(await screen.snapshot(), Step(query)) if has_reacted else None
    since_typing = len(screen.tab.relay.exchanges)
    await driver.submit(values)
    if typed and await _has_opened_first_hit(screen, typed, screen.tab.relay.exchanges[since_typing:]):
        behaviour.searches_as_typed = True
        raise Doubt
    if screen.main() and typed is None:
        behaviour.searches_as_typed = False
    elif (sent := screen.look(await screen.snapshot(), Step(query))).rows and not (before and sent.repeats(before)):
        behaviour.searches_as_typed = bool(typed and typed.repeats(sent))
    return None


async def _has_opened_first_hit(screen: Screen, typed: Snapshot, exchanges: list[Exchange]) -> bool:
    """Enter may do only that. A search that is sent, and redirects to its best hit, still has pages of results."""
    sent = (other for other in exchanges if other.is_main and not typed.leads_to(other.request.url))
    is_there = typed.leads_to(screen.tab.url) or typed.suggests(await screen.tab.look(None, 200))
    return is_there and not any(asks_for(other, typed.query) for other in sent)
