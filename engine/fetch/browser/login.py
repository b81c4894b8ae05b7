"""A window in which the user signs in by hand. It has the network to itself, as any browser of theirs would."""

import asyncio
import json
import os
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path

from ...base.errors import FormdiverError, UsageError
from .launch import QUIET_FLAGS, find_browser, launch


async def sign_in(url: str, save_to: Path, done: Callable[[], Awaitable[None]], headed: bool = True) -> None:
    """Saves the session as a Playwright storage state once `done` returns, or the user closes the window."""
    program = find_browser(headed)
    if not save_to.parent.is_dir() or save_to.is_dir():
        raise UsageError(f"cannot write {save_to}: it is a folder, or its folder does not exist")
    from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright:
        browser = await launch(playwright, program, headed, QUIET_FLAGS)
        try:
            context = await browser.new_context(no_viewport=True)
            window = await context.new_page()
            closed = asyncio.Event()
            window.on("close", lambda _: closed.set())
            await window.goto(url)
            await _first_of(done(), closed.wait())
            session = await context.storage_state()
        except Error as error:
            raise FormdiverError(f"no session was saved: {error.message.splitlines()[0]}") from None
        finally:
            await browser.close()
    _save_privately(json.dumps(session, indent=2), save_to)


async def _first_of(*waits: Awaitable[object]) -> None:
    tasks = [asyncio.ensure_future(wait) for wait in waits]
    try:
        finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finished.pop().result()
    finally:
        for task in tasks:
            task.cancel()


def _save_privately(text: str, path: Path) -> None:
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # readable by its owner alone
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        Path(draft).replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
