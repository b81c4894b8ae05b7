"""Learns how records divide into values, by comparing the same place in many records."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from lxml.html import HtmlElement

from ...html.text import fold, text_of
from ...words.fields import FIRM_ENDINGS
from ...words.vocabulary import FIELD_NAMES, SUMMARY_WORDS
from ..markup.badges import is_badge_class
from ..markup.date_blocks import learn_date_blocks
from ..markup.elements import name_words, own_words
from ..markup.runs import GAP, TextRun, in_heading, is_anchor, stem
from ..markup.sources import sequels_in
from ..markup.values import (
    COLONS,
    ODD,
    ONLY,
    Layout,
    Value,
    bracketed_labels,
    is_odd,
    labels_in,
    lead_in,
    separator_of,
    split_at,
    values_of,
)
from ..texts.kinds import ends_sentence, has_words, is_label, is_prose, share
from ..texts.spans import kind_of
from .naming import is_title
from .parts import learn_parts

PARAGRAPH = 50  # bytes that make paragraphs running text, on average
MOST_ROLES = 5  # labels that take turns where a record has one, as "Author" and "Editor" do. More are titles
SEQUEL_SAMPLE = 25  # records
_IMPRINT = r"([^\W\d][^:：]{1,30}?) ?[:：] ?[^\W\d][^:：]*[,，] ?[\[c©]?\d{4}\S{0,4}"
_BARS, _DASHES = (" · ", " | ", " • ", "｜"), (" - ", " – ", " — ", " / ")


def learn_layout(
    records: Sequence[list[TextRun]], terms: frozenset[str] = frozenset(), *, whole_pages: bool = False
) -> Layout:
    layout = Layout(
        parts=learn_parts(records, terms), dates=set() if whole_pages else learn_date_blocks(records[:SEQUEL_SAMPLE])
    )
    places: dict[str, dict[int, list[Value]]] = defaultdict(dict)
    divided = [[value for value in values_of(runs, layout.parts) if value.text] for runs in records]
    for index, values in enumerate(divided):
        for value in values:
            places[stem(value.place.path)].setdefault(index, []).append(value)
    for path, by_record in places.items():
        groups = list(by_record.values())
        if path.endswith(" > p") and _is_running_text(groups, whole_pages):
            layout.bodies.add(path.removesuffix(" > p"))
        elif _are_labels(groups, len(records)):
            layout.labels.add(path)
        elif _are_labels(_odd_ones(groups), len(records), by_turns=True):
            layout.labels.add(path + ODD)
        else:
            _learn_text(layout, path, [value for group in groups for value in group], len(records), terms)
    layout.unlabelled |= _prefixes(divided)
    layout.words |= _bracketed_words(records) | _lead_ins(divided)
    layout.embeds = {path for body in layout.bodies for path in _embeds(body, places)}
    sequels = Counter(one for runs in records[:SEQUEL_SAMPLE] for one in sequels_in(runs, layout))
    layout.sequels = {one for one, count in sequels.items() if 2 * count > max(min(len(records), SEQUEL_SAMPLE), 2)}
    return layout


def _prefixes(records: list[list[Value]]) -> set[str]:
    """The places of words such as "Poll:" before some titles. A label would stand before all of them."""
    titles = [next((at for at, value in enumerate(values) if value.is_linked), None) for values in records]
    found = [(values[at], values[:at][-1:]) for values, at in zip(records, titles, strict=True) if at is not None]
    if len(found) < 0.9 * len(records) or len({title.place.path for title, _ in found}) > 1:
        return set()
    prefixes = [
        one for title, before in found for one in before if one.line == title.line and one.text.endswith(COLONS)
    ]
    return {stem(one.place.path) for one in prefixes} if len(prefixes) < 0.8 * len(found) else set()


def _bracketed_words(records: Sequence[list[TextRun]]) -> set[str]:
    """A record has one category, but several labels, and most records have the same."""
    found = [set(bracketed_labels("".join(run.text for run in runs if not run.link))) for runs in records]
    counts = Counter(label for labels in found if len(labels) > 1 for label in labels)
    return set(counts) if sum(count > 0.8 * len(records) for count in counts.values()) > 1 else set()


def _lead_ins(records: list[list[Value]]) -> set[str]:
    """A line may open with a category and a dash. Labels open several lines of most records, and some name fields."""
    found = [{lead_in(value.text) for value in values if not value.is_linked} - {""} for values in records]
    counts = Counter(lead for leads in found if len(leads) > 1 for lead in leads)
    usual = [lead for lead, count in counts.items() if count > max(0.6 * len(records), 2)]
    are_labels = len(usual) > 1 and any(lead.lower().split()[0].rstrip("=.:-") in FIELD_NAMES for lead in usual)
    return {lead for lead, count in counts.items() if count > 2} if are_labels or len(usual) > 2 else set()


def _embeds(body: str, places: dict[str, dict[int, list[Value]]]) -> set[str]:
    """What few of the texts hold, and the site gave no class, is their authors' own and no field."""
    holders: dict[str, set[int]] = defaultdict(set)
    for path in (path for path in places if path.startswith(f"{body} > ")):
        holders[path[len(body) :].split(" > ")[1]].update(places[path])
    rare = (tag for tag in ("table", "h1", "h2") if 0 < len(holders[tag]) < len(holders["p"]) / 3)
    return {f"{body} > {tag}" for tag in rare}


