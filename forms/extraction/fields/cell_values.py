"""What the cells of one row hold: texts, links, badges, files, and the parts of a divided cell."""

from dataclasses import replace
from itertools import chain, groupby

from lxml.html import HtmlElement

from ...html.text import BLOCK_TAGS, fold, is_hidden, text_of
from ...words import vocabulary
from ...words.fields import ACTION_HEADERS
from ..markup.elements import EMPHASIS_TAGS, is_ligature
from ..markup.instants import instant_of
from ..markup.links import Resolver, ending
from ..markup.pictograms import meaning_of
from ..markup.runs import (
    Node,
    Place,
    TextRun,
    content,
    image_address,
    joined_text,
    runs_of,
    stem,
)
from ..markup.shortened import whole_text
from ..markup.sources import IMAGE, INSTANT, LINK, OPENER, Sources, site_name, sources_of
from ..markup.tables import (
    Cells,
)
from ..markup.values import COLONS, Layout
from ..texts.kinds import has_words, is_action, offers_record

MOST_FILES = 8  # in one cell, beside its first link
BADGES = " > *.badges"  # after a header: all the badges in its cell


def row_sources(names: list[str], cells: Cells, layout: Layout, resolve: Resolver) -> Sources:
    sources: Sources = {}
    for name, cell in zip(names, cells, strict=False):
        if cell is None:
            continue
        if not len(cell):
            if (text := cell.text) and (text := " ".join(text.split())):
                sources[name] = text
                if any(map(_is_tooltip, cell.keys())):
                    sources[name] = text = whole_text(cell) or text
                    sources |= {name + INSTANT: instant} if (instant := instant_of(cell, text)) else {}
        elif name in layout.divided or not _read_plain_link(cell, name, sources, resolve):
            has_parts = name in layout.divided or is_divided(cell)
            sources |= _divided_cell(cell, name, layout, resolve) if has_parts else _cell(cell, name, resolve)
    return sources


def _is_tooltip(attribute: str) -> bool:
    return attribute.endswith("title")


def _read_plain_link(cell: HtmlElement, name: str, sources: Sources, resolve: Resolver) -> bool:
    """The commonest cell with markup, read without a walk."""
    link = cell[0]
    if link.tag != "a" or len(cell) > 1 or len(link) or link.keys() != ["href"] or "title" in cell.attrib:
        return False
    if has_words(cell.text or "") and offers_record(link.text or ""):
        return False
    if text := " ".join(f"{cell.text or ''}{link.text or ''}{link.tail or ''}".split()):
        sources[name] = text
    if url := resolve(link.get("href")):
        sources[name + LINK] = url
    return True


def is_divided(cell: HtmlElement) -> bool:
    """Lines of plain text are one value that wraps; blocks and marked-up lines are values of their own."""
    tags = {item.tag for item in cell.iterdescendants()}
    others = tags - {"br"}
    return not BLOCK_TAGS.isdisjoint(others) or ("br" in tags and not others <= EMPHASIS_TAGS)


def _value_nodes(cell: HtmlElement, name: str) -> list[Node]:
    """Tables for small screens repeat the header at the start of each cell."""
    nodes = content(cell)
    echo = cell[0].text if cell[0].tag != "a" and not (cell.text or "").strip() else None
    if echo and f"[{echo.strip().rstrip(':：')}]" == name and (len(cell) > 1 or (cell[0].tail or "").strip()):
        return [node for node in nodes if node is not cell[0]]
    return nodes


def _cell(cell: HtmlElement, name: str, resolve: Resolver) -> Sources:
    runs = runs_of(_value_nodes(cell, name), resolve)
    image = next((item for item in cell.iter("img") if not is_hidden(item)), None)
    unpressed = [run for run in runs if not any(_is_button(place) for place in run.inlines)]
    runs = unpressed if has_words(joined_text(unpressed)) else runs
    runs, opener = _without_opener(_opener_among_actions(runs) or runs)
    plain = [run for run in runs if not _badge_of(run)]
    badges = "; ".join(filter(None, (joined_text(own) for badge, own in groupby(runs, _badge_of) if badge)))
    if badges and not has_words(joined_text(plain)):
        plain, text, badges = runs, badges, ""
    else:
        text = joined_text(plain) or _stand_in(cell, image) or _pictured(cell, name)
    worded = (run for run in plain if run.text.strip())  # a picture before them may lead elsewhere
    sources = {name: text, name + LINK: next((run.link for run in (*worded, *plain, *runs) if run.link), opener)}
    sources[name + OPENER + LINK] = opener if opener != sources[name + LINK] else ""
    sources[name + INSTANT], sources[name + BADGES] = instant_of(cell, text), badges
    further = dict.fromkeys(run.link for run in runs if run.link and run.link != sources[name + LINK])
    if files := [url for url in further if ending(url) in vocabulary.DOCUMENT_ENDINGS]:
        sources |= {f"{name[:-1]} file {number}]{LINK}": url for number, url in enumerate(files[:MOST_FILES], 2)}
    sources[name + IMAGE] = image_address(image, resolve) if image is not None else ""
    return {source: value for source, value in sources.items() if value}


