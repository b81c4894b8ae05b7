"""`formdiver login`: the user signs in by hand, and the session is saved."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ...base.errors import UsageError
from .launch import find_browser
from .window import lend_window

if TYPE_CHECKING:
    from playwright.async_api import Page as Window


async def sign_in(url: str, save_to: Path, done: Callable[[], Awaitable[None]], headed: bool = True) -> None:
    """Saves the session as a Playwright storage state once `done` returns, or the user closes the window."""
    program = find_browser(headed)
    if not save_to.parent.is_dir() or save_to.is_dir():
        raise UsageError(f"cannot write {save_to}: it is a folder, or its folder does not exist")

    async def visit(window: Window) -> None:
        await window.goto(url)
        await done()

    left = await lend_window(program, visit, headed=headed)
    _save_privately(json.dumps(left.session, indent=2), save_to)


def _save_privately(text: str, path: Path) -> None:
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # readable by its owner alone
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        Path(draft).replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
