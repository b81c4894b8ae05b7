"""Draws a page that was kept, with no script and no network, and says where each of its elements lies."""

from __future__ import annotations

import asyncio
from base64 import b64encode
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from lxml import etree
from lxml.html import fromstring, tostring
from playwright.async_api import Error, Page

from ....forms.html.text import HIDDEN_MARK
from ....forms.parser import Document
from ...capture.styles import Styles
from .launch import BrowserFailed, Chromium

WIDTH, WIDEST, TALLEST, MARGIN = 1000, 2400, 12_000, 24
_NUMBER = "data-fd-n"
_IDLE = "//script | //iframe | //frame | //object | //embed | //meta | //link[not(contains(@rel, 'tylesheet'))]"
_OUR_STYLE = f"[{HIDDEN_MARK}], noscript {{ display: none !important }} * {{ animation: none !important }}"
# What scrolls within the page is let out to its full length, since a picture cannot be scrolled in parts.
_MEASURE = f"""() => {{
  const all = [...document.querySelectorAll("[{_NUMBER}]")];
  for (const one of all.toReversed()) {{
    const isCut = one.scrollHeight > one.clientHeight + 40 || one.scrollWidth > one.clientWidth + 40;
    if (isCut && one.clientHeight > 80 && getComputedStyle(one).overflow !== "visible")
      one.style.cssText += ";overflow:visible!important;height:auto!important;max-height:none!important";
  }}
  return all.filter((one) => one.checkVisibility({{ visibilityProperty: true }})).map((one) => {{
    const box = one.getBoundingClientRect();
    return [+one.getAttribute("{_NUMBER}"), box.left, box.top, box.width, box.height].map(Math.round);
  }});
}}"""

Box = tuple[int, int, int, int]  # left, top, width, height


@dataclass(frozen=True)
class Picture:
    png: bytes
    size: tuple[int, int]
    boxes: dict[int, Box]  # by the element's position in the document


async def draw(chromium: Chromium, document: Document, styles: Styles) -> Picture:
    """Raises BrowserMissing and BrowserFailed."""
    browser, html = await chromium.running(), _still_copy(document, styles)
    address, answers = document.url.partition("#")[0], list[asyncio.Task[None]]()
    chromium.listener = lambda event: answers.append(asyncio.create_task(_answer(chromium, event, html, styles)))
    try:
        async with await browser.new_context(java_script_enabled=False) as context:
            page = await context.new_page()
            await page.goto(address)
            boxes, width = await _measured(page, WIDTH), WIDTH
            if (right := max((x + w for x, _, w, _ in boxes.values() if x < WIDTH), default=0)) > WIDTH:
                boxes = await _measured(page, width := min(right + MARGIN, WIDEST))
            height = min(max([300, *(y + h + MARGIN for _, y, _, h in boxes.values())]), TALLEST)
            png = await page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": width, "height": height})
    except Error as error:
        raise BrowserFailed(error.message.partition("\n")[0]) from None
    width, height = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
    within = {at: box for at, box in boxes.items() if -box[2] < box[0] < width and -box[3] < box[1] < height}
    return Picture(png, (width, height), within)


async def _measured(page: Page, width: int) -> dict[int, Box]:
    await page.set_viewport_size({"width": width, "height": 600})
    return {at: (x, y, w, h) for at, x, y, w, h in await page.evaluate(_MEASURE) if w and h}


def _still_copy(document: Document, styles: Styles) -> bytes:
    root = deepcopy(document.root)
    for number, element in enumerate(root.iter("*")):
        element.set(_NUMBER, str(number))
    for element in root.xpath(_IDLE):
        element.drop_tree()
    head = next(root.iter("head"), root)
    source = styles.sources.get(document.url.partition("#")[0]) or next(reversed(styles.sources.values()), b"")
    if document.is_rendered and source.strip():  # a browser's snapshot leaves out the style elements
        head.extend(fromstring(source).xpath("//style"))
    etree.SubElement(head, "style").text = _OUR_STYLE
    return b"<!doctype html>" + tostring(root, encoding="utf-8")


async def _answer(chromium: Chromium, event: dict[str, Any], html: bytes, styles: Styles) -> None:
    url, is_page = event["request"]["url"], event["resourceType"] == "Document"
    headers = {
        "Content-Type": "text/html; charset=utf-8" if is_page else "text/css",
        "Access-Control-Allow-Origin": "*",
    }
    status, body = 200, html if is_page else styles.sheets.get(url)
    if body is None:
        status, headers = (302, {"Location": styles.moved[url]}) if url in styles.moved else (404, {})
    reply = {"requestId": event["requestId"], "responseCode": status, "body": b64encode(body or b"").decode()}
    reply["responseHeaders"] = [{"name": name, "value": value} for name, value in headers.items()]
    with suppress(Error):  # the page has gone
        await chromium.devtools.send("Fetch.fulfillRequest", reply)
