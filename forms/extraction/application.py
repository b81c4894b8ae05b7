"""Applies a wrapper to pages. It may gain columns and patterns on the way, but no id or name changes."""

from collections import Counter
from dataclasses import dataclass, field, replace
from urllib.parse import unquote_plus

from lxml.html import HtmlElement

from ..html.lines import breaks_in
from ..html.plain_rows import HEAD, PlainColumn
from ..html.text import fold
from ..model import Record
from .details.record_page import as_listed, line_items, page_fields
from .fields.audit import Audit, complaint
from .fields.kin import repeats_labels
from .fields.patterns import Namer, extend_pattern
from .fields.plain_table import has_plain_cells, plain_table
from .fields.rows import read_rows
from .further import further_pattern
from .identity.ids import Fields, Identifier
from .identity.passing import without_echoes
from .learning import examine
from .markup.abridging import LONG
from .markup.links import Resolver, fits, parameters, without
from .markup.sources import IMAGE, LINK
from .regions.blocks import Block, SourceRow
from .regions.evidence import Background
from .regions.statistics import PageStatistics
from .strays import Strays
from .wrapper import Wrapper

LEAST_TEXTS = 3  # pieces of new text, below which a page has no room for a record
MOST_FALSE_ALARMS = 6  # searches for a second list that find none, after which its sign is let be
LAID_OUT_ANEW = "a page lists records in a new layout, which could not be read"
_WHOLE_ROUND = 0.7  # of a page's labels: a record's own sections, such as its parties, repeat fewer
_FEW_PAGES = 24
_SAMPLE = 200  # rows
_TEXT_NODES = "//body//text()[normalize-space()][not(parent::script or parent::style or parent::option)]"


@dataclass(frozen=True)
class Extraction:
    records: list[Record] = field(default_factory=list)
    elements: list[HtmlElement] = field(default_factory=list)  # all that hold the records
    rows: list[list[HtmlElement]] = field(default_factory=list)  # the same, record by record
    own_page: bool = False  # the page is the one record's own, not a list
    unexplained: tuple[str, ...] = ()  # in words, what looks like results and is in no record


