"""Chooses the list of results by comparing pages: it changes with the query, and is absent from the empty page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lxml.html import HtmlElement

from ..html.text import squeezed
from .details.record_page import LEAST_PAIRS, is_sheet, page_fields
from .fields.patterns import Namer, learn_pattern
from .identity.keys import learn_key
from .identity.sightings import Sighted
from .markup.linked_data import SELECTOR, things
from .markup.links import Resolver
from .markup.selectors import select
from .markup.tables import header_of, rows_of, table_of
from .regions.blocks import Block, blocks_of, heads_of
from .regions.candidates import Candidate, assess, find_lists
from .regions.evidence import Background
from .regions.headings import from_titles, with_headings
from .regions.lone import lone_record
from .regions.signs import HEEDED
from .regions.statistics import PageStatistics
from .regions.track import Track
from .texts.kinds import is_code, is_date, share
from .wrapper import Locator, Wrapper

LEAST_SCORE = 25.0  # below it, a list is more likely a menu or a message
LEAST_NOVELTY = 0.3
BLANK_VOTE = 0.1  # of an answer that only repeats the blank form's page, whose list may be news
LONG_LIST = 5  # records: a page has a vote for each, up to so many
LONE_VOTES = 2  # of all pages with one, beside such a list
CONTENDERS = 3  # lists of each page that are tried on the others


@dataclass
class Sample:
    statistics: PageStatistics
    candidates: list[Candidate] = field(default_factory=list)
    is_record_page: bool = False
    assessed: dict[Locator, Candidate] = field(default_factory=dict)
    grouped: dict[Locator, Locator] = field(default_factory=dict)

    def assess(self, locator: Locator, background: Background) -> Candidate:
        if locator not in self.assessed:
            self.assessed[locator] = assess(locator, self.statistics, background)
        return self.assessed[locator]

    def with_headings(self, locator: Locator, background: Background) -> Locator:
        if locator not in self.grouped:
            self.grouped[locator] = with_headings(self.assess(locator, background), self.statistics)
        return self.grouped[locator]


def examine(statistics: PageStatistics, background: Background) -> Sample:
    found = [item for item in find_lists(statistics, background) if _may_be_results(item, statistics, background)]
    sheets = [item for item in found if not item.locator.opening and is_sheet(item.blocks, statistics)]
    lists = [item for item in found if item not in sheets]
    best_sheet = max((item.score for item in sheets if _is_one_sheet(item)), default=0.0)
    rivals = [item for item in lists if item.score > best_sheet and (len(item.blocks) > 2 or item.locator.headed)]
    if (not lists or (best_sheet and not rivals)) and page_fields(statistics, background):
        return Sample(statistics, is_record_page=True)
    if lists and (lone := lone_record(lists[0], statistics, background)):
        lists = [lone]
    if not lists and len(described := things(statistics.root, Resolver(statistics.document))) > 1:
        lists = [Candidate(Locator(SELECTOR), LEAST_SCORE, [Block([" ".join(item.values())]) for item in described])]
    return Sample(statistics, _contenders(lists), assessed={item.locator: item for item in lists})


def is_page_of_query(sample: Sample, background: Background) -> bool:
    """Whether the value that was sought is a labelled fact of the page, whose best list is only more such facts."""
    page, typed = sample.statistics, set(map(str.casefold, sample.statistics.typed))
    if not (typed and sample.candidates):
        return False
    blocks = sample.candidates[0].blocks
    heeding = sum(any(value in block.text().casefold() for value in typed) for block in blocks)
    if heeding > 1 or heeding == len(blocks) or page.stated.agrees_with(len(blocks)):
        return False
    rows = [page.measure(block).texts for block in blocks]
    listed = set().union(*rows)
    is_history = all(any(map(is_date, texts)) for texts in rows) and not any(map(_identifies, listed))
    if not (heeding or is_history):  # the records under a postcode, say
        return False
    facts = {text.casefold() for text in page_fields(page, background).values() if heeding or text not in listed}
    own = (text for text in facts - typed if "; " not in text)
    return bool(facts & typed) and len(list(own)) >= LEAST_PAIRS


def _identifies(text: str) -> bool:
    return not is_date(text) and (is_code(text) or (text.isdecimal() and len(text) > 4))


class BlankForm:
    """Its page's own list looks like part of the frame, until a search keeps just those rows that hold its word."""

    def __init__(self, statistics: PageStatistics) -> None:
        self.statistics = statistics

    @cached_property
    def _lists(self) -> list[Candidate]:
        return find_lists(self.statistics, Background())[:CONTENDERS]

    def narrowed_in(self, answer: PageStatistics) -> Candidate | None:
        for listed in self._lists if answer.terms else ():
            kept = _row_texts(blocks_of(answer.root, listed.locator), answer)
            if kept and kept < _row_texts(listed.blocks, self.statistics) and all(map(answer.heeded_by, kept)):
                return listed
        return None


