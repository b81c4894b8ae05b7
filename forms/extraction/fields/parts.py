"""Learns which inline elements are values of their own, and which only mark some words within a value."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ...html.text import fold
from ..markup.elements import EMPHASIS_TAGS
from ..markup.runs import Place, TextRun, in_heading, is_anchor, stem
from ..markup.values import (
    COLONS,
)
from ..texts.kinds import has_words, is_label, is_price, share

REACH = 12  # runs on either side of an element that are looked at
PROSE = 25  # characters of free text beside an element that make it part of a sentence


@dataclass(slots=True)
class _Occurrence:
    place: Place
    text: str
    before: str  # the text between it and the element before, or the start of the line
    after: str
    alone: bool  # on its line
    linked: bool
    in_price: bool
    fellows: int  # inline elements on its line


def learn_parts(records: Sequence[list[TextRun]], terms: frozenset[str]) -> set[str]:
    sightings: dict[str, list[_Occurrence]] = defaultdict(list)
    for runs in records:
        for _, line in groupby((run for run in runs if run.text), lambda run: run.line):
            for sighting in _sightings(list(line)):
                plain = sighting.place.path.rpartition(" > ")[2].partition("[")[0] in EMPHASIS_TAGS
                sightings[sighting.place.path if plain else stem(sighting.place.path) + "[*]"].append(sighting)
    bold: dict[str, list[_Occurrence]] = defaultdict(list)
    for path, seen in sightings.items():
        bold[stem(path) + "[*]"] += seen if stem(path).rpartition(" > ")[2] in ("b", "strong", "em", "i") else []
    labels = {path for path, seen in bold.items() if _open_their_lines(seen, len(records))}
    parts = {path for path, seen in sightings.items() if _is_part(path, seen, len(records), terms)}
    return labels | (parts - _optional_link(records, sightings))


def _optional_link(records: Sequence[list[TextRun]], sightings: dict[str, list[_Occurrence]]) -> set[str]:
    """A title that only some records link must have one path in all, so there the link is no element of its own."""
    firsts = [first for runs in records if (first := next((run for run in runs if has_words(run.text)), None))]
    links = [next((place.path for place in run.inlines if is_anchor(place.path)), "") for run in firsts]
    unlinked = sum(not path for path, _ in groupby(links))  # a single stretch may be what follows the list
    if unlinked < 2 or len(set(links)) != 2 or len({run.block.path for run in firsts}) > 1:
        return set()
    link = stem(max(links))
    seen = sightings.get(f"{link}[*]", [])
    is_whole = len(seen) == sum(map(bool, links)) and not any(has_words(item.after) for item in seen)
    return {path for path in sightings if path.startswith((f"{link}[", f"{link} > "))} if is_whole else set()


def _open_their_lines(seen: list[_Occurrence], records: int) -> bool:
    """Whether they are labels with no colon: several to a record, the same in many, and each before a value."""
    texts = [item.text for item in seen]
    recur = records > 2 and len(seen) > 1.5 * records and 1 < len(set(texts)) <= len(texts) / 3
    return recur and all(is_label(item.text) and not item.before and not item.after.startswith(COLONS) for item in seen)


def _is_part(path: str, seen: list[_Occurrence], records: int, terms: frozenset[str]) -> bool:
    if path.endswith("[*]"):
        return _is_own_link(seen, records) or _stands_apart(seen, terms)
    return _emphasis_stands_apart(seen, records, terms)


def _sightings(line: list[TextRun]) -> list[_Occurrence]:
    spans: dict[Place, list[int]] = defaultdict(list)
    for index, run in enumerate(line):
        for place in run.inlines:
            spans[place].append(index)
    whole = fold("".join(run.text for run in line)) if spans else ""
    texts = {place: fold("".join(line[index].text for index in indexes)) for place, indexes in spans.items()}
    found = []
    for place, indexes in spans.items():
        first = line[indexes[0]]
        depth = first.inlines.index(place)
        around = (whole, *(texts[outer] for outer in first.inlines[:depth]))
        before = "".join(reversed(_free_text(line[max(indexes[0] - REACH, 0) : indexes[0]][::-1], depth)))
        after = "".join(_free_text(line[indexes[-1] + 1 : indexes[-1] + REACH], depth))
        linked = any(outer.element is not None and outer.element.tag == "a" for outer in first.inlines[:depth])
        in_price = any(text != texts[place] and is_price(text.strip(" -–—")) for text in around)
        if texts[place]:
            alone = texts[place] == whole
            found.append(
                _Occurrence(place, texts[place], fold(before), fold(after), alone, linked, in_price, len(spans))
            )
    return found


def _free_text(runs: list[TextRun], depth: int) -> list[str]:
    texts = []
    for run in runs:
        if any(place.element is not None and place.element.tag not in EMPHASIS_TAGS for place in run.inlines[depth:]):
            break
        texts.append(run.text)
    return texts


def _is_own_link(seen: list[_Occurrence], records: int) -> bool:
    """A link that each record has once is a value of its own even within a sentence, as in a citation."""
    is_link = seen[0].place.element is not None and seen[0].place.element.tag == "a"
    return is_link and 0.9 * records <= len(seen) <= records and len({item.place.path for item in seen}) == 1


def _stands_apart(seen: list[_Occurrence], terms: frozenset[str]) -> bool:
    if 2 * sum(item.in_price for item in seen) > len(seen):
        return False
    within = [item for item in seen if item.linked and not item.alone]
    if within and len({item.place.path for item in within}) > 1 and len({item.fellows for item in seen}) > 2:
        return False  # pieces of one link's text, cut wherever a word was to be marked
    mixed = [item for item in seen if has_words(item.before + item.after)]
    if 2 * sum(map(_is_within_a_remark, seen)) > len(seen):
        return False
    if not mixed:
        return True
    if sum(item.after.startswith(COLONS) and len(item.after) > 1 for item in within) > len(seen) / 2:
        return False  # the number or the name with which a title opens
    if len(within) > len(seen) / 2 and any(item.before for item in within) and any(item.after for item in within):
        return False
    if terms and share([item.text.lower() for item in mixed], lambda text: _is_term(text, terms)) > 0.7:
        return False
    befores, afters = Counter(item.before for item in seen), Counter(item.after for item in seen)
    in_prose = sum(
        has_words(item.before)
        and befores[item.before] < 3
        and (len(item.before) > PROSE or has_words(item.after))
        and len(item.before + item.after) > PROSE
        and (afters[item.after] < 3 or len(seen) < 3 or item.after in (".", "。"))
        for item in seen
    )
    same_word = len(seen) > 3 and len({item.text.lower()[:4] for item in seen}) < 3 and len(befores) > len(seen) / 3
    return in_prose < 0.4 * len(seen) and not (same_word and len(afters) > len(seen) / 3)


def _is_within_a_remark(item: _Occurrence) -> bool:
    """As the link in "(also an e-book)" is. What stands around it would be no value."""
    opening, close = re.search(r"\(([^():：]*)$", item.before), re.match(r"([^()]*)\)", item.after)
    return bool(opening and close and has_words(opening[1] + close[1]))


def _is_term(text: str, terms: frozenset[str]) -> bool:
    return any(text.startswith(term[:5]) and len(text) < len(term) + 5 for term in terms)


def _emphasis_stands_apart(seen: list[_Occurrence], records: int, terms: frozenset[str]) -> bool:
    """Bold and italic mostly mark the query's words, so they must hold one position in every record to count."""
    texts = [item.text.lower() for item in seen]
    if all(_is_a_tag(item) for item in seen) and (len(set(texts)) > 1 or any(item.after for item in seen)):
        return True
    if len(seen) < 0.6 * records or any(item.in_price for item in seen):
        return False
    if len(set(texts)) > 2 and sum(_ends_a_line(item, terms) for item in seen) >= 0.9 * len(seen):
        return True
    if len(seen) < 0.8 * records or any(item.linked for item in seen):
        return False
    if all(item.alone for item in seen):
        return not in_heading(seen[0].place.path)
    if records < 2 or share(texts, lambda text: _is_term(text, terms)) > 0.5 or in_heading(seen[0].place.path):
        return False
    if any(item.after.startswith((":", "：")) for item in seen) or sum(map(_opens_a_list, seen)) > len(seen) / 10:
        return False
    return len({item.before for item in seen}) == 1 or (len(set(texts)) > 2 and not any(item.after for item in seen))


def _is_a_tag(item: _Occurrence) -> bool:
    """In brackets, before a title."""
    return bool(re.fullmatch(r"\[[^][]+\]|【[^【】]+】", item.text)) and item.before[-1:] in ("", "]", "】")


def _opens_a_list(item: _Occurrence) -> bool:
    """As the first of the words that matched does."""
    element = item.place.element
    following = None if element is None else element.getnext()
    if element is None or following is None or following.tag != element.tag:
        return False
    return (element.tail or "").strip() in (",", "and", "&", "，", "、")


def _ends_a_line(item: _Occurrence, terms: frozenset[str]) -> bool:
    """Punctuation and markup agree that it stands apart."""
    return item.before.endswith((*COLONS, " -", "–", "—")) and not item.after and not _is_term(item.text.lower(), terms)