def _odd_ones(groups: list[list[Value]]) -> list[list[Value]]:
    return [odd for group in groups if (odd := list(filter(is_odd, group)))]


def _is_running_text(groups: list[list[Value]], whole_pages: bool) -> bool:
    """Long paragraphs without labels. In a list, where each may be a field, they must also vary in number."""
    texts = [value.text for group in groups for value in group]
    if fmean(len(text.encode(errors="replace")) for text in texts) < PARAGRAPH or len(set(texts)) <= len(groups) / 2:
        return False
    labelled = share(texts, _opens_with_label) > 0.4
    return not labelled and (whole_pages or len({len(group) for group in groups}) > 2)


def _learn_text(layout: Layout, path: str, values: list[Value], records: int, terms: frozenset[str]) -> None:
    texts = [value.text for value in values]
    ended = [text for text in texts if text.endswith(COLONS) and len(labels_in(text)) < 2]
    if records > 3 and len(set(ended)) > max(3, 0.6 * len(ended)):
        layout.unlabelled.add(path)  # they differ from record to record, as the names of speakers do
    elif (
        share(texts, _has_sections) > 0.5
        or (len(set(ended)) > 1 and all(map(_follows_a_label, values)))
        or (len(values) <= records and _are_quotations(texts))
    ):
        layout.unlabelled.add(path)
    elif not _is_title(path, values):
        layout.separators |= _separators(path, values)
        pieces = [piece.strip() for value in values for piece in split_at(value, separator_of(value, layout))]
        labels, throughout = _labels_within(pieces, records, terms)
        if places := _opening_values(pieces, records) | _openings_under_labels(values):
            labels, throughout = labels - places, False
        is_excerpt = not SUMMARY_WORDS.isdisjoint(name_words(path.rpartition(" > ")[2])[-1:])
        if throughout:
            layout.labelled.add(path)
        elif is_excerpt and len(pieces) == len(values):
            layout.unlabelled.add(path)  # a label within an excerpt is part of what it quotes
            return
        layout.words |= labels


def _opening_values(pieces: list[str], records: int) -> set[str]:
    """What stands before the colon in an imprint, such as "Leeds: Oak Press, 1990". A record has just one of them."""
    found = (re.fullmatch(_IMPRINT, piece) for piece in pieces)
    places = Counter(imprint[1] for imprint in found if imprint)
    is_one_each = 0.6 * records <= places.total() <= records
    return set(places) if is_one_each and max(places.values()) < 0.9 * places.total() else set()


def _openings_under_labels(values: list[Value]) -> set[str]:
    """A value that has its label may have a colon too. What stands before that names a field only if all have it."""
    openings: dict[str, list[str]] = defaultdict(list)
    for value in values:
        if label := _label_before(value):
            openings[label] += [match[1] for match in labels_in(value.text[:60]) if not match.start()] or [""]
    found = {text for texts in openings.values() for text in texts if texts.count(text) < 0.8 * len(texts)}
    imprints = (re.fullmatch(_IMPRINT, value.text) for value in values if _label_before(value))
    return (found - {""}) | {imprint[1] for imprint in imprints if imprint}


def _label_before(value: Value) -> str:
    before = None if value.place.element is None else value.place.element.getprevious()
    if before is None or has_words(before.tail or "") or before.find(".//a") is not None:
        return ""
    text = text_of(before)
    return text if (text.endswith(COLONS) or before.tag in ("dt", "th")) and is_label(text.rstrip(":： ")) else ""


