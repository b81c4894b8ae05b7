"""A label that several sections of a record's page use, such as "Name", is told apart by their headings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from ..markup.elements import own_words
from ..markup.runs import TextRun, in_heading, joined_text
from ..markup.sources import Sources, site_name
from .columns import has_label
from .passages import Line
from .unmarked import caption_of, place_of

OTHER = "other"  # stands for a heading that the samples lacked, which may be one record's own
MOST_SECTIONS = 5  # with one label; more are the items of a list
_HEADING_WORDS = frozenset({"title", "head", "header", "heading", "tit"})

ReadLines = Callable[[list[Line]], Sources]


@dataclass
class Sections:
    headings: set[str] = field(default_factory=set)
    repeated: set[str] = field(default_factory=set)  # labels

    def apart(self, sources: Sources, lines: list[Line], read: ReadLines) -> Sources:
        """The page's sources, with each such label after its heading."""
        if not self.repeated:
            return sources
        own = {
            f"{heading} {source}".lstrip(): text
            for heading, section in _divided(lines, self.headings).items()
            for source, text in read(section).items()
            if self._is_repeated(source)
        }
        return {source: text for source, text in sources.items() if not (own and self._is_repeated(source))} | own

    def _is_repeated(self, source: str) -> bool:
        return has_label(source) and site_name(source.partition(" @")[0]) in self.repeated


def learn_sections(pages: Sequence[list[Line]], read: ReadLines) -> Sections:
    """A heading that is the record's own, such as its title, comes on one page only."""
    counts = Counter(text for page in pages for text in _headings_in(page, read))
    headings = {text for text, count in counts.items() if count > 1}
    repeated = set()
    for page in pages if headings else ():
        values = defaultdict(set)
        for section in _divided(page, headings).values():
            for source, text in read(section).items():
                values[site_name(source)].add(text)
        repeated |= {label for label, texts in values.items() if label and 1 < len(texts) <= MOST_SECTIONS}
    return Sections(headings, repeated) if repeated else Sections()


def _headings_in(page: list[Line], read: ReadLines) -> set[str]:
    return {caption_of(line) for line in page if _is_heading(line)}.difference(map(site_name, read(page)))


def _is_heading(line: Line) -> bool:
    """By its markup, or by its number."""
    first: TextRun = next(run for run in line if run.text.strip())
    block = first.block.element
    if block is None or block.tag == "h1" or not (caption := caption_of(line)):
        return False
    is_marked = block.tag in ("legend", "caption", "summary") or not _HEADING_WORDS.isdisjoint(own_words(block)[-1:])
    is_across = block.tag in ("th", "td") and block.getprevious() is None and block.getnext() is None
    spans_rows = block.get("rowspan", "1") != "1"
    return (
        is_marked
        or is_across
        or spans_rows
        or in_heading(first.block.path)
        or not joined_text(line).startswith(caption)
    )


def _divided(lines: list[Line], headings: Collection[str]) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = defaultdict(list)
    heading = place = ""
    for line in lines:
        if caption_of(line) in headings and _is_heading(line):
            heading, place = caption_of(line), place_of(line)
        elif heading and place_of(line) == place and _is_heading(line):
            heading = OTHER
        else:
            sections[heading].append(line)
    return sections
