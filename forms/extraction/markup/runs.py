"""A record's markup as a flat list of runs of text, each with its place in the record."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, takewhile

from lxml.etree import XPath
from lxml.html import HtmlElement

from ...html.text import BLOCK_TAGS, fold, text_of
from ..texts.kinds import is_label
from .badges import is_badge
from .elements import HEADING_TAGS, displayed_value, is_highlight, is_icon, is_shown, name_words
from .links import Resolver
from .marks import stepper
from .pictograms import meaning_of
from .shortened import whole_text

Node = HtmlElement | str
BODY = " > *"  # ends the path that stands for all the running text within an element
GAP = "\u2003"  # a separator that stands for any wide white space, or for an icon
MAX_DEPTH = 40  # within a record; anything deeper is read as one text
_UNSTEPPED = frozenset({"tbody", "noscript"})  # present or not, depending on who parsed the page
_PROSE_TAGS = frozenset("p blockquote pre ul ol h3 h4 h5 h6".split())
_STRUCK = frozenset("old was strike struck strikethrough through".split())
_OPENING_COLON = re.compile(r"\s*(?:：|:(?!\S))")
_ENDS_LINE = XPath("not(following-sibling::node()[self::* or normalize-space()][1][not(self::br)])")
_INDEX = re.compile(r"\[\d+\]|:\d+$")


@dataclass(slots=True, eq=False)
class Place:
    path: str  # as in "div.meta > span[2]"
    element: HtmlElement | None
    is_badge: bool = False


@dataclass(slots=True)
class TextRun:
    text: str
    line: int
    block: Place
    inlines: tuple[Place, ...]  # the inline elements around the text, outermost first
    link: str = ""
    image: str = ""


@lru_cache(maxsize=8192)
def stem(path: str) -> str:
    """The path without its positions."""
    return _INDEX.sub("", path)


def in_heading(path: str) -> bool:
    return any(name.partition(".")[0] in HEADING_TAGS for name in stem(path).split(" > "))


def is_anchor(path: str) -> bool:
    """Also where only a script follows it, so that it has no address."""
    return stem(path).rpartition(" > ")[2].partition(".")[0] == "a"


def is_struck(path: str) -> bool:
    steps = [name.partition(".") for name in stem(path).split(" > ")]
    return any(tag in ("s", "del", "strike") or not _STRUCK.isdisjoint(name_words(name)) for tag, _, name in steps[-3:])


def is_further_line(path: str) -> bool:
    """The second and later pieces of an element's own text end in ":2" and so on."""
    return path.rpartition(":")[2].isdigit()


def runs_of(nodes: Iterable[Node], resolve: Resolver, path: str = "", marks: Set[str] = frozenset()) -> list[TextRun]:
    walk = _RunWalker(resolve, marks)
    walk.visit(nodes, path, Place(path or ".", None), (), "", 0)
    return _with_colons_joined(walk.runs)


def _with_colons_joined(runs: list[TextRun]) -> list[TextRun]:
    """To line them up, a site may give each label's colon an element of its own, or put it in the value's cell."""
    for at, run in [(at, run) for at, run in enumerate(runs) if _OPENING_COLON.match(run.text)]:
        label = next((one for one in reversed(runs[max(at - 4, 0) : at]) if one.text.strip()), None)
        if label and not label.link and is_label(fold(label.text)):
            rest, holder = run.text.lstrip()[1:], (run.inlines or [run.block])[-1].element
            if label.line < run.line or (holder is not None and holder.text == run.text and not rest.strip()):
                label.text, run.text = label.text.rstrip() + run.text.lstrip()[0], rest or " "
    return runs


def followed_by(runs: list[TextRun], more: list[TextRun]) -> list[TextRun]:
    """The further runs start a line of their own."""
    start = runs[-1].line + 1 if runs else 0
    return runs + [replace(run, line=run.line + start) for run in more]


def joined_text(runs: Iterable[TextRun]) -> str:
    return fold(" ".join("".join(run.text for run in line) for _, line in groupby(runs, lambda run: run.line)))


def content(element: HtmlElement) -> list[Node]:
    nodes: list[Node] = [element.text] if element.text else []
    for child in element:
        if child.tag in _UNSTEPPED and is_shown(child):
            nodes += content(child)
        else:
            nodes.append(child)
        if child.tail:
            nodes.append(child.tail)
    return nodes


def _uncut(element: HtmlElement) -> list[Node]:
    whole = whole_text(element)
    return [whole] if whole else content(element)