def _follows_a_label(value: Value) -> bool:
    """As the place does in "Publisher: Leeds : Oak Press", where a catalogue's own punctuation has a colon."""
    return value.text.endswith(" :") and bool(_label_before(value))


def _are_quotations(texts: list[str]) -> bool:
    """A site's own label opens every text. A salutation or a numbered section is part of the document."""
    if (
        len(texts) < 4
        or share(texts, lambda text: len(text.encode(errors="replace")) > 60 and ends_sentence(text)) < 0.7
    ):
        return False
    openings = Counter(match[1] for text in texts for match in labels_in(text[:60]) if not match.start())
    steady = [label for label, count in openings.items() if count >= 0.85 * len(texts)]
    return any(map(labels_in, texts)) and all(re.match("各|[一二三四五六]、", label) for label in steady)


def _has_sections(text: str) -> bool:
    """Whether sentences follow its labels, as in an abstract or a message. Then the labels are its author's."""
    matches = labels_in(text)
    ends = [*(match.start() for match in matches[1:]), len(text)]
    sections = (text[match.end() : end].strip() for match, end in zip(matches, ends, strict=False))
    return sum(ends_sentence(one) and bool(re.search(r" [a-z]{2}|\w{8}。", one)) for one in sections) > 1


def _is_title(path: str, values: list[Value]) -> bool:
    linked = (value.link if is_title(path) else value.is_linked for value in values)
    is_scripted = is_anchor(path) and not any(value.link for value in values)
    return in_heading(path) or is_scripted or 2 * sum(map(bool, linked)) > len(values)


def _are_labels(groups: list[list[Value]], records: int, *, by_turns: bool = False) -> bool:
    """Labels recur from record to record, and each stands first in a pair. There is one group for each record."""
    values = [value for group in groups for value in group]
    texts = [value.text.rstrip(":： ") for value in values]
    if share(texts[:200], is_label) < 0.9 or any(value.is_linked for value in values):
        return False
    steps = stem(values[0].place.path).split(" > ")
    several = any(len(set(map(_pair_of, group)) - {None}) > 1 for group in groups)
    if not by_turns and any(name.partition(".")[0] in ("dt", "th") for name in steps[-2:]):
        is_a_mark = values[0].place.is_badge and len(groups) < records / 2  # beside the titles of some records
        is_a_mark |= _follow_titles(values, len(groups)) or all(map(_stands_before_a_title, values))
        is_a_mark |= len(values) == len(groups) and len(set(texts)) > MOST_ROLES
        return not is_a_mark and (len(set(texts)) <= len(texts) / 2 or (records < 3 and len(values) > len(groups)))
    element = values[0].place.element
    if steps[-1].partition(".")[0] == "label" and records > 2:
        picks_record = element is not None and len(values) == len(groups) and element.find("input") is not None
        return len(set(texts)) <= (1 if picks_record else len(texts) / 2)
    named = any(word in steps[-1].lower() for word in ("label", "key", "term"))
    named &= element is None or not is_badge_class(element.get("class", ""))
    named |= element is not None and _is_title_of_a_value(element)
    if records == 1:
        return several and (named or "td" in steps[-2:]) and (by_turns or None not in map(_pair_of, values))
    steady = max(Counter(texts).values()) >= max(2, 0.7 * len(groups))
    if steps[-1] in ("b", "strong"):  # a title may be bold too
        steady &= sum(count == 1 for count in Counter(texts).values()) < records / 2
    distinct = all(len({value.text for value in group}) == len(group) for group in groups)
    paired = by_turns or all(_pair_of(value) is not None for value in values)
    return steady and distinct and paired and (several or named) and len(set(texts)) <= len(texts) / 2


def _is_title_of_a_value(element: HtmlElement) -> bool:
    is_named = own_words(element)[-1:] in (("title",), ("name",), ("caption",))
    return is_named and any(own_words(one)[-1:] == ("value",) for one in element.itersiblings("*"))


def _follow_titles(values: list[Value], records: int) -> bool:
    """What stands under a title says more of that record, and names nothing. A title is linked, or each has its own."""
    elements = [value.place.element for value in values if value.place.element is not None]
    linked = [fold("".join(one.xpath("preceding-sibling::a[@href]//text()"))) for one in elements]
    before = [fold("".join(one.xpath("preceding-sibling::node()/descendant-or-self::text()"))) for one in elements]
    are_own = len(values) == records > 2 and len(set(before)) > records / 2
    return len(elements) == len(values) and all(map(has_words, before if are_own else linked))