def _opener_among_actions(runs: list[TextRun]) -> list[TextRun]:
    """Of a cell such as "Edit | Delete | View", only the link to the record."""
    worded = [run for run in runs if has_words(run.text)]
    openers = [run for run in worded if run.link and offers_record(run.text)]
    return openers[:1] if len(worded) > 1 and openers and all(is_action(run.text) for run in worded) else []


def _without_opener(runs: list[TextRun]) -> tuple[list[TextRun], str]:
    """A link such as "Details" after a value is no part of it. Gives its address too."""
    last = next((run for run in reversed(runs) if has_words(run.text)), None)
    if last is None or not last.link or not offers_record(last.text):
        return runs, ""
    rest = runs[: next(at for at, run in enumerate(runs) if run is last)]
    is_apart = rest and not (rest[-1].link == last.link and rest[-1].inlines[:1] == last.inlines[:1])
    is_apart = is_apart and not any(_is_button(place) for run in rest for place in run.inlines)
    if not is_apart or not has_words(text := joined_text(rest)) or is_action(text) or text.endswith((*COLONS, ",")):
        return runs, ""
    return [*rest[:-1], replace(rest[-1], text=rest[-1].text.rstrip(" ([（【|-–"))], last.link


def _stand_in(cell: HtmlElement, image: HtmlElement | None) -> str:
    """What a cell with no text shows instead: a picture, an icon, a button with the value on it, or a tick."""
    shown = [one for one in cell.iterdescendants("*") if not is_hidden(one)]
    icons = (text_of(one) for one in shown if is_ligature(one) and next(one.iterancestors("a", "button"), None) is None)
    buttons = (one.get("value", "") for one in shown if one.tag == "input" and one.get("type") in ("submit", "button"))
    boxes = (
        one for one in shown if one.get("type") == "checkbox" and "disabled" in one.attrib and not one.get("value")
    )
    ticks = ("yes" if "checked" in box.attrib else "no" for box in boxes)
    return fold(image.get("alt", "") if image is not None else next(chain(icons, buttons, ticks), ""))


def _pictured(cell: HtmlElement, name: str) -> str:
    """Under a blank header, or one such as "Actions", a picture is an ornament or a control."""
    header = site_name(name).lower()
    return meaning_of(cell) if header and header not in ACTION_HEADERS else ""


def _is_button(place: Place) -> bool:
    return place.element is not None and place.element.tag == "button"


def _badge_of(run: TextRun) -> Place | None:
    return next((place for place in reversed(run.inlines) if place.is_badge), None)


def _divided_cell(cell: HtmlElement, name: str, layout: Layout, resolve: Resolver) -> Sources:
    """The first value is the column's own, and the others follow under their paths or labels."""
    sources = sources_of(runs_of(_value_nodes(cell, name), resolve, name), layout)
    own = [source for source in sources if source.startswith(name) and " @" not in source]
    is_prefixed = len(own) > 1 and sources[own[0]].endswith(COLONS) and own[0] + LINK not in sources
    first = own[is_prefixed] if own else name
    if stem(first).endswith((" > li", " > li > a", "] > a")):
        for entry in [source for source in sources if source != first and stem(source) == stem(first)]:
            sources[first] += f"; {sources.pop(entry)}"
            sources.pop(entry + LINK, None)
    renamed = {name: f"{name}:1", name + LINK: f"{name}:1{LINK}", first: name, first + LINK: name + LINK}
    renamed[first + INSTANT] = name + INSTANT
    return {renamed.get(source, source): text for source, text in sources.items()}
