"""How one value is picked out of a record or a page: where it stands, and what is cut from it.

Finding and cutting are apart, so that a learned request has only to give what the page shows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lxml import etree
from lxml.html import HtmlElement

from ..extraction.markup.links import Resolver, without
from ..html.text import fold, text_of
from ..parser import Document
from ..scripted.formats import plain
from .expressions import matches, path_of, pattern_of
from .labels import labelled
from .settings import Mismatch, Settings, placed, without_blanks

SOURCES = CSS, XPATH, LABEL, JSON, LEARNED = "css", "xpath", "label", "json", "learned"
LINK = "link"
TYPES = ("text", "integer", "decimal", "date", "datetime", LINK)
SETTINGS = (*SOURCES, "attribute", "regex", "all", "type", "optional")
FOUND = "= "  # opens the name under which a record holds what was found, until that is cut
_ADDRESSES = ("href", "src", "action", "data-href", "data-src", "data-url")

Hit = HtmlElement | str


@dataclass(frozen=True)
class Pick:
    source: str = ""  # with none, the value is the whole record's
    query: str = ""
    attribute: str = ""
    regex: str = ""
    takes_all: bool = False
    type: str = ""
    is_optional: bool = False
    place: str = field(default="", compare=False)

    @classmethod
    def read(cls, parent: Settings, name: str, known: Sequence[str] = SETTINGS) -> Pick:
        """A bare text is a selector. A table that names no place stands for the learned column of that name."""
        data = parent.data[name]
        if isinstance(data, str):
            data = {XPATH if data.startswith(("/", "(", "./")) else CSS: data}
        section = Settings(data, parent.place_of(name), known)
        sources = [source for source in SOURCES if section.text(source)]
        if len(sources) > 1:
            raise Mismatch(f"{section.place} has both {sources[0]} and {sources[1]}; give one")
        attribute, regex = section.text("attribute"), section.text("regex")
        source, query = (sources[0], section.text(sources[0])) if sources else ("", "")
        if not (source or attribute or regex):
            if LEARNED not in known:
                raise Mismatch(f"{section.place} needs css, xpath or regex")
            source, query = LEARNED, name
        flags = section.flag("all"), section.choice("type", TYPES), section.flag("optional")
        return cls(source, query, attribute, regex, *flags, section.place).checked()

    def checked(self) -> Pick:
        if self.attribute and self.source in (JSON, LEARNED):
            raise Mismatch(f"{self.place}: an attribute goes with css, xpath or label, and not with {self.source}")
        if self.source in (CSS, XPATH):
            with placed(f"{self.place}.{self.source}"):
                path_of(self.query, self.source == XPATH)
        if self.regex:
            with placed(f"{self.place}.regex"):
                pattern_of(self.regex)
        return self

    def to_data(self) -> dict[str, Any]:
        how = {"attribute": self.attribute, "regex": self.regex, "all": self.takes_all, "type": self.type}
        return without_blanks({self.source: self.query, **how, "optional": self.is_optional})

    def __str__(self) -> str:
        return ", ".join(f"{name} {value!r}" for name, value in self.to_data().items() if isinstance(value, str))

    @cached_property
    def slot(self) -> str:
        """The same for the same value, whatever its column is called."""
        flags = ["all"] * self.takes_all + [LINK] * (self.type == LINK)
        return FOUND + " ".join(filter(None, (self.source, self.query, self.attribute, self.regex, *flags)))

    @cached_property
    def is_link(self) -> bool:
        selected = re.search(r"(?:@|::attr\()([\w-]+)\)?\s*$", self.query) if self.source in (CSS, XPATH) else None
        return self.type == LINK or (selected[1] if selected else self.attribute).lower() in _ADDRESSES

    @property
    def is_in_page(self) -> bool:
        return self.source not in (JSON, LEARNED)

    @property
    def may_be_learned(self) -> bool:
        """A label also names a learned column, for where the page has no such text, as in a reply."""
        return self.source == LEARNED or (self.source == LABEL and not (self.attribute or self.is_link))

    def hits(self, elements: Sequence[HtmlElement]) -> list[Hit]:
        if self.source == LABEL:
            return [hit for element in elements if (hit := labelled(element, self.query)) is not None]
        if not self.source:
            return list(elements) if self.attribute or len(elements) == 1 else [" ".join(map(text_of, elements))]
        try:
            results = [path_of(self.query, self.source == XPATH)(element) for element in elements]
        except etree.XPathError as error:
            raise Mismatch(f"{self.place}: {self.query!r} is not a valid selector: {error}") from None
        return [hit for result in results for hit in _listed(result)]

    def found_in(self, hits: Sequence[Hit], document: Document) -> str:
        """The value as the page has it. A link is cut at once, since it needs the page's address."""
        texts = [text for hit in hits for text in self._texts(hit) if text]
        if self.is_link:
            links = (self._link(part, text, document) for text in texts for part in self._parts(text))
            return self._chosen(list(filter(None, links)))
        if self.regex and not self.takes_all:
            texts = [*filter(self._parts, texts), *texts]
        return self._chosen(texts)

    def cut(self, found: str) -> str:
        return found if self.is_link and self.source != LEARNED else self._chosen(self._parts(found))

    def value_in(self, elements: Sequence[HtmlElement], document: Document) -> str:
        return self.cut(self.found_in(self.hits(elements), document))

    def _texts(self, hit: Hit) -> Iterator[str]:
        if isinstance(hit, str):
            yield "" if self.attribute else fold(hit)
        elif attribute := self.attribute.lower() or ("href" if self.type == LINK and not self.regex else ""):
            holders = hit.iter("*") if self.source == LABEL or not self.attribute else [hit]
            yield from (one.get(attribute, "").strip() for one in holders)
        else:
            yield text_of(hit)

    def _parts(self, text: str) -> list[str]:
        if not self.regex:
            return [text]
        with placed(f"{self.place}.regex"):
            return matches(self.regex, text)

    def _chosen(self, texts: list[str]) -> str:
        return "; ".join(texts if self.takes_all else texts[:1])

    def _link(self, part: str, whole: str, document: Document) -> str:
        """What a pattern cuts from an address may be a number, and no address."""
        is_path = part.startswith(("/", "./", "../")) or (whole.startswith(part) and not part.isalnum())
        if self.regex and self.type != LINK and not is_path:
            return part
        in_page = document.resolve(part) if part.startswith("#") and len(part) > 1 else ""
        return without(Resolver(document)(part) or in_page or "")


def _listed(result: Any) -> list[Hit]:
    if isinstance(result, list):
        return [item for item in result if isinstance(item, HtmlElement | str)]
    return [plain(result)] if result == result else []  # a number that is none differs from itself


def read_columns(section: Settings) -> dict[str, Pick]:
    for name in section.data:
        if not name.strip() or name.startswith("_"):
            section.refuse(name, "a column's name may not be blank or start with '_'")
    return {name: Pick.read(section, name) for name in section.data}


def columns_data(columns: Mapping[str, Pick]) -> dict[str, Any]:
    return {name: pick.to_data() for name, pick in columns.items()}