def _stands_before_a_title(value: Value) -> bool:
    following = None if value.place.element is None else value.place.element.getnext()
    is_link = following is not None and following.tag == "a" and len(following.text_content()) > 5
    return is_link and not value.text.endswith(COLONS)


def _pair_of(value: Value) -> HtmlElement | None:
    """The element in which this value stands first of two, or by turns with others."""
    element = value.place.element
    if element is not None and element.tag in ("b", "strong") and _has_line_to_itself(element):
        return element
    while element is not None and (parent := element.getparent()) is not None:
        if has_words(parent.text or ""):
            break
        if len(parent) > 1 or has_words(element.tail or ""):
            count = len(parent) + has_words(element.tail or "")
            opens = parent[0] is element and count == 2
            return parent if opens or (element.tag == "td" and not (count % 2 or parent.index(element) % 2)) else None
        element = parent
    return None


def _has_line_to_itself(element: HtmlElement) -> bool:
    """With the text that follows it, between line breaks."""
    near = [one for one in (element.getprevious(), element.getnext()) if one is not None]
    return has_words(element.tail or "") and any(one.tag == "br" for one in near)


def _separators(path: str, values: list[Value]) -> dict[str, str]:
    """For all the like elements, or else for those in one position, since the others may be running text."""
    if separator := _separator(values):
        return {path: separator}
    positions: dict[str, list[Value]] = defaultdict(list)
    for value in values:
        positions[value.place.path + ONLY].append(value)
    found = {place: _separator(own) for place, own in positions.items() if len(positions) > 1 and len(own) > 2}
    return {place: separator for place, separator in found.items() if separator}


def _separator(values: list[Value]) -> str:
    """A dash also joins ranges and clauses, so it divides here only between labels. Elsewhere a template decides."""
    if max(len(value.text) for value in values) >= 300:
        return ""
    for separator in (*_BARS, GAP, *_DASHES):
        parted = [pieces for value in values if len(pieces := split_at(value, separator)) > 1]
        if len(parted) >= 0.6 * len(values):
            later = [piece.strip() for pieces in parted for piece in pieces[1:]]
            is_gap = separator == GAP and len({pieces[0] for pieces in parted}) > 1 and not is_prose(later)
            is_gap = is_gap and not kind_of([value.text for value in values])
            if separator in _BARS or is_gap or share(later, _opens_with_label) > 0.6:
                return separator
    return ""


def _opens_with_label(text: str) -> bool:
    return any(not match.start() for match in labels_in(text[:60]))


def _labels_within(pieces: list[str], records: int, terms: frozenset[str]) -> tuple[set[str], bool]:
    """The labels that recur, since prose has colons too; and whether nearly every text here opens with a label."""
    found = [[match for match in labels_in(piece) if (match[1] or match[2]).lower() not in terms] for piece in pieces]
    opening = [matches[0][1] for matches in found if matches and not matches[0].start()]
    if records == 1:
        return set(), bool(opening) and max(map(len, pieces)) < 120
    counts = Counter(match[1] or match[2] for matches in found for match in matches)
    throughout = sum(counts[label] > 1 for label in opening) >= 0.8 * len(pieces)
    least = max(2, (0.2 if fmean(map(len, pieces)) < 80 else 0.6) * min(len(pieces), records))
    labels = {label for label, count in counts.items() if count >= least}
    return labels | _longer_labels(found, labels), throughout


def _longer_labels(found: list[list[re.Match[str]]], labels: set[str]) -> set[str]:
    """Where only a space stands before a label, it starts with the words that recur after values that differ."""
    before: dict[str, list[list[str]]] = defaultdict(list)
    for matches in found:
        for start, match in zip([0, *(one.end() for one in matches)], matches, strict=False):
            if match[2] in labels:
                before[match[2]].append(match.string[start : match.start()].split())
    longer = set()
    for label, stretches in before.items():
        for size in (1, 2, 3):
            ending, count = Counter(" ".join(words[-size:]) for words in stretches).most_common(1)[0]
            is_varied = len({tuple(words[:-size]) for words in stretches if len(words) > size}) > 1
            is_cased = label[0].islower() or (label.isascii() and ending.lower() not in FIRM_ENDINGS)
            if (
                is_varied
                and count >= max(3, 0.4 * len(stretches))
                and re.fullmatch(r"[A-Z][^()]*", ending)
                and is_cased
            ):
                longer |= {f"{ending} {label}"} if count == len(stretches) or label[0].islower() else set()
    return set(filter(is_label, longer))
