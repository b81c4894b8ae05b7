"""Reads a page that shows one record, as a search with one hit may lead to."""

import re
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from ...html.text import text_of
from ...words.vocabulary import MESSAGE_WORDS
from ..fields.layout import learn_layout
from ..fields.naming import markup_name
from ..identity.ids import Fields
from ..markup.elements import displayed_value, own_words
from ..markup.links import Resolver, fits
from ..markup.runs import TextRun, content, runs_of
from ..markup.sources import LINK, Sources, site_name, sources_of
from ..markup.tables import table_of
from ..regions.blocks import Block
from ..regions.evidence import Background
from ..regions.statistics import PageStatistics
from ..texts.kinds import is_date, is_label, look_of, share
from ..wrapper import Wrapper
from .passages import headed_tables, table_sources

LEAST_PAIRS = 3
LONGEST_SHEET = 60


def is_sheet(blocks: list[Block], statistics: PageStatistics) -> bool:
    """Whether a list is labels and values, rather than records that each have a name and a text."""
    blocks = blocks[:LONGEST_SHEET]
    if len(blocks) < 2 or not (sum(map(_is_pair, blocks)) >= 0.8 * len(blocks) or _are_plain_pairs(blocks)):
        return False
    texts = [statistics.measure(block).texts or [""] for block in blocks]
    # Where the same label opens many, each is a field of some record, unless it holds that record's other labels too.
    if len({pieces[0] for pieces in texts}) <= len(blocks) / 2:
        return not all(sum(len(list(one.iter("dt"))) for one in block.elements) > 1 for block in blocks)
    if (
        len(blocks) == LONGEST_SHEET
        or share([" ".join(pieces).lower() for pieces in texts], statistics.heeded_by) > 0.7
    ):
        return False
    return len(blocks) < 6 or len({look_of(pieces[-1]) for pieces in texts}) > 1


def _are_plain_pairs(blocks: list[Block]) -> bool:
    """Rows of two plain cells. The values of one record are of mixed kinds, where a column's are all alike."""
    rows = [block.elements[0] for block in blocks if len(block.nodes) == 1 and block.elements]
    pairs = [(row[0], row[1]) for row in rows if row.tag == "tr" and len(row) == 2 and row.find("td") is not None]
    if len(pairs) < max(3, 0.8 * len(blocks)) or any(label.find(".//a") is not None for label, _ in pairs):
        return False
    if not all(is_label(text_of(label)) for label, _ in pairs) or _has_header(rows[0]):
        return False
    return 0.15 < share([text_of(value) for _, value in pairs], lambda text: text[:1].isdigit()) < 0.85


def _has_header(row: HtmlElement) -> bool:
    table = table_of(row)
    return table is not None and table.find(".//th") is not None


def _is_pair(block: Block) -> bool:
    cells = block.elements
    if len(cells) == 1:
        cells = [cell for cell in cells[0] if isinstance(cell.tag, str)]
    label = text_of(cells[0]) if cells else ""
    opening = re.match(r"([^:：]+)(?::\s|:[^\x00-\x7f]|：.)", block.text())
    if not cells or next(cells[0].iter("a"), None) is not None:
        return False
    if cells[0].tag == "dt":
        return is_label(label.rstrip(":： ")) and (len(block.text()) < 90 or opening is not None)
    if cells[0].tag == "th":
        return is_label(label.rstrip(":： ")) and 2 * sum(cell.tag == "th" for cell in cells) == len(cells)
    return opening is not None and label.endswith((":", "：")) and len(cells) < 5 and block.text().count(":") < 3


def frame_of(statistics: PageStatistics) -> set[HtmlElement]:
    """What a page marks as the site's own: menus, sidebars, error messages and the like."""
    tops = [element for element in statistics.measures if statistics.is_frame(element) or _is_message(element)]
    return {element for top in tops for element in top.iter()}


def _is_message(element: HtmlElement) -> bool:
    named = element.tag not in ("html", "body") and not MESSAGE_WORDS.isdisjoint(own_words(element)[:4])
    return named or element.get("role") == "alert"


def page_runs(statistics: PageStatistics, frame: set[HtmlElement]) -> list[TextRun]:
    """The page's text, less its frame and the captions of its controls."""
    body = statistics.root.find("body")
    runs = runs_of(content(statistics.root if body is None else body), Resolver(statistics.document))
    places = ((run, run.inlines[-1].element if run.inlines else run.block.element) for run in runs)
    left_out = frame | _captions(statistics.root)
    return [run for run, element in places if element not in left_out]


def _captions(root: HtmlElement) -> set[HtmlElement]:
    """Buttons but for the titles of folds, and the labels that do have a control: read-only pages use labels too."""
    controls = {
        control.get("id") for control in root.iter("input", "select", "textarea") if not displayed_value(control)
    } - {None}
    labels = (item for item in root.iter("label") if item.get("for") in controls or item.find(".//input") is not None)
    buttons = root.xpath("//button[not(@aria-controls and (parent::h2 | parent::h3 | parent::h4 | parent::dt))]")
    return {element for caption in (*labels, *buttons) for element in caption.iter()}


def page_fields(statistics: PageStatistics, background: Background) -> Fields:
    """The labelled values and the title of a page, if it has enough of them to be a record's."""
    sources = _new_sources(statistics, background)
    fields = {name: text for source, text in sources.items() if (name := site_name(source))}
    typed = {value.lower() for value in statistics.typed}
    own = [text for name, text in fields.items() if not _is_standing(name, text, background)]
    new = [text for text in own if text.lower() not in typed and not background.holds(text)]
    if len(new) < LEAST_PAIRS - 1 or len(own) < LEAST_PAIRS:
        return {}
    title = _title(sources)
    has_title = title in fields.values() or "title" in map(str.lower, fields)
    return {"title": title} | fields if title and not has_title else fields


