"""A tab as the stage of a recipe's steps."""

from urllib.parse import urlsplit

from lxml.html import HtmlElement

from ....forms.html.sites import site_of
from ....forms.html.text import HANDLE_MARK, text_of
from ....forms.model import Page, Request
from ....forms.parser import Document, parse
from ....forms.recipe import Mismatch
from ....forms.recipe.guards import change_in
from ....forms.recipe.steps import CLICK, SELECT, PageStep
from .tab import BrowserTab


class TabStage:
    is_live = True

    def __init__(self, tab: BrowserTab) -> None:
        self._tab = tab

    async def look(self) -> tuple[Page, Document]:
        for frame in self._tab.frames:
            await self._tab.call(frame, "markEverything")
        page = await self._tab.look(None, 200)
        return page, parse(page)

    async def work(self, step: PageStep, element: HtmlElement) -> None:
        """A script may do anything on a click, so each request that follows is judged too."""
        tab, here, refused = self._tab, self._tab.url, []
        if not (handle := element.get(HANDLE_MARK)):
            raise Mismatch(f"{step} finds a <{element.tag!s}> that cannot be worked; select the control itself")

        def is_barred(request: Request) -> bool:
            is_ours = site_of(urlsplit(request.url).hostname or "") == site_of(urlsplit(here).hostname or "")
            if is_ours and (word := change_in(request, here)):
                refused.append(f"{request} is not sent, since {word!r} looks like a change to the site")
                return True
            return False

        tab.relay.bars = is_barred
        try:
            if step.action == CLICK:
                await tab.press(handle)
            else:
                option = step.option_in(element) if step.action == SELECT else None
                await tab.set(handle, step.value if option is None else option.get("value", text_of(option)))
        finally:
            tab.relay.bars = None
        if refused:
            raise Mismatch(f"{step}: {refused[0]}")
