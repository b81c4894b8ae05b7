"""A window for a person. It has the network to itself, as their own browser would, so no capture sees a password."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ...base.errors import FormdiverError
from .launch import QUIET_FLAGS, launch

if TYPE_CHECKING:
    from playwright.async_api import Page as Window


class Left(NamedTuple):
    session: dict[str, Any]  # a Playwright storage state
    was_closed: bool  # by the person


async def lend_window(
    program: str, visit: Callable[[Window], Awaitable[None]], *, headed: bool = True, **settings: Any
) -> Left:
    """Until `visit` returns, or the person closes it. `settings` are those of a Playwright context."""
    from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright:
        browser = await launch(playwright, program, headed, QUIET_FLAGS)
        try:
            context = await browser.new_context(no_viewport=True, **settings)
            window = await context.new_page()
            closed = asyncio.Event()
            window.on("close", lambda _: closed.set())
            try:
                await _first_of(visit(window), closed.wait())
            except Error:
                if not window.is_closed():
                    raise
            return Left(dict(await context.storage_state()), window.is_closed())
        except Error as error:
            raise FormdiverError(f"the window gave no session: {error.message.splitlines()[0]}") from None
        finally:
            await browser.close()


async def _first_of(*waits: Awaitable[object]) -> None:
    tasks = [asyncio.ensure_future(wait) for wait in waits]
    try:
        finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finished.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
