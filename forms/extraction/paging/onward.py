"""Lists that an answer only leads to: by "View all results", or by a link and a count for each group of its matches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from lxml.html import HtmlElement

from ...analysis.acts import changes_site
from ...html.refreshes import refresh_targets
from ...html.text import squeezed, text_of
from ...model import Request
from ...model.outcome import ONE_PERIOD
from ...parser import Document
from ...pressing import address_in_script, address_of, is_safe, request_for
from ...statements.lines import read_lines
from ...words import says, tokenize
from ...words.states import names_shelved, widens
from .controls import descriptions, is_in_body, is_within, pressables, shown_text
from .lists import Asked, ResultList, parameters, total_within
from .next_page import find_next

MOST_GROUPS = 200
FORWARDED = "results"
_LONGEST_CAPTION = 80
_GROUP = re.compile(r"(?P<name>.{1,80}?)[ :：(（\[]+(?P<count>\d[\d,]{0,9})(?: ?[^\W\d]{1,9})?[)）\]]?")


def onward_lists(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> list[ResultList]:
    """With the page's own list first, which may hold the first few of their records. Nothing if it leads to none."""
    onward = _Onward(document, listing, asked)
    if groups := onward.groups() or onward.forwarded():
        return [ResultList("", is_open=True, count=0), *groups]
    wholes, others = onward.wholes(), [*onward.wider(), *onward.other_periods()]
    return [ResultList("", is_open=True, is_teaser=len(wholes) == 1), *wholes, *others] if wholes or others else []