def line_items(statistics: PageStatistics) -> Fields:
    """The tables within a record's page, each as one value."""
    tables = list(headed_tables(page_runs(statistics, frame_of(statistics)), (), ()))
    sources = table_sources(tables, {table.source for table in tables})
    return {site_name(source) or f"table {place}": text for place, (source, text) in enumerate(sources.items(), 1)}


def _is_standing(label: str, value: str, background: Background) -> bool:
    """Whether the two are cut from a line that every page has, such as a footer's "Tel: 123 Fax: 456"."""
    pages = background.pages
    return bool(pages) and all(any(label in text and value in text for text in page) for page in pages)


def as_listed(statistics: PageStatistics, background: Background, wrapper: Wrapper, *, at_home: bool) -> Fields:
    """A record's own page in the columns of the list; empty if the page is not a record's.

    A page is `at_home` when its address is of the kind that the list's records link to.
    """
    sources = _new_sources(statistics, background)
    by_name = {_plain(markup_name(source)): source for source in reversed(sources) if " @" not in source}
    by_name |= {_plain(site_name(source)): source for source in sources if site_name(source)}
    texts = [name for name in wrapper.columns() if not name.endswith("_url") and name != wrapper.link]
    found = {name: by_name[_plain(name)] for name in texts if _plain(name) and _plain(name) in by_name}
    fields = {name: sources[source] for name, source in found.items()}
    fields |= {f"{name}_url": sources[source + LINK] for name, source in found.items() if source + LINK in sources}
    met = found.keys() | {text.rstrip(":： ") for text in statistics.texts}.intersection(texts)  # a value may be blank
    is_named = len(found) >= 2 and len(met) >= len(texts) / 2
    is_sent_away = not wrapper.link and _is_elsewhere(statistics.document.url, background)
    if not (at_home or ((is_named or is_sent_away) and page_fields(statistics, background))):
        return {}
    title = _title(sources)
    unfilled = (name for name in (wrapper.link.removesuffix("_url"), wrapper.witness, "title") if name in texts)
    if title and title not in fields.values() and (name := next((n for n in unfilled if n not in fields), None)):
        fields[name] = title
    placed, unplaced = _for_unnamed_columns(sources, fields, wrapper)
    fields |= placed
    if fields and wrapper.link and (at_home or not wrapper.link_shape):
        fields[wrapper.link] = statistics.document.url
    elif wrapper.link:  # a list of one, in another layout
        linked = (sources.get(source + LINK, "") for source, text in sources.items() if text in fields.values())
        if url := next((url for url in linked if fits(url, wrapper.link_shape)), None):
            fields[wrapper.link] = url
    return {name: fields[name] for name in wrapper.columns() if name in fields} | (unplaced if fields else {})


def _is_elsewhere(url: str, background: Background) -> bool:
    """Whether a search has led to another place than the form's page and the lists are at."""
    return urlsplit(url).path not in {urlsplit(other).path for other in background.addresses}


def _for_unnamed_columns(sources: Sources, filled: Fields, wrapper: Wrapper) -> tuple[Fields, Fields]:
    """The values that their looks place, and under their own labels those that may be an unfilled column's."""
    taken = set(filled.values())
    spare = {name: text for source, text in sources.items() if (name := site_name(source)) and text not in taken}
    unnamed = {name: looks.split() for name, looks in wrapper.looks.items() if name not in filled}
    placed = _by_looks(unnamed, list(spare.values()))
    wanted = {look for name in unnamed.keys() - placed.keys() for look in unnamed[name]}
    left = {name: text for name, text in spare.items() if text not in placed.values()}
    return placed, {name: text for name, text in left.items() if look_of(text) in wanted}


def _by_looks(columns: dict[str, list[str]], texts: list[str]) -> Fields:
    """Values go to columns that no label names if as many look the part as there are such columns."""
    fields = {}
    for name, looks in columns.items():
        rivals = [other for other in columns if other == name or not set(looks).isdisjoint(columns[other])]
        fitting = [text for text in texts if any(look_of(text) in columns[other] for other in rivals)]
        if len(fitting) == len(rivals) and look_of(text := fitting[rivals.index(name)]) in looks:
            fields[name] = text
    return fields


def _page_sources(statistics: PageStatistics) -> Sources:
    # The search form may be on it, and its date pickers are read-only too.
    values = {box: text for box in statistics.root.iter("input") if (text := displayed_value(box))}
    are_facts = sum(any(map(str.isalpha, text)) and not is_date(text) for text in values.values()) > 1
    boxes = set() if are_facts else {box.getparent() for box in values}
    runs = page_runs(statistics, frame_of(statistics) | {box for box in boxes if box is not None})
    return sources_of(runs, learn_layout([runs]))


def _new_sources(statistics: PageStatistics, background: Background) -> Sources:
    sources = statistics.document.finding(_page_sources, None, lambda: _page_sources(statistics))
    everywhere = frozenset.intersection(*background.pages) if background.pages else frozenset()
    return {source: text for source, text in sources.items() if site_name(source) or text not in everywhere}


def _title(sources: Sources) -> str:
    for tag in ("h1", "h2", "h3"):
        for source, text in sources.items():
            if " @" not in source and re.search(rf"(?:^| ){tag}\b", source):
                return text
    return ""


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
