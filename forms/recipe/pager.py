"""The control that a recipe names as the way to the next page, and a selector for one that was learned."""

from collections.abc import Callable

from lxml.html import HtmlElement

from ..analysis.buttons import caption_of
from ..extraction.markup.selectors import select
from ..extraction.paging.next_page import NextPage
from ..html.text import is_hidden
from ..parser import Document
from .guards import is_consent, refusal_to_press
from .settings import Mismatch


def named_pager(selector: str, document: Document, guess: Callable[[], NextPage | None]) -> HtmlElement | None:
    """One that is shown comes first. What we would have pressed ourselves has passed our guards."""
    matched = [control_in(one) for one in select(document.root, selector)]
    matched.sort(key=lambda one: any(map(is_hidden, (one, *one.iterancestors()))))
    refusals = []
    for element in matched:
        if is_consent(document, element):
            refusals.append(f"pressing {caption_of(element)!r} agrees to terms")
        elif not (refusal := refusal_to_press(document, element)) or ((ours := guess()) and ours.element is element):
            return element
        else:
            refusals.append(refusal)
    if refusals:
        raise Mismatch(f"the pager {selector!r} is not pressed: {refusals[0]}")
    return None


def control_in(element: HtmlElement) -> HtmlElement:
    """A selector may well find the item that holds the link, or the icon within it."""
    controls = element.xpath("ancestor-or-self::a | ancestor-or-self::button") or element.xpath(".//a | .//button")
    found: HtmlElement = controls[0] if len(controls) == 1 else element
    return found


def selector_for(pager: HtmlElement) -> str | None:
    """None for a page number, which differs from page to page."""
    marks: dict[str, str | None] = {
        "@rel": pager.get("rel"),
        "normalize-space()": " ".join(pager.text_content().split()),
    }
    marks |= {f"@{name}": pager.get(name) for name in ("value", "aria-label", "title")}
    if any((marks[name] or "").strip("[]().…").isdecimal() for name in ("normalize-space()", "@value")):
        return None
    for name, text in marks.items():
        is_usable = text and text.strip(".…") and "'" not in text and (name != "@rel" or "next" in text)
        found = f"//{pager.tag!s}[{name}='{text}']"
        if is_usable and select(pager, found)[:1] == [pager]:
            return found
    return None
