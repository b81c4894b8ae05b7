"""Runs of text joined into values, and values divided into labels and pieces, as a layout says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise

from lxml.html import HtmlElement

from ...html.text import fold
from ...words.vocabulary import CREDIT
from ..texts.kinds import has_words, is_date, is_label, is_price
from .runs import BODY, GAP, Place, TextRun, in_heading, stem

ODD = "[odd]"  # after the path of elements that are labels and values by turns
ONLY = "[only]"  # after a path that stands for that one position
CARD_LINES = 3
COLONS = (":", "：")
GLUE = " |·•,;，；、/–—"
_CENTS = re.compile(r"([$£¥￥]) ?(\d[\d,]*) (\d\d)")  # that only their style sets apart
_BARS = r"\s[|·•]\s|｜"
_GAP = r"\s*(?:[\u2003\u3000]|\s\xa0\s|\xa0\xa0)\s*"
_COLON = r" ?(?::-(?=\s|$)|:(?=\s|$|[^\x00-\x7f])|(?<=[^\x00-\x7f]):|(?<=[a-z]):(?=[A-Z\d$])|：)"
# A short Chinese label is spaced out to the width of the others. A letter after a colon is the value before it.
_SPACED_OUT = r"(?<![^\s])(?<![:：]\s)[\u4e00-\u9fff](?:\s+[\u4e00-\u9fff]){1,2}(?=[:：])"
_BRACKETED_LABEL = r"[【\[]([\u4e00-\u9fff]{2,8})[】\]][:：]? ?"
_BRACKETED_PAIR = r"[【\[]([^\W\d]{2,8}[:：][^][【】]*)[】\]]"
_LEAD_IN = re.compile(r"([^\W\d][^\d:：=.|]{0,29}?)(?: [-–—] | ?:-| ?= ?| ?\.{3,} ?)(?=\S)")
# A phrase at the start or after a comma, or else one word.
_LABEL = (
    rf"(?:^|(?<=[;,，；] )|(?<=[，；]))([^\W\d][^:：;,，；]{{0,39}}?){_COLON}"
    rf"|(?<= )({_SPACED_OUT}|[^\W\d]{{2,12}}\.?){_COLON}"
)


@dataclass
class Layout:
    """How the text of one kind of record divides into values. Paths are given without positions."""

    marks: set[str] = field(default_factory=set)  # steps that tell an element from others of its first class
    dates: set[str] = field(default_factory=set)  # elements that show one date in several pieces
    parts: set[str] = field(default_factory=set)  # inline elements that are values of their own
    labels: set[str] = field(default_factory=set)  # elements that name the value after them
    labelled: set[str] = field(default_factory=set)  # text of the form "label: value"
    words: set[str] = field(default_factory=set)  # labels that are believed in any other text too
    unlabelled: set[str] = field(default_factory=set)  # text that ends in a colon and names no field
    bodies: set[str] = field(default_factory=set)  # elements whose paragraphs are one text
    embeds: set[str] = field(default_factory=set)  # tables and the like that a few of those texts hold
    divided: set[str] = field(default_factory=set)  # headers whose cells hold two values, though in one block
    carried: set[str] = field(default_factory=set)  # headers under which a blank repeats the value above
    sequels: set[str] = field(default_factory=set)  # "label: path" comes after the value; "label: + path", on its line
    separators: dict[str, str] = field(default_factory=dict)  # text that holds several values


@dataclass(slots=True)
class Value:
    text: str
    place: Place
    line: int
    link: str = ""
    image: str = ""
    is_part: bool = False
    is_label: bool = False
    raw: str = ""  # with the white space and punctuation that stood around it
    joint: str = ""  # the separator at which it was cut from a longer text
    in_card: bool = False  # its link wraps several lines of the record, and so does not mark it as a title

    @property
    def is_linked(self) -> bool:
        return bool(self.link) and not self.in_card


def values_of(runs: list[TextRun], parts: set[str]) -> list[Value]:
    """Neighbouring runs of one line join, unless one lies in an element that is a value of its own."""
    values: list[Value] = []
    pictured = [run for run in runs if not run.text]
    for (line, place), group in groupby((run for run in runs if run.text), lambda run: (run.line, _owner(run, parts))):
        members = list(group)
        raw = members[0].text + "".join(_gap(left, right) + right.text for left, right in pairwise(members))
        links = {run.link for run in members if not run.text.isspace()}
        if links:
            link = links.pop() if len(links) == 1 else ""
            text = fold(raw).removeprefix("| ").removesuffix(" |")
            if len(members) > 1 and (cents := _CENTS.fullmatch(text)):
                text = raw = "{}{}.{}".format(*cents.groups())
            if text.endswith(("]", "】")) and not re.sub(_BRACKETED_PAIR, "", text).strip():
                text = raw = " | ".join(re.findall(_BRACKETED_PAIR, text))
            values.append(Value(text, place, line, link, is_part=place is not members[0].block, raw=raw))
        elif values and values[-1].line == line:
            values[-1].raw += " "
    _trim(values)
    _mark_cards(values)
    values += [Value("", run.block, run.line, run.link, run.image) for run in pictured]
    return sorted(values, key=lambda value: (value.line, not value.text)) if pictured else values


def _mark_cards(values: list[Value]) -> None:
    for link, group in groupby(values, lambda value: value.link):
        if link and len(card := list(group)) >= CARD_LINES and len({value.line for value in card}) >= CARD_LINES:
            for value in card:
                value.in_card = not in_heading(value.place.path)


def _gap(left: TextRun, right: TextRun) -> str:
    """Cents set apart by their style alone must not become further digits of the amount."""
    if not (left.text[-1].isdigit() and right.text[0].isdigit() and right.inlines) or right.inlines == left.inlines:
        return ""
    return " " if stem(right.inlines[-1].path).rpartition(" > ")[2].startswith(("span", "sup", "small")) else ""


def _owner(run: TextRun, parts: set[str]) -> Place:
    for place in reversed(run.inlines):
        is_part = place.is_badge or place.path in parts or stem(place.path) + "[*]" in parts
        if is_part or _is_marked_label(place.element, run):
            return place
    return run.block


def _is_marked_label(element: HtmlElement | None, run: TextRun) -> bool:
    text = run.text.strip()
    return text.endswith(COLONS) and element is not None and not len(element) and is_label(text[:-1].strip())


def _trim(values: list[Value]) -> None:
    """Punctuation between two values of a line belongs to neither."""
    for left, right in pairwise(values):
        if left.line == right.line:
            if not left.is_part:
                left.text = left.text.rstrip(GLUE + "(（[" + "<" * right.link.startswith("mailto:")).removesuffix(" -")
            if not right.is_part:
                right.text = right.text.lstrip(GLUE + ")）]").removeprefix("- ").removeprefix(": ")
            for value in (left, right):
                if not value.is_part and not has_words(value.text):
                    value.text = ""


def is_odd(value: Value) -> bool:
    """Whether the value is the first, third and so on of an even number of siblings."""
    element = value.place.element
    parent = None if element is None else element.getparent()
    return element is not None and parent is not None and not len(parent) % 2 and not parent.index(element) % 2


def pieces_of(value: Value, layout: Layout) -> Iterator[Value]:
    path = stem(value.place.path)
    if layout.labels and value.text and (path in layout.labels or (path + ODD in layout.labels and is_odd(value))):
        yield replace(value, text=value.text.rstrip(":： -–"), is_label=True)
        return
    if layout.words and not value.is_linked and (lead := lead_in(value.text)) in layout.words:
        yield replace(value, text=lead.rstrip(" -–—=.:"), is_label=True)
        yield replace(value, text=value.text[len(lead) :], raw=value.text[len(lead) :])
        return
    is_barred = bool(layout.separators) and " | " in separator_of(value, layout)
    if pairs := (not is_barred and _credited(value)) or (layout.words and list(_bracketed_pairs(value, layout.words))):
        yield from pairs
        return
    pieces = [value]
    if layout.separators and (separator := separator_of(value, layout)):
        pieces = [_piece(value, text, separator) for text in split_at(value, separator)]
    for piece in pieces:
        matches = labels_in(piece.text)
        if path in layout.unlabelled or path.endswith(BODY):
            yield piece
        elif matches and path in layout.labelled:
            yield from _pairs(piece, layout.words, is_labelled=True)
        elif not piece.is_linked and any(_label(match, layout.words) in layout.words for match in matches):
            yield from _pairs(piece, layout.words, is_labelled=False)
        elif piece.text.endswith(COLONS) and not piece.is_linked and _may_name(piece.text[:-1].strip()):
            yield replace(piece, text=piece.text[:-1].strip(), is_label=True)
        else:
            yield piece


def lead_in(text: str) -> str:
    """What may be a label with no colon, as in "Town - Leeds", with its separator. Only a layout's are believed."""
    found = _LEAD_IN.match(text)
    return found[0] if found and is_label(found[1]) else ""


