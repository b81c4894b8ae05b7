"""The named features from which a form's purpose is judged. weights/purpose.toml says what each is worth."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from ..html.jump_menus import ADDRESS
from ..html.text import page_titles, text_of
from ..model import Role
from ..words import CHANGES, concepts, says
from ..words.markup import marked, named
from .buttons import ACTS, caption_of
from .fields import Field, reloads
from .part import Part
from .ranges import find_ranges
from .roles import any_option
from .vetoes import demands_identity

_SHORT_TEXT = 200  # characters of a form's own text


def search_signs(part: Part) -> dict[str, bool]:
    """What the form says or shows of being a search."""
    act = part.button.act if part.button else None
    wrappers = islice(part.element.iterancestors(), 2)
    target = part.html.element.get("action", "") if part.html.index is not None else ""
    choices = filter(None, (any_option(field) for field in part.shown if not field.is_box))
    options_for_all = sum(says(option.label, "any") for option in choices)
    return {
        "button searches": act == "search",
        "button shows": act == "show",
        "sent on a change": any(map(reloads, part.shown)) or (options_for_all > 0 and part.has_only_live_menus),
        "button says that it lists": _lists(part),
        "menus and a button that shows": act == "show" and all(field.type == "select" for field in part.shown),
        "search role": any(field.type == "search" for field in part.boxes)
        or any("search" in (node.tag, node.get("role")) for node in (part.element, *wrappers)),
        "address named search": any(named(name, "search") for name in (part.address, *part.commands, _host(target))),
        "form named search": marked(part.element, "search") or named(part.element.get("name", ""), "search"),
        "box named search": any(_is_named_search(field) for field in part.boxes),
        "box worded search": any(_is_worded_search(field) for field in part.boxes),
        "way of matching": any(not field.concepts.isdisjoint(("mode", "scope")) for field in part.shown),
        "order or page size": any(role in (Role.SORT, Role.PAGE_SIZE) for role in part.roles.values()),
        "option for all": options_for_all > 0,
        "several options for all": options_for_all > 1,
        "range": bool(find_ranges(part.shown)),
    }


def surroundings(part: Part) -> dict[str, bool]:
    """What speaks of a search nearby. It does so too around a form for alerts or feedback on a page of results."""
    wrappers = (node for node in islice(part.element.iterancestors(), 3) if node.tag not in ("body", "html"))
    titles = [said for said in map(concepts, page_titles(part.element)) if said & {"search", "catalogue"}]
    is_its_page = any(not said & {"counted", *CHANGES} for said in titles) and len(part.shown) > 1
    has_no_address = not part.address and part.html.index is not None
    return {
        "wrapper named search": any(marked(node, "search") for node in wrappers),
        "heading says search": any(says(text, "search") for text in part.headings),
        "text says search": says(text_of(part.element)[:_SHORT_TEXT], "search"),
        "title says search": bool(titles),
        "title says search, over several fields": is_its_page and bool(part.boxes),
        "page named search": has_no_address and named(urlsplit(part.html.page_url).path, "search"),
    }


def shape(part: Part) -> dict[str, bool]:
    """How the form is built and sent, whatever its language. None of this speaks for a form that is posted."""
    filters = [field for field, role in part.roles.items() if role is Role.FILTER]
    switches = sum(map(_is_switch, part.shown))
    is_scripted = part.html.element.get("action", "").strip().lower().startswith(("javascript:", "#"))
    is_sent = part.html.index is not None and not is_scripted and any(field.name for field in part.shown)
    has_button = part.button is not None and part.button.act in ("submit", "unknown", "show")
    return {
        "any form": True,
        "sent by GET": is_sent and not part.posts,
        "button sends by GET": is_sent and not part.posts and has_button,
        "button leads to a next step": part.button is None and any(one.act == "page" for one in part.buttons),
        "one box, not posted": len(part.boxes) == 1 and not part.personal and not part.posts,
        "several menus, not posted": sum(field.type == "select" for field in filters) > 1 and not part.posts,
        "picks nothing": not filters,
        "only ticks, posted": part.posts and all(field.type in ("radio", "checkbox") for field in part.shown),
        "asks for a web address": any(field.type == "url" or field.hint[:4] == "http" for field in part.boxes),
        "switches a setting": 2 * switches >= len(part.shown) and not part.boxes and not part.says_search,
    }


def doubts(part: Part) -> Iterator[tuple[str, str]]:
    """Signs of another purpose, each with the act that it points to."""
    # A register, an archive of newsletters or a list of orders can be searched, and the button says so.
    for sign, act in _named_changes(part):
        yield "a change is named, but the button searches" if part.says_search else sign, act
    if part.personal:
        is_excused = part.says_search and not demands_identity(part)
        act = "subscribe" if len(part.shown) < 3 else "contact"
        yield "asks who you are, but the button searches" if is_excused else "asks who you are", act


def _named_changes(part: Part) -> Iterator[tuple[str, str]]:
    identity = (part.element.get(name, "") for name in ("id", "name", "class"))
    names = [*identity, "/".join(part.address.rstrip("/").split("/")[-2:])]
    asked = [field for field in part.shown if field.is_box or field.type == "checkbox"]
    way = ", posted" if part.posts else ""
    is_pager = not (part.posts or part.shown) and {button.act for button in part.buttons} == {"page"}
    headings = [] if is_pager else part.headings  # those are its list's, such as "Latest updates"
    for act in ACTS:
        searches = {
            f"form named for a change{way}": [named(name, "search") for name in names if named(name, act)],
            f"heading names a change{way}": [says(text, "search") for text in headings if says(text, act)],
            "label names a change": ["search" in field.concepts for field in asked if act in field.concepts],
            "field named for a change": [field.means("search", "keyword") for field in asked if field.is_named(act)],
        }
        for sign, also_search in searches.items():
            if also_search and (part.posts or not all(also_search)):
                yield "a change is named with a search, posted" if all(also_search) else sign, act
    titles = page_titles(part.element) if part.posts and not _lists(part) else []
    if any(concepts(text) & CHANGES and not says(text, "search") for text in titles):
        yield "title names a change, posted", "other"


def only_navigates(part: Part) -> bool:
    """Menus that jump to another page or switch the site's language or look, and boxes for a page's number."""

    def navigates(field: Field) -> bool:
        if field.is_box:
            is_for_page = field.is_named("pager") or not field.concepts.isdisjoint(("jump", "offset"))
            return field.is_named("page") and is_for_page and not part.says_search
        addresses = sum(bool(ADDRESS.match(option.value)) for option in field.sample)
        is_switch = (_is_switch(field) and not part.says_search) or "jump" in field.concepts
        return not field.name or 2 * addresses > len(field.sample) or is_switch or field.is_named("page")

    return all(map(navigates, part.shown)) and not (part.says_search and part.html.index is None)


def _lists(part: Part) -> bool:
    """Unlike "Go" and "OK", which could do anything."""
    return part.button is not None and part.button.act == "show" and says(caption_of(part.button.element), "listing")


def _is_switch(field: Field) -> bool:
    has_any = any(says(option.label, "any") for option in field.sample[:2])
    return not field.is_box and field.means("setting") and not has_any


def _is_named_search(field: Field) -> bool:
    return field.is_named("search", "keyword") or marked(field.element, "search")


def _is_worded_search(field: Field) -> bool:
    prompt = concepts(field.controls[0].value[:60])
    return not (field.concepts | prompt).isdisjoint(("search", "keyword"))


def _host(address: str) -> str:
    """Its first label, as in search.example.org."""
    found = re.match(r"(?:https?:)?//([\w-]+)\.[\w-]+\.", address.strip())
    return found[1] if found else ""