class Application:
    def __init__(self, wrapper: Wrapper, background: Background, *, is_exact: bool = False) -> None:
        """The user's own selector `is_exact`: what it leaves out is meant to be."""
        self.wrapper = wrapper
        self.identify = Identifier(wrapper)
        self._background, self._is_exact = background, is_exact
        self._namers = [Namer(pattern) for pattern in wrapper.patterns]
        self._false_alarms: Counter[str] = Counter()
        self._links = self._link_columns()

    def read(self, statistics: PageStatistics) -> Extraction:
        resolve, found = Resolver(statistics.document), Extraction()
        readings = self._audited_readings(statistics.root, resolve)
        for index, reading in enumerate(readings):
            taken, rows = set(found.elements), reading.rows
            listed = {record.id for record in found.records}  # another list may feature some of them
            if len(rows) > LONG and (sample := self._sample_of_new(index, reading)):
                self._extend(index, statistics, sample)
                rows = read_rows(statistics.root, self.wrapper.patterns[index], resolve, reading.blocks)
            if not all(self._namers[index].knows(row.sources) for row in rows):
                rows = self._extend(index, statistics, reading.blocks)
            for row in [row for row in rows if not _overlaps(row.elements, taken)] if taken else rows:
                if fields := self._namers[index](row.sources):
                    if len(rows) == 1 and self.is_at_home(statistics):
                        fields.setdefault(self.wrapper.link, statistics.document.url)
                    if (record := self._record(fields, row.elements, statistics)).id not in listed:
                        found.records.append(record)
                        found.rows.append(row.elements)
                    found.elements.extend(row.elements)
        if len(found.records) > 1:
            self._note_list(statistics)
        found = found if found.records else self._read_own_page(statistics)
        unread = (one for reading in readings for one in reading.unread if not _overlaps([one], set(found.elements)))
        first = next(unread, None)
        return found if first is None else replace(found, unexplained=(complaint(first),))

    def read_plain(self, statistics: PageStatistics, columns: list[PlainColumn]) -> Extraction | None:
        """Of a page less its plain rows: what `read` gives for the whole page, or None. The wrapper gains nothing.

        The last of the `HEAD` stands in for the elements of the rows that were taken out.
        """
        if len(self.wrapper.patterns) != 1 or not has_plain_cells(self.wrapper.patterns[0]):
            return None
        resolve = Resolver(statistics.document)
        (reading,) = self._audited_readings(statistics.root, resolve)
        if reading.unread or not (rows := plain_table(reading.rows, columns, self._namers[0], resolve)):
            return None
        self._note_list(statistics)
        kept = [row.elements[0] for row in reading.rows]
        elements = [*kept[:HEAD], *[kept[HEAD - 1]] * (len(rows) - len(kept)), kept[-1]]
        records = [self._record(fields, [], statistics) for fields in rows]
        return Extraction(records, elements, [[element] for element in elements])

    def _note_list(self, statistics: PageStatistics) -> None:
        if len(self._background.addresses) < _FEW_PAGES:
            self._background.addresses.add(statistics.document.url)

    def _sample_of_new(self, index: int, reading: Audit) -> list[Block]:
        """Some of the blocks that hold what the pattern does not know, if any do, among some of the others."""
        new = [row.elements for row in reading.rows if not self._namers[index].knows(row.sources)]
        heads = {element for elements in new[:: len(new) // _SAMPLE + 1] for element in elements}
        return [block for at, block in enumerate(reading.blocks if new else ()) if at < _SAMPLE or block.head in heads]

    def _audited_readings(self, root: HtmlElement, resolve: Resolver) -> list[Audit]:
        shape = self.wrapper.link_shape
        audits = [Audit(root, pattern, shape, resolve, self._background) for pattern in self.wrapper.patterns]
        if self._is_exact:
            return audits
        for audit in audits:
            audit.drop_lumps()
            audit.drop_page_links()
            audit.drop_heading()
            audit.drop_teasers()
        taken = {element for audit in audits for row in audit.rows for element in row.elements}
        for audit in audits:
            if audit.rows or not taken:
                audit.take_leftovers(taken)
                taken.update(element for row in audit.rows for element in row.elements)
        return audits

    def add_pattern(self, statistics: PageStatistics, found: Extraction, stated: int = 0) -> bool:
        """Learns a further pattern if the page evidently has results beyond those that were found."""
        if not (self.wrapper.patterns or found.unexplained) or self._is_exact or (found.own_page and stated < 2):
            return False
        is_due = stated > len(found.records) or bool(found.unexplained)
        alarm = self._alarm(statistics, found) if found.records and not is_due else ""
        if not (is_due or alarm) and (found.records or self._says_little(statistics)):
            return False
        taken, beside = (set(), []) if found.own_page else (set(found.elements), found.records)
        known = [pattern.locator for pattern in self.wrapper.patterns if not pattern.locator.headed]
        for candidate in examine(statistics, self._background).candidates:
            if candidate.locator in known or any(_overlaps(block.elements, taken) for block in candidate.blocks):
                continue
            if pattern := further_pattern(self.wrapper, statistics, candidate, beside, is_due=is_due):
                self.wrapper.patterns.append(pattern)
                self._namers.append(Namer(pattern))
                self._links = self._link_columns()
                return True
        self._false_alarms[alarm] += 1
        return False

    def is_at_home(self, statistics: PageStatistics) -> bool:
        """Whether the address is that of a record's own page. On some sites the search page's has the same shape."""
        url, shape = statistics.document.url, self.wrapper.link_shape
        if not fits(url, shape):
            return False
        searches = (other for other in self._background.addresses if fits(other, shape))
        if any(without(other).partition("?")[0] == without(url).partition("?")[0] for other in searches):
            return False
        own = (*shape.partition("?")[2].split("&"), *self.wrapper.passing)
        return all(
            name in own or unquote_plus(value) not in statistics.typed for name, value in parameters(url).items()
        )

    def _alarm(self, statistics: PageStatistics, found: Extraction) -> str:
        """The sign of results outside the rows that were read, of those that have not often been false."""
        strays = Strays(statistics, found.elements, self.wrapper, self._background)
        signs = {"links": lambda: strays.link_to_records(found.records), "texts": strays.read_like_records}
        return next(
            (name for name, shows in signs.items() if self._false_alarms[name] < MOST_FALSE_ALARMS and shows()), ""
        )

    def _says_little(self, statistics: PageStatistics) -> bool:
        """Most pages without rows are empty pages, and this spares them a closer look."""
        pieces = statistics.root.xpath(_TEXT_NODES, smart_strings=False)
        new = set(map(fold, pieces)).difference(*self._background.pages)
        return len(new) < LEAST_TEXTS and not self.is_at_home(statistics)

    def _extend(self, index: int, statistics: PageStatistics, blocks: list[Block]) -> list[SourceRow]:
        wrapper, pattern = self.wrapper, self.wrapper.patterns[index]
        before = wrapper.columns()
        rows = extend_pattern(wrapper, pattern, statistics, blocks)
        self._namers[index] = namer = Namer(pattern)
        self._links = self._link_columns()
        if wrapper.open_key:
            # No record read so far had these, so no id changes; and two records may differ in nothing else.
            named = [namer(row.sources) for row in rows]
            new = (column for column in pattern.columns if column.name not in (*before, *wrapper.implied()))
            optional = (column for column in new if not all(column.name in fields for fields in named))
            wrapper.key += [column.name for column in optional if column.sources[0].endswith(("]", ":"))]
        return rows

    def _read_own_page(self, statistics: PageStatistics) -> Extraction:
        wrapper, columns = self.wrapper, self.wrapper.columns()
        if not columns or self._says_little(statistics):
            return Extraction()
        if any(
            repeats_labels(statistics.root, pattern.labels()) for pattern in wrapper.patterns[:1]
        ) and self._lists_several(statistics):
            return Extraction(unexplained=(LAID_OUT_ANEW,))
        if wrapper.patterns:
            fields = as_listed(statistics, self._background, wrapper, at_home=self.is_at_home(statistics))
        else:
            fields = page_fields(statistics, self._background)
            if repeats_labels(statistics.root, list(fields), _WHOLE_ROUND):
                return Extraction(unexplained=(LAID_OUT_ANEW,))
            fields |= {name: text for name, text in line_items(statistics).items() if fields and name not in fields}
        wrapper.page_columns += [name for name in fields if name not in columns]
        if not fields:
            return Extraction()
        shown = set(fields.values())
        holders = [element for element, measure in statistics.measures.items() if " ".join(measure.texts[:9]) in shown]
        return Extraction([self._record(fields, [statistics.root], statistics)], holders, [holders], own_page=True)

    def _lists_several(self, statistics: PageStatistics) -> bool:
        """Whether a page on which the labels come round again gives them several values."""
        fields = as_listed(statistics, self._background, self.wrapper, at_home=False)
        return sum("; " in text for text in fields.values()) > 1 and not self.is_at_home(statistics)

    def _record(self, fields: Fields, elements: list[HtmlElement], page: PageStatistics) -> Record:
        url = fields.get(self.wrapper.link)
        identity = self.identify(fields)
        for name in self._links:
            if name in fields:
                fields[name] = without_echoes(fields[name], self.wrapper.passing, page.typed)
        return Record(identity, fields, url, breaks_in(fields.values(), elements) if elements else {})

    def _link_columns(self) -> set[str]:
        columns = (column for pattern in self.wrapper.patterns for column in pattern.columns)
        return {column.name for column in columns if column.sources[0].endswith((LINK, IMAGE))}


def _overlaps(elements: list[HtmlElement], taken: set[HtmlElement]) -> bool:
    return any(not taken.isdisjoint((*element.iterancestors(), *element.iter())) for element in elements)