def _row_texts(blocks: list[Block], statistics: PageStatistics) -> set[str]:
    """Without spaces, which a highlighted word may bring."""
    return {squeezed("".join(statistics.measure(block).texts)).lower() for block in blocks} - {""}


def _contenders(lists: list[Candidate]) -> list[Candidate]:
    """The best by their looks, and the best of the others that further pages may bear out."""
    best = lists[:CONTENDERS]
    for sign in ("as_stated", "query"):
        if likely := next((item for item in lists if item.signs.get(sign, 0) >= HEEDED), None):
            best += [likely] * (likely not in best)
    return best


def _is_one_sheet(candidate: Candidate) -> bool:
    """Where the labels come round again, each round is a record."""
    labels = [re.split("[ :：]", block.text())[0] for block in candidate.blocks]
    return len(set(labels)) > len(labels) / 2


def _may_be_results(candidate: Candidate, statistics: PageStatistics, background: Background) -> bool:
    measures = [statistics.measure(block) for block in candidate.blocks]
    novelty = background.novelty(measures)
    texts = [" ".join(measure.texts).lower() for measure in measures]
    if len(measures) < 7 and all(measure.fields < 2 and not measure.has_link for measure in measures):
        # A few plain sentences are advice on searching, unless they hold the query.
        return novelty >= LEAST_NOVELTY and len(texts) > 1 and all(map(statistics.heeded_by, texts))
    if statistics.terms and _is_site_menu(candidate, statistics) and share(texts, statistics.heeded_by) < HEEDED:
        return False
    one_holds_form = len(measures) < 7 and len({measure.boxes > 0 for measure in measures}) > 1
    if one_holds_form and any(measure.texts and all(map(background.shows, measure.texts)) for measure in measures):
        return False  # another has nothing new, so they are the regions of the page
    if novelty >= LEAST_NOVELTY:
        return candidate.score >= LEAST_SCORE
    # The form page shows this list too. It may be the whole table, if it is a rich one that heeds the query.
    heeds = not statistics.terms or all(map(statistics.heeded_by, texts))
    absent_once = len(background.pages) > 1 and novelty > 0.05
    return (heeds or absent_once) and candidate.score >= 4 * LEAST_SCORE and len(measures) > 3


def _is_site_menu(candidate: Candidate, statistics: PageStatistics) -> bool:
    """Whether it is marked as navigation, and leads to the page that it is on."""
    heads = heads_of(candidate.blocks)
    if not heads or not heads[0].xpath("ancestor::*[self::nav or @role='navigation']"):
        return False
    links = (link.get("href") for head in heads for link in head.iter("a"))
    return statistics.document.url.partition("#")[0] in map(Resolver(statistics.document), links)