def with_bodies(runs: list[TextRun], bodies: set[str], embeds: set[str]) -> list[TextRun]:
    """Running text moves into its body, as plain text. A first line that is all one element stays a field."""
    places = {f"{body} > ": Place(body + BODY, None) for body in sorted(bodies)}

    def moved(run: TextRun) -> TextRun:
        path = stem(run.block.path)
        for prefix, place in places.items():
            child = path[len(prefix) :].partition(" ")[0]
            if path.startswith(prefix) and (child in _PROSE_TAGS or prefix + child in embeds):
                is_own = not run.text or (path == f"{prefix}p" and _is_byline(run))
                return run if is_own else TextRun(run.text, run.line, place, ())
        return run

    return list(map(moved, runs))


def _is_byline(run: TextRun) -> bool:
    paragraph = run.block.element
    if paragraph is None or not run.block.path.endswith("> p") or not run.inlines or len(paragraph) != 1:
        return False
    return not (paragraph.text or "").strip() and not (paragraph[0].tail or "").strip()


def image_address(image: HtmlElement, resolve: Resolver) -> str:
    """Pages that load images late keep the true address aside, and a placeholder in `src`."""
    if image.get("width") in ("0", "1"):
        return ""
    return resolve(image.get("data-src") or image.get("data-original") or image.get("src"))


class _RunWalker:
    def __init__(self, resolve: Resolver, marks: Set[str]) -> None:
        self.resolve, self._step = resolve, stepper(frozenset(marks))
        self.runs: list[TextRun] = []
        self.line = 0
        self._iconed_line: int | None = None

    def visit(
        self, nodes: Iterable[Node], path: str, block: Place, inlines: tuple[Place, ...], link: str, depth: int
    ) -> None:
        counts: dict[str, int] = {}
        for node in nodes:
            if not isinstance(node, str) and node.tag in ("img", "i", "svg") and (value := self._pictured(node)):
                self.runs.append(TextRun(value, self.line, block, inlines, link))
            if isinstance(node, str):
                self.runs += [TextRun(node, self.line, block, inlines, link)] if node else ()
            elif node.tag in ("br", "hr"):
                self.line += 1
            elif not is_shown(node) or (node.tag == "i" and is_icon(node)):
                if is_icon(node):
                    self._pass_icon(TextRun(GAP, self.line, block, inlines, link))
                elif value := displayed_value(node):
                    self.runs.append(TextRun(value, self.line, block, inlines, link))
            elif depth > MAX_DEPTH or is_highlight(node):
                self.runs.append(TextRun(_spaced(node) or " ", self.line, block, inlines, link))
            else:
                name = self._step(node)
                counts[name] = count = counts.get(name, 0) + 1
                name = name if count == 1 else f"{name}[{count}]"
                self._enter(node, Place(f"{path} > {name}" if path else name, node), block, inlines, link, depth)

    def _pictured(self, picture: HtmlElement) -> str:
        """Its meaning, where it is all that follows a label."""
        before = fold("".join(run.text for run in self.runs[-4:] if run.line == self.line))
        if not before.endswith((":", "：")) or not is_label(before[:-1]) or picture.text_content().strip():
            return ""
        return meaning_of(picture) if _ENDS_LINE(picture) else ""

    def _pass_icon(self, gap: TextRun) -> None:
        """In a line that opens with an icon, each further one starts another value."""
        before = [run.text for run in takewhile(lambda run: run.line == self.line, reversed(self.runs))]
        if not "".join(before).strip():
            self._iconed_line = self.line
        elif self._iconed_line == self.line and before[0][-1:].isspace():
            self.runs.append(gap)

    def _enter(
        self, element: HtmlElement, place: Place, block: Place, inlines: tuple[Place, ...], link: str, depth: int
    ) -> None:
        if element.tag == "img":
            if address := image_address(element, self.resolve):
                self.runs.append(TextRun("", self.line, place, (), image=address))
        elif element.tag == "meta":
            if element.get("itemprop") and (text := element.get("content")):
                self.runs.append(TextRun(text, self.line + 1, place, ()))
                self.line += 2
        elif element.tag in BLOCK_TAGS:
            self.line += 1
            self.visit(_uncut(element), place.path, place, (), link, depth + 1)
            self.line += 1
        else:
            own = (self.resolve(element.get("href")) if element.tag == "a" else "") or self.resolve.target(element)
            start, place.is_badge = len(self.runs), is_badge(element)
            self.visit(_uncut(element), place.path, block, (*inlines, place), own or link, depth + 1)
            if own and not any(run.text.strip() for run in self.runs[start:]):
                self.runs.append(TextRun("", self.line, place, (), own))


def _spaced(element: HtmlElement) -> str:
    return text_of(element) if len(element) else element.text or ""
