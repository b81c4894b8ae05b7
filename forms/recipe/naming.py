"""The picks that would give a value in a record, the plainest first."""

import re
from collections.abc import Iterator, Sequence

from lxml.html import HtmlElement

from ..extraction.identity.likeness import is_link
from ..extraction.markup.elements import steady_names
from ..extraction.markup.selectors import tag_name
from ..html.text import is_hidden, text_of
from ..parser import Document
from .labels import labels_of
from .picks import CSS, LABEL, XPATH, Pick

MOST_HOLDERS = 4
NEAR = 3  # siblings after a record's element that may belong to it


def exact_picks(row: Sequence[HtmlElement], value: str, document: Document, labels: Sequence[str] = ()) -> list[Pick]:
    """`labels` are tried beside those that the record shows."""
    attributes = ("href", "src") if is_link(value) else ()
    found = []
    for attribute in (*attributes, ""):
        whole = Pick(attribute=attribute)
        inner = (one for part in row for one in part.iter("*") if whole.value_in([one], document) == value)
        places = [place for one in list(inner)[:MOST_HOLDERS] for part in row for place in places_of(one, part)]
        named = [(LABEL, label) for label in (*labels, *(label for part in row for label in labels_of(part)))]
        found += [Pick(source, query, attribute) for source, query in dict.fromkeys([*named, *places])]
    return [pick for pick in found if pick.value_in(row, document) == value]


def places_of(element: HtmlElement, record: HtmlElement) -> Iterator[tuple[str, str]]:
    """By a class, which outlasts a missing neighbour, before a position. Each is a source and its query."""
    chain = [element, *element.iterancestors()]
    if record not in chain:
        return
    chain, tag = chain[: chain.index(record)], tag_name(element)
    yield from ((CSS, f"{tag}.{name}") for name in _classes(element))
    yield from ((CSS, f"{tag_name(outer)}.{name} {tag}") for outer in chain[1:3] for name in _classes(outer))
    if chain[-1:] and chain[-1].tag in ("td", "th"):
        cell = f"{chain[-1].tag!s}:nth-child({1 + len(list(chain[-1].itersiblings('*', preceding=True)))})"
        yield CSS, cell if len(chain) == 1 else f"{cell} {tag}"
    elif len(chain) > 1:
        yield CSS, f"{tag_name(chain[1])} > {tag}"
    yield CSS, tag
    yield XPATH, "/".join(map(_numbered, reversed(chain))) or "."


def places_around(element: HtmlElement, record: HtmlElement) -> Iterator[tuple[str, str]]:
    """For a value in one of the elements that follow the record's own, or in the heading above it."""
    following = list(record.itersiblings("*"))[:NEAR]
    for number, sibling in enumerate(following, 1):
        if sibling is element or sibling in element.iterancestors():
            *_, (_, inner) = places_of(element, sibling)
            yield XPATH, f"following-sibling::*[{number}][self::{tag_name(sibling)}]/{inner}".removesuffix("/.")
    if re.fullmatch(r"h\d|caption", tag := tag_name(element)) and record.xpath(f"preceding::{tag}[1]") == [element]:
        yield XPATH, f"preceding::{tag}[1]"


def patterns_for(value: str, text: str) -> Iterator[str]:
    """Those that may cut the value out of a longer text, by the word or mark on each side of it."""
    before, _, after = text.partition(value)
    lead = re.search(r"(?:[^\W\d]{1,20}\W*|\W+)$", before)
    tail = re.match(r"\s*[^\w\s]|\s*[^\W\d]{1,20}", after)
    shape = _shape_of(value) if sum(map(str.isdigit, value)) > len(value) / 3 else ""
    marks = re.search(r"[^\w\s]\s*$", before)
    openings = ["^"] if not before else [_escaped(one[0]) for one in (marks, lead) if one]
    closing = "$" if not after else _escaped(tail[0]) if tail else ""
    for opening in openings:
        yield f"{opening}({shape or '.+?'}){closing}"
        if after and closing:
            yield f"{opening}({shape or '.+?'})(?:{closing}|$)"
        if not after and opening != "^":
            yield f".*{opening}(.+)$"
    if shape:
        yield f"({shape})"


def holders_of(value: str, root: HtmlElement) -> list[HtmlElement]:
    """The innermost shown elements whose text holds the value, whatever its case."""
    wanted, found = value.casefold(), []
    pending = list(root.iter("body")) if root.tag == "html" else [root]
    while pending:
        element = pending.pop()
        shown = (one for one in element.iterchildren("*") if not is_hidden(one) and one.tag != "select")
        inner = [one for one in shown if wanted in text_of(one).casefold()]
        pending += reversed(inner)
        found += [element] * (not inner and element.tag != "body")
    return found


def _shape_of(code: str) -> str:
    """A pattern for other codes and dates like it."""
    parts = re.findall(r"\d+|[A-Za-z]+|.", code)
    return "".join(
        r"\d+" if one.isdigit() else "[A-Za-z]+" if one.isascii() and one.isalpha() else _escaped(one) for one in parts
    )


def _escaped(text: str) -> str:
    return re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", text)


def _classes(element: HtmlElement) -> tuple[str, ...]:
    return steady_names(element.get("class", ""))[:2]


def _numbered(element: HtmlElement) -> str:
    tag = tag_name(element)
    return f"{tag}[{1 + len(list(element.itersiblings(tag, preceding=True)))}]"