def bracketed_labels(text: str) -> list[str]:
    """With their brackets. A title's category is written so too, so only those that a layout has are believed."""
    return list(map(_in_brackets, re.finditer(_BRACKETED_LABEL, text)))


def _in_brackets(label: re.Match[str]) -> str:
    return f"【{label[1]}】"


def _bracketed_pairs(value: Value, known: set[str]) -> Iterator[Value]:
    marks = [
        mark
        for mark in re.finditer(_BRACKETED_LABEL, value.text)
        if _in_brackets(mark) in known and not value.is_linked
    ]
    starts = [mark.start() for mark in marks]
    if marks and (before := value.text[: starts[0]].strip(GLUE)):
        yield replace(value, text=before, raw=before)
    for mark, end in zip(marks, [*starts[1:], None], strict=False):
        yield replace(value, text=mark[1], is_label=True)
        if text := value.text[mark.end() : end].strip(GLUE):
            yield replace(value, text=text, raw=text)


def separator_of(value: Value, layout: Layout) -> str:
    return layout.separators.get(stem(value.place.path)) or layout.separators.get(value.place.path + ONLY, "")


def split_at(value: Value, separator: str) -> list[str]:
    if separator == GAP and fold(value.raw) == value.text:
        return [
            fold(piece)
            for piece in re.split(_GAP, re.sub(_SPACED_OUT, lambda label: fold(label[0]), value.raw.strip()))
        ]
    return value.text.split(separator) if separator else [value.text]


