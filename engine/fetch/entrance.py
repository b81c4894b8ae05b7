"""Takes a recipe's steps, which lead from the page that was asked for to its form."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from lxml.html import HtmlElement, tostring

from ...forms.model import Form, Page, Request
from ...forms.parser import Document, parse
from ...forms.pressing import request_for
from ...forms.recipe import Mismatch
from ...forms.recipe.entries import Entries
from ...forms.recipe.guards import is_about_cookies, is_consent, is_tick
from ...forms.recipe.steps import CHECK, CLICK, FILL, LONGEST_WAIT, WAIT, PageStep
from .client import Client
from .terms import Terms

PATIENCE = 2  # seconds, for a control that is not there yet
LOOKS_A_SECOND = 2


class Stage(Protocol):
    """Where the steps are taken: a browser's tab, or a page as it was sent."""

    is_live: bool  # the page may change by itself

    async def look(self) -> tuple[Page, Document]: ...
    async def work(self, step: PageStep, element: HtmlElement) -> None: ...


class Entrance:
    def __init__(self, url: str, steps: Sequence[PageStep], terms: Terms) -> None:
        self.url, self._steps, self._terms = url, steps, terms
        self._shown: tuple[set[str], set[str]] | None = None  # the inputs before and after the first passage
        self._entries: Entries | None = None  # of that passage

    async def pass_through(self, stage: Stage) -> None:
        """On a later visit the site may remember some steps, and taking them again might undo them."""
        entries = Entries((await stage.look())[1])
        before = entries.shown
        if self._shown and self._shown[0] != self._shown[1] == before:
            return
        may_be_done = self._terms.has_agreed  # the first steps may be those that agree
        for step in self._steps:
            if step.seconds:
                await asyncio.sleep(step.seconds * stage.is_live)
            elif await self._take(step, stage, entries, may_be_done or step.is_optional or bool(self._shown)):
                may_be_done = False
        if not self._shown:
            entries.see((await stage.look())[1])
            self._shown, self._entries = (before, entries.shown), entries

    def check(self, form: Form) -> None:
        """Raises Mismatch for a step that the form's queries would undo."""
        if self._entries:
            self._entries.check(form)

    async def _take(self, step: PageStep, stage: Stage, entries: Entries, may_be_absent: bool) -> bool:
        seconds = LONGEST_WAIT if step.action == WAIT and not step.is_optional else 0 if may_be_absent else PATIENCE
        for looks in range(1 + seconds * LOOKS_A_SECOND * stage.is_live):
            await asyncio.sleep(bool(looks) / LOOKS_A_SECOND)
            page, document = await stage.look()
            entries.see(document)
            if (element := step.element_in(document)) is None:
                continue
            if step.action in (CLICK, CHECK) and is_consent(document, element) and not is_about_cookies(element):
                self._terms.consent(page)
            if step.action != WAIT:
                entries.note(step, element)
                await stage.work(step, element)
            return True
        if not may_be_absent:
            raise step.absence(document)
        return False


class SentPage:
    """The stage where there is no browser. Links are followed, and forms are filled and sent."""

    is_live = False

    def __init__(self, client: Client, page: Page, encoding: str | None) -> None:
        self._client, self._encoding = client, encoding
        self.page, self._document = page, parse(page, encoding)

    async def look(self) -> tuple[Page, Document]:
        return self.page, self._document

    async def work(self, step: PageStep, element: HtmlElement) -> None:
        if step.action != CLICK or is_tick(element):
            _set(step, element)
            encoding = self._document.encoding
            body = tostring(self._document.root, encoding="unicode").encode(encoding, "xmlcharrefreplace")
            self.page = replace(self.page, body=body, content_type=f"text/html; charset={encoding}")
        elif request := request_for(self._document, element):
            self.page = await self._client.send(request)
        elif not step.is_optional:
            raise Mismatch(f"{step} works a script, so it needs a browser")
        self._document = parse(self.page, self._encoding)


async def enter_over_http(entrance: Entrance, client: Client, encoding: str | None) -> Page:
    stage = SentPage(client, await client.send(Request(entrance.url)), encoding)
    if stage.page.status < 400:
        await entrance.pass_through(stage)
    return stage.page


def _set(step: PageStep, control: HtmlElement) -> None:
    if step.action == FILL and control.tag == "textarea":
        control.text = step.value
    elif step.action == FILL:
        control.set("value", step.value)
    else:
        chosen, mark = (control, "checked") if is_tick(control) else (step.option_in(control), "selected")
        is_cleared = step.action == CLICK and control.get("type") == "checkbox" and mark in control.attrib
        others = control.xpath(".//option | //input[@type='radio'][@name=$name]", name=control.get("name", ""))
        for one in (*others, chosen):
            one.attrib.pop(mark, None)
        if not is_cleared:
            chosen.set(mark, "")