class _Onward:
    def __init__(self, document: Document, listing: Sequence[HtmlElement], asked: Asked) -> None:
        self._document, self._listing, self._asked = document, listing, asked
        captions = ((control, _caption_of(control)) for control in pressables(document.root, listing))
        self._captions = {control: text for control, text in captions if 0 < len(text) <= _LONGEST_CAPTION}

    def wholes(self) -> list[ResultList]:
        offers = (one for one in self._saying("all_results") if not says(self._captions[one], "export", "pictured"))
        lists = self._lists(control for control in offers if not widens(self._captions[control]))
        if not (lists and self._listing):
            return lists
        # A pager leads to the same records, and beside a whole list "all results" are some other collection's.
        is_whole = self._total is not None and self._total <= len(self._listing)
        return [] if is_whole or find_next(self._document, None, self._listing) else lists

    def wider(self) -> list[ResultList]:
        """As by "Include expired licences", "Search the archive", or the cross on a filter that we did not set."""
        offers = (one for one in self._saying("include", "listing") if widens(self._captions[one]))
        return self._lists(filter(self._keeps_search, (*offers, *self._saying("wider"), *self._to_shelved())))

    def _to_shelved(self) -> list[HtmlElement]:
        """As in "3 more in former licences". Several such links, or one that sets a menu, only narrow the list."""
        named = (one for one, text in self._captions.items() if names_shelved(text))
        links = [one for one in named if is_in_body(one) and not is_within(one, "facet") and self._keeps_search(one)]
        there = parameters(address_of(links[0]) or "") if len(links) == 1 else {}
        is_beyond_form = any(name not in (*self._asked.sent, *parameters(self._document.url)) for name in there)
        return links * is_beyond_form

    def other_periods(self) -> list[ResultList]:
        """Such a chain has no end to read to, unless it only steps through a menu of the form."""
        links = (one for one, text in self._captions.items() if says(text, "other_period") and is_in_body(one))
        own = (link for link in links if self._only_moves_on(self._document.resolve(address_of(link) or "#") or ""))
        return [ResultList(self._captions[link], obstacle=ONE_PERIOD) for link in islice(own, 1)]

    def _only_moves_on(self, url: str) -> bool:
        here = parameters(self._document.url)
        changed = {name for name, value in parameters(url).items() if here.get(name) != value}
        return bool(changed) and changed.isdisjoint(self._asked.menus) and self._asked.is_kept_by(self._document, url)

    def forwarded(self) -> list[ResultList]:
        """From a page that only says "Please wait". One that says that nothing was found leads back to the form."""
        root = self._document.root
        if self._listing or not (address := next(self._forwarding_addresses(), None)):
            return []
        news = (line for line in read_lines(root).before if squeezed(line) not in self._asked.blank_text)
        if not any(map(str.isdecimal, address)) and not self._asked.is_kept_by(self._document, address):
            return []
        request = self._step_from(root.makeelement("a", {"href": address}))
        is_waiting = request and not any(says(line, "empty") for line in news)
        return [ResultList(FORWARDED, request=request)] if is_waiting else []

    def _forwarding_addresses(self) -> Iterator[str]:
        root = self._document.root
        yield from refresh_targets(root)
        yield from filter(None, map(address_of, self._saying("forwarding")))
        if len(text_of(root)) <= _LONGEST_CAPTION:
            yield from filter(None, (address_in_script(script.text or "") for script in root.iter("script")))

    def _saying(self, *concepts: str) -> Iterator[HtmlElement]:
        for control, caption in self._captions.items():
            if says(caption, *concepts) and squeezed(caption) not in self._asked.blank_text:
                yield from filter(is_in_body, [control])

    def _lists(self, controls: Iterable[HtmlElement]) -> list[ResultList]:
        found = {request: control for control in controls if (request := self._continuation(control))}
        names = [self._captions[control] for control in found.values()]
        names = [name if names.count(name) == 1 else f"{name} {at}" for at, name in enumerate(names, 1)]
        pairs = zip(names, found.items(), strict=True)
        return [ResultList(name, control=control, request=request) for name, (request, control) in pairs]

    def groups(self) -> list[ResultList]:
        """Records may have a link and a number too, so rows that were read need a header or a total to say it."""
        if len(self._listing) > MOST_GROUPS or not all(map(_group_in, self._listing)):
            return []
        items = self._listing or [_item_of(link) for link in islice(self._document.root.iter("a"), 5 * MOST_GROUPS)]
        groups = [group for group in map(_group_in, items) if group and self._is_own(group)]
        if self._listing and (len(groups) < len(items) or not self._count_matches(groups)):
            return []
        asked = ((group, self._step_from(group.control)) for group in groups if group.control is not None)
        return list({group.name: replace(group, request=request) for group, request in asked if request}.values())

    def _is_own(self, group: ResultList) -> bool:
        link = group.control
        if link is None or not is_in_body(link) or is_within(link, "facet"):
            return False
        return bool(self._listing) or self._keeps_search(link)

    def _count_matches(self, groups: list[ResultList]) -> bool:
        if any(says(text_of(one), "matches") for one in self._listing[0].xpath("ancestor::table[1]//th")):
            return True
        return self._total == sum(group.count or 0 for group in groups) > len(groups)

    @cached_property
    def _total(self) -> int | None:
        total = total_within([self._document.root], self._listing)
        return total.value if total and not total.approximate else None

    def _continuation(self, control: HtmlElement) -> Request | None:
        """A site may keep the search in its session. Then the caption has to speak of the stated matches."""
        request = self._step_from(control)
        if not request or self._keeps_search(control):
            return request
        caption = shown_text(control)
        has_figure = self._total in tokenize(caption).numbers.values()
        return request if self._total and (has_figure or (not self._listing and says(caption, "counted"))) else None

    def _step_from(self, control: HtmlElement) -> Request | None:
        """Where it safely leads to another page of the site."""
        document, request = self._document, request_for(self._document, control)
        if not request or not request.url.startswith(document.resolve("/") or "") or not is_safe(document, control):
            return None
        if changes_site(request.url if address_of(control) else "", shown_text(control), control):
            return None
        return None if request.method == "GET" and self._is_here(request.url) else request

    def _is_here(self, url: str) -> bool:
        here = self._document.url
        return url.partition("?")[0] == here.partition("?")[0] and parameters(url).items() <= parameters(here).items()

    def _keeps_search(self, link: HtmlElement) -> bool:
        document, address = self._document, address_of(link)
        if not (url := address and document.resolve(address)) or not self._asked.is_kept_by(document, url):
            return False
        here, there = parameters(document.url), parameters(url)
        compared = {*self._asked.varied, *(there.keys() & self._asked.sent)}
        return all(there.get(name, "") == here[name] for name in here.keys() & compared)


def _caption_of(control: HtmlElement) -> str:
    text = shown_text(control)
    return text if len(text) > 1 else next(iter(descriptions(control)), text)


def _item_of(link: HtmlElement) -> HtmlElement:
    return next((one for one in islice(link.iterancestors(), 2) if one.tag in ("li", "tr", "p")), link)


def _group_in(item: HtmlElement) -> ResultList | None:
    """It has one link, a name and a count, and nothing else."""
    links = list(islice(item.iter("a"), 2)) if len(item) <= 2 else []
    counted = _GROUP.fullmatch(shown_text(item)) if len(links) == 1 else None
    if not counted:
        return None
    return ResultList(counted["name"], False, (item,), int(counted["count"].replace(",", "")), links[0])