def _credited(value: Value) -> list[Value]:
    """The two parts of "Posted by Ann on 3 May 2020". A percentage after them is a relevance score."""
    text = value.text
    found = re.fullmatch(CREDIT, text) if not value.link and "y " in text[:16] and len(text) < 120 else None
    if not found or not is_date(found[2]) or is_date(found[1]):
        return []
    pairs = (
        (replace(value, text=name, is_label=True), replace(value, text=own, raw=own))
        for name, own in (("author", found[1]), ("date", found[2]))
    )
    return list(chain.from_iterable(pairs))


def _piece(value: Value, raw: str, joint: str) -> Value:
    """Dates and prices go by their kind, so that a piece that is missing before them does not shift them."""
    text = raw.strip()
    kind = " (date)" if is_date(text) else " (price)" if is_price(text) else ""
    place = Place(value.place.path + kind, value.place.element)
    return Value(text, place, value.line, value.link, raw=raw, joint=joint, in_card=value.in_card)


def labels_in(text: str) -> list[re.Match[str]]:
    if ":" not in text and "：" not in text:
        return []
    found = (match for match in re.finditer(_LABEL, text) if _may_name(match[1] or match[2]))
    return [match for match in found if not _opens_an_identifier(match)]


def _opens_an_identifier(match: re.Match[str]) -> bool:
    """As "doi:" does. With no space after its colon, an English label is one word with a capital."""
    is_tight = re.match(r"[A-Za-z\d$]", match.string[match.end() :]) and re.search(r"[a-z]:$", match[0])
    return bool(is_tight) and not re.fullmatch(r"[A-Z][a-z]+", match[1] or match[2])


def _may_name(text: str) -> bool:
    """A record's own number may stand before a colon too."""
    return is_label(text) and not re.search(r"\d{3}[-/]\d|[-/]\d{4}", text)


def _label(match: re.Match[str], known: set[str]) -> str:
    """After a mere space, a label has one word unless it is known to have more."""
    if match[1]:
        return match[1]
    words = match.string[: match.end(2)].split(" ")
    return next((label for size in (4, 3, 2) if (label := " ".join(words[-size:])) in known), match[2])


def _pairs(value: Value, known: set[str], *, is_labelled: bool) -> Iterator[Value]:
    for text in re.split(_BARS, value.text):
        start = 0
        for match in labels_in(text):
            label = _label(match, known)
            begin = match.start() if match[1] else match.end(2) - len(label)
            # Within a long value or straight after a label, a colon is the value's own.
            is_within = start and (len(text) - start > 120 or not has_words(text[start:begin]))
            if label not in known and (is_within or not is_labelled):
                continue
            if before := text[start:begin].strip(GLUE).removesuffix(" -"):
                yield replace(value, text=before, raw=before)
            yield replace(value, text=label, is_label=True)
            start = match.end()
        if rest := text[start:].strip():
            yield replace(value, text=rest, raw=value.raw[value.raw.rfind(rest) :] if rest in value.raw else rest)
