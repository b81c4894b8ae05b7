"""Links by which the whole list sets a parameter that the form lacks, as "2023" or "Volume 9" may.

Their looks do not tell whether they narrow the list or lead beyond it. Following one does.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import urlencode, urlsplit

from lxml.html import HtmlElement

from ...analysis.acts import changes_site
from ...html.jump_menus import jump_addresses
from ...model import SIDELINE, Tab
from ...parser import Document
from ...pressing import address_of, get_request
from ...words import says
from ...words.markup import named
from .controls import is_within, outside, shown_text
from .lists import Asked, parameters
from .periods import years_of

MOST_KINDS = 3
_PERIOD = re.compile(r"[/_-]?(?<!\d)((?:19|20)\d\d(?:[/_-]\d\d(?:\d\d)?)?)(?!\d)")
_INDEX = re.compile(r"(?:/(?:index|default|search))?(?:\.\w{3,5})?/?$")
_REARRANGING = ("sort", "page_size", "count", "page", "first_row", "setting", "export", "fixed")
_OTHER_VIEWS = ("view", "sort", "sorted", "export", "page_size", "advanced", "help")


def find_sidelines(
    document: Document, listing: Sequence[HtmlElement], asked: Asked, held: Collection[str] = ()
) -> tuple[Tab, ...]:
    """Each is named by what it sets. One alone of its kind must name a period, as an arrow to the year before does."""
    kinds: dict[str, dict[str, Tab]] = defaultdict(dict)
    telling = set()
    for control, address in _links(document, listing):
        request, caption = get_request(document, address), shown_text(control)
        if not request or not (
            setting := _setting(document, request.url, asked, held) or _period(document, request.url)
        ):
            continue
        if not _is_other_control(control, caption) and not changes_site(request.url, caption, control):
            tab = Tab(SIDELINE + urlencode(setting), request)
            kinds[tab.kind].setdefault(tab.name, tab)
            telling |= {tab.kind} if any(map(years_of, setting.values())) else set()
    likely = [kind for kind, tabs in kinds.items() if len(tabs) > 1 or kind in telling]
    likeliest = sorted(likely, key=telling.__contains__)[-MOST_KINDS:]
    return tuple(tab for kind in likeliest for tab in kinds[kind].values())


def _links(document: Document, listing: Sequence[HtmlElement]) -> Iterator[tuple[HtmlElement, str]]:
    for element in outside(document.root, listing, "a", "select"):
        addresses = jump_addresses(element) if element.tag == "select" else {element: address_of(element) or ""}
        yield from (
            (control, address) for control, address in addresses.items() if "=" in address or _PERIOD.search(address)
        )


def _setting(document: Document, url: str, asked: Asked, held: Collection[str]) -> dict[str, str]:
    """What it sets beyond the form's inputs. Empty unless it stays on the list's page, and differs from it in that."""
    here, there = parameters(document.url), parameters(url)
    there = {name: here[name] for name in held if name in here} | there
    if url.partition("?")[0] != document.url.partition("?")[0]:
        return {}
    if any(there.get(name, "") != here.get(name, "") for name in asked.varied) or not _keeps_hidden(here, there, asked):
        return {}
    own = {name: there[name] for name in sorted(there) if there[name] and name not in asked.sent}
    setting = {name: value for name, value in own.items() if not named(name, *_REARRANGING)}
    return setting if setting.items() - here.items() else {}


def _period(document: Document, url: str) -> dict[str, str]:
    """Of a page within the list's folder, or beside a list that has one too, as "/rulings/2023/" is."""
    here, there = urlsplit(document.url), urlsplit(url)
    stem, period = _PERIOD.sub("", there.path), _PERIOD.search(there.path)
    if (
        not period
        or there.netloc != here.netloc
        or there.path == here.path
        or parameters(url).keys() - parameters(document.url)
    ):
        return {}
    is_beside = _INDEX.sub("", stem).strip("/") == _INDEX.sub("", _PERIOD.sub("", here.path)).strip("/") != ""
    return {"period": period[1]} if is_beside else {}


def _keeps_hidden(here: dict[str, str], there: dict[str, str], asked: Asked) -> bool:
    """A hidden field may say which part of the site is meant."""
    fixed = (name for name in asked.sent if not named(name, *_REARRANGING) or name == "page")
    return all(there.get(name, "") == here.get(name, "") for name in fixed)


def _is_other_control(control: HtmlElement, caption: str) -> bool:
    """It sorts, turns pages or shows the list otherwise. One with a count is a facet's, and is known to narrow."""
    is_counted = caption.endswith((")", "）")) and caption.rstrip(")）")[-1:].isdecimal()
    is_header = next(control.iterancestors("th", "thead"), None) is not None
    return is_counted or is_header or says(caption, *_OTHER_VIEWS) or is_within(control, "pager")