def choose_list(samples: Sequence[Sample], background: Background) -> list[Locator]:
    """The locator that does best over all the pages, if any does."""
    listed = [sample for sample in samples if not sample.is_record_page]
    locators = dict.fromkeys(item.locator for sample in listed for item in sample.candidates)
    tracks = {one: Track([(page.statistics, page.assess(one, background)) for page in listed]) for one in locators}
    standing = {
        one: track for one, track in tracks.items() if not any(rival.refutes(track) for rival in tracks.values())
    }
    merits = {locator: _merit(locator, track, listed, background) for locator, track in standing.items()}
    best = max(merits, key=lambda locator: merits[locator], default=None)
    if best is None or not merits[best]:
        return []
    best = _widened(best, listed, background)
    grouped = (sample.with_headings(best, background) for sample in listed)
    best = max(grouped, key=lambda locator: bool(locator.headings) + bool(locator.sections))
    return [from_titles(best, [sample.statistics.root for sample in listed])]


def _widened(locator: Locator, samples: Sequence[Sample], background: Background) -> Locator:
    """Rows with a mark, such as a highlighted word, look best. But a page may list the same rows with none."""

    def heads(one: Locator, sample: Sample) -> set[HtmlElement]:
        return set(heads_of(sample.assess(one, background).blocks))

    missed = (sample for sample in samples if sample.candidates and not heads(locator, sample))
    rivals = (sample.candidates[0].locator for sample in missed) if ":has(" in locator.selector else ()
    wider = (one for one in rivals if all(heads(locator, sample) <= heads(one, sample) for sample in samples))
    return next(wider, locator)


def _merit(locator: Locator, track: Track, samples: Sequence[Sample], background: Background) -> float:
    """Each page has one vote to share out, and a list that reads the same on every page is part of the frame."""
    votes, sizes = 0.0, [len(sample.candidates[0].blocks) for sample in samples if sample.candidates]
    # A look-up meets many pages with one record or none, where a heading or a field may look as good as the list.
    lone_vote = min(1, LONE_VOTES / max(sizes.count(1), 1)) if max(sizes, default=0) >= LONG_LIST else 1
    for sample in samples:
        if sample.candidates:
            best, page = sample.candidates[0], sample.statistics
            is_old = not page.terms and background.novelty([*map(page.measure, best.blocks)]) < LEAST_NOVELTY
            is_lone = len(best.blocks) == 1
            weight = BLANK_VOTE if is_old else lone_vote if is_lone else min(len(best.blocks), LONG_LIST)
            votes += weight * min(sample.assess(locator, background).score / best.score, 1 if is_lone else 1.5)
    return votes if track.change is None else votes * max(track.change, 0.02)


def fullest_pages(locators: Sequence[Locator], pages: list[PageStatistics]) -> list[PageStatistics]:
    """The long lists, if there are any. Among short ones, a heading that the selector meets would be a usual row."""
    return [page for page in pages if sum(len(blocks_of(page.root, one)) for one in locators) >= LONG_LIST] or pages


def user_locator(selector: str, pages: Sequence[PageStatistics]) -> Locator:
    rows = (row for page in pages for row in select(page.root, selector)[:3] if row.tag == "tr")
    tables = (table for row in rows if (table := table_of(row)) is not None)
    return Locator(selector, headed=any(header_of(table, rows_of(table)) for table in tables))


def build_wrapper(locators: Sequence[Locator], pages: Sequence[PageStatistics], key: Sequence[str] = ()) -> Wrapper:
    wrapper = Wrapper(key=list(key))
    sighted = [Sighted([], page.typed, page.marks_query) for page in pages]
    for locator in locators:
        pattern, by_page = learn_pattern(locator, pages)
        if pattern.columns:
            wrapper.patterns.append(pattern)
            namer = Namer(pattern)
            for page, rows in zip(sighted, by_page, strict=True):
                page.rows.extend(map(namer, rows))
    if wrapper.patterns:
        noise = learn_key(wrapper, sighted)
        for pattern in wrapper.patterns:
            pattern.columns = [column for column in pattern.columns if column.name not in noise]
        wrapper.changing = [name for name in wrapper.changing if name not in noise]
    return wrapper
