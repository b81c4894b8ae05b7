"""Terms that stand between a visitor and the data, and the one control that agrees to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import urlsplit

from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from .analysis.buttons import caption_of
from .analysis.labels import Labels, common_ancestor, heading_over
from .analyzer import analyze_forms
from .html.controls import BUTTON_TYPES, CHECKED_TYPES, Control, HtmlForm
from .html.text import HANDLE_MARK, is_hidden, text_of
from .model import Form, Page, Request, Role
from .parser import Document, UnreadablePage, parse
from .pressing import request_for
from .processor import postback, postback_of, submit
from .statements.lines import LONGEST_LINE, read_lines
from .statements.totals import Strength, totals_in
from .words import says
from .words.consent import STEMS, worded
from .words.markup import is_margin, named, words_of

COVER_MARK = "data-fd-cover"  # a browser puts it on a layer that covers the page and offers no way out
_LAYER_WORDS = frozenset("modal dialog popup overlay layer banner bar toast cookie cookies consent gdpr".split())
_LONGEST_CAPTION = 12  # words; a longer link is a record's title
_FEW = 4  # short cells or entries that link; more make a page one of data
_MANY_ROWS = 400  # a page that came with more is the data itself
_LITTLE_TEXT = 120
_REACH = 200  # characters on either side of a word
_ASCII, _LOWER = bytes(range(128)), bytes(range(256)).lower()
_NOT_LATIN = bytes(code for code in range(256) if not bytes([code]).isalpha())


@dataclass(frozen=True, eq=False)
class Agreement:
    document: Document
    control: HtmlElement
    ticks: tuple[Control, ...]  # the boxes that must be ticked first
    unticks: tuple[Control, ...]  # those that come ticked, and would agree to something else
    form: HtmlForm | None
    is_beside_search: bool = False  # the page may work all the same

    @property
    def caption(self) -> str:
        return caption_of(self.control)

    @property
    def wording(self) -> tuple[str, ...]:
        """Tells one stage of the terms from the next."""
        return self.caption, *map(text_of, self.document.root.iter("h1", "h2", "h3"))

    def request(self) -> Request | None:
        """None where only a browser can tell what the control does."""
        settings = {box.name: () for box in self.unticks} | {
            box.name: tuple(other.value for other in self.ticks if other.name == box.name) for box in self.ticks
        }
        settings.pop("", None)
        button = next((one for one in self.form.controls if one.element is self.control), None) if self.form else None
        if self.form and self.form.index is not None:
            if button and button.type in ("submit", "image"):
                return submit(self.form, settings, button)
            if event := postback_of(self.control):
                return postback(self.form, *event, settings)
        return request_for(self.document, self.control)


def terms_on(page: Page, encoding: str | None = None) -> Agreement | None:
    """Every page is asked this, so most are ruled out by their words before they are parsed."""
    if "html" not in (page.content_type.lower() or "html") or (not page.rendered and _is_long_table(page)):
        return None
    declared = f"text/html; charset={encoding}" if encoding and not page.rendered else page.content_type
    text = html_to_unicode(declared, page.body)[1]
    try:
        return agreement_in(parse(page, encoding)) if any(map(_may_ask, _passages(text))) else None
    except UnreadablePage:
        return None


def _is_long_table(page: Page) -> bool:
    return page.body.count(b"</tr>") > _MANY_ROWS


def _passages(markup: str) -> Iterator[str]:
    """The pieces of text, and the values of attributes, that hold a word of agreement."""
    encoded = markup.encode(errors="replace")  # as bytes, it is soon cut down to the letters that a stem may be among
    latin, others = encoded.translate(_LOWER, _NOT_LATIN).decode(), encoded.translate(None, _ASCII).decode().lower()
    stems = [stem for stem in STEMS if stem.replace(" ", "") in (latin if stem.isascii() else others)]
    markup = markup.lower() if stems else ""
    for stem in stems:
        at = -1
        while (at := markup.find(stem, at + 1)) >= 0:
            before, after = markup[max(at - _REACH, 0) : at], markup[at : at + _REACH]
            if opening := re.search(r"""(?:>|(?:value|alt|title|label)=["']?)([^<>="{]*)$""", before):
                yield opening[1] + re.split('[<>"]', after)[0]


def _may_ask(passage: str) -> bool:
    """A control's wording comes to the point at once."""
    is_caption = len(re.split("|".join(STEMS), passage)[0].split()) <= _LONGEST_CAPTION // 2
    return agrees(passage) and (is_caption or worded(passage, "implied"))


def agreement_in(document: Document) -> Agreement | None:
    """A page that states a total has worked, unless a layer covers it."""
    has_worked = cache(lambda: any(map(_states_total, read_lines(document.root).before)))
    for agreement in agreements_in(document):
        is_covered = any(COVER_MARK in one.attrib for one in agreement.control.iterancestors())
        if (is_covered or not has_worked()) and _is_only_terms(agreement) and (found := _if_in_the_way(agreement)):
            return found
    return None


def terms_boxes(form: Form) -> list[Control]:
    """Those by which a search form itself asks for agreement."""
    labels = Labels(form.html.element.getroottree().getroot())
    boxes = (box for box in form.html.controls if box.type in CHECKED_TYPES and form.input(box.name))
    return [box for box in boxes if agrees(label := labels.of_choice(box.element)) and worded(label, "terms")]


def with_terms_ticked(form: Form) -> Form:
    """Such a box is no filter."""
    ticked = {box.name: (box.value,) for box in terms_boxes(form)}
    inputs = (
        replace(item, role=Role.FIXED, widest=ticked[item.name]) if item.name in ticked else item
        for item in form.inputs
    )
    return replace(form, inputs=tuple(inputs)) if ticked else form


def agrees(text: str) -> bool:
    opening = text.partition(" that ")[0][:80]  # "I understand that the data are not official"
    return worded(text, "agreeing") and not worded(opening, "refusing") and not worded(text, "extra")


def _pressable(root: HtmlElement) -> Iterator[HtmlElement]:
    for element in root.xpath("//a | //button | //input | //*[@onclick or @role='button' or @data-fd-id]"):
        is_button = element.tag != "input" or element.get("type", "").lower() in BUTTON_TYPES
        if is_button and element.tag not in ("label", "select", "textarea", "li") and len(element) < _FEW:
            yield element


def agreements_in(document: Document) -> Iterator[Agreement]:
    """Buttons before links, and those that say "agree" before those that only go on."""
    labels = Labels(document.root)
    owners = {control.element: form for form in document.forms for control in form.controls}
    boxes = {
        box: labels.of_choice(box.element)
        for form in document.forms
        for box in form.controls
        if box.type in CHECKED_TYPES and _is_shown(box.element.getparent())
    }
    is_implied = any(worded(line, "implied") and worded(line, "agreeing") for line in read_lines(document.root).before)
    controls = [one for one in _pressable(document.root) if _is_shown(one) and one.find(".//button") is None]
    for control in sorted(controls, key=lambda one: (not agrees(caption_of(one)), one.tag not in ("button", "input"))):
        caption, around = caption_of(control), next(control.iterancestors("form"), None)
        if len(caption.split()) > _LONGEST_CAPTION or not (agrees(caption) or worded(caption, "onward")):
            continue
        form = owners.get(control) or next((form for form in document.forms if form.element is around), None)
        own = [box for box in boxes if owners[box.element] is form or owners[box.element].index is None]
        ticks = tuple(box for box in own if agrees(boxes[box]))
        unticks = tuple(box for box in own if box.type == "checkbox" and box.selected and worded(boxes[box], "extra"))
        if agrees(caption) or ((ticks or is_implied) and not (worded(caption, "refusing") or worded(caption, "extra"))):
            yield Agreement(document, control, ticks, unticks, form)


def _is_shown(element: HtmlElement | None) -> bool:
    return element is not None and not any(map(is_hidden, (element, *element.iterancestors())))


def _is_only_terms(agreement: Agreement) -> bool:
    """A sign-up, an order and a comment ask for agreement too. They also ask for more, or say what they are."""
    control, form = agreement.control, agreement.form
    block = common_ancestor([control, *(box.element for box in agreement.ticks)])
    block = next((one for one in block.iterancestors() if worded(text_of(one), "terms")), agreement.document.root)
    wraps_page = not form or form.index is None or any("viewstate" in one.name.lower() for one in form.controls)
    asked = (one for one in form.controls if not wraps_page or block in one.element.iterancestors()) if form else ()
    if any(_asks_for_more(one) and not (wraps_page and _in_frame(one.element)) for one in asked):
        return False
    heading, request = heading_over(control), agreement.request()
    if worded(heading, "extra") or (says(heading, "register", "order") and not says(heading, "search")):
        return False
    target, here = urlsplit(request.url if request else ""), urlsplit(agreement.document.url)
    names = f"{target.path.rpartition('/')[2] * (target.path != here.path)} {target.query.partition('=/')[0]}"
    return not named(names.partition("%2F")[0], "register", "order", "subscribe")


def _asks_for_more(control: Control) -> bool:
    is_typed = control.type not in BUTTON_TYPES | CHECKED_TYPES | {"hidden"}
    is_display = "readonly" in control.element.attrib or (control.type == "textarea" and len(control.value) > 100)
    is_optional_address = control.type == "email" and "required" not in control.element.attrib
    return is_typed and not (is_display or is_optional_address or control.disabled) and _is_shown(control.element)


def _is_layer(element: HtmlElement) -> bool:
    words = words_of(f"{element.get('class', '')} {element.get('id', '')}").split()
    is_dialog = element.tag == "dialog" or element.get("role", "").endswith("dialog") or COVER_MARK in element.attrib
    is_fixed = "position:fixed" in element.get("style", "").replace(" ", "")
    return element.tag not in ("html", "body") and (is_dialog or is_fixed or not _LAYER_WORDS.isdisjoint(words))


def _in_frame(element: HtmlElement) -> bool:
    return any(map(_is_frame, element.iterancestors()))


def _is_frame(element: HtmlElement) -> bool:
    return is_margin(element) or named(element.get("id", ""), "banner")


def _if_in_the_way(agreement: Agreement) -> Agreement | None:
    """A notice at the edge of a page that works is no wall, nor is one on cookies alone."""
    root, ancestors = agreement.document.root, list(agreement.control.iterancestors())
    layer = next((one for one in reversed(ancestors) if _is_layer(one) or _is_frame(one)), None)
    lines = read_lines(root if layer is None else layer).before
    asking = [line for line in (*lines, agreement.caption) if worded(line, "terms") and worded(line, "agreeing")]
    block = agreement.control.getparent() if layer is None else layer
    if not (asking or any(worded(line, "terms") for line in lines)):
        return None
    if block is not None and worded(text_of(block), "cookies") and not (asking or _is_headed(block)):
        return None
    if any(COVER_MARK in one.attrib for one in ancestors):
        return agreement
    searches = [form for form in analyze_forms(agreement.document) if _is_main_search(form, agreement)]
    if layer is not None:
        rest = sum(len(line) for side in read_lines(root, [layer]) for line in side)
        is_page = rest < _LITTLE_TEXT or _is_headed(root, layer)
        return agreement if is_page and not searches and not _holds_data(root) else None
    if _is_headed(root) or any(worded(line, "demand") for line in asking) or not (searches or _holds_data(root)):
        return replace(agreement, is_beside_search=bool(searches))
    return None


def _is_headed(element: HtmlElement, outside: HtmlElement | None = None) -> bool:
    headings = (
        one for one in element.iter("title", "h1", "h2", "h3", "legend") if outside not in list(one.iterancestors())
    )
    return any(worded(text_of(one), "terms") and one.find(".//a") is None for one in headings)


def _states_total(line: str) -> bool:
    totals = totals_in(line, 0) if len(line) <= LONGEST_LINE and says(line, "counted", "shown", "of") else ()
    return any(total.strength > Strength.BARE for total in totals) and not says(line, "cap", "size")


def _is_main_search(form: Form, agreement: Agreement) -> bool:
    controls = (one for one in form.html.controls if form.input(one.name) and one not in agreement.ticks)
    return form.searchable and any(_asks_for_more(one) and not _in_frame(one.element) for one in controls)


def _holds_data(root: HtmlElement) -> bool:
    entries = (one for one in root.iter("td", "dd", "li", "h2", "h3", "h4") if not _in_frame(one))
    short = (one for one in entries if 0 < len(text_of(one)) < 80)
    return sum(one.tag in ("td", "dd") or one.find(".//a") is not None for one in short) > _FEW


def handles_of(agreement: Agreement) -> list[str]:
    """What a browser presses, in order."""
    boxes = (*(box for box in agreement.ticks if not box.selected), *agreement.unticks)
    elements = (*(box.element for box in boxes), agreement.control)
    marked = (
        next((one for one in (each, *each.iterancestors()) if HANDLE_MARK in one.attrib), None) for each in elements
    )
    return [one.get(HANDLE_MARK, "") for one in marked if one is not None]
