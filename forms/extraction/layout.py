"""Learns how records divide into values, by comparing the same place in many records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from ..text import fold
from .kinds import has_words, is_date, is_label, is_price, share
from .markup import EMPHASIS_TAGS, HEADING_TAGS
from .runs import Place, Run, stem
from .values import COLONS, Layout, Value, labels_in, values_of

PROSE = 25  # characters of free text beside an element that make it part of a sentence


@dataclass(slots=True)
class _Sighting:
    place: Place
    text: str
    before: str  # the text between it and the element before, or the start of the line
    after: str
    alone: bool  # on its line
    linked: bool
    in_price: bool
    fellows: int  # inline elements on its line


def learn_layout(records: Sequence[list[Run]], terms: frozenset[str] = frozenset()) -> Layout:
    layout = Layout(parts=_parts(records, terms))
    places: dict[str, list[Value]] = defaultdict(list)
    repeated: Counter[str] = Counter()
    for runs in records:
        values = [value for value in values_of(runs, layout.parts) if value.text]
        for value in values:
            places[stem(value.place.path)].append(value)
        repeated.update(path for path, n in Counter(stem(value.place.path) for value in values).items() if n > 1)
    for path, values in places.items():
        texts = [value.text for value in values]
        if _are_labels(values, len(records), repeated[path] > 0):
            layout.labels.add(path)
        elif len(ended := [text for text in texts if text.endswith(COLONS)]) > 3 and _are_names(ended, len(records)):
            layout.unlabelled.add(path)
        elif not _is_title(path, values):
            if separator := _separator(texts):
                layout.separators[path] = separator
            labels, throughout = _labels_within(texts, separator, len(records), terms)
            layout.words |= labels
            if throughout:
                layout.labelled.add(path)
    return layout


def _parts(records: Sequence[list[Run]], terms: frozenset[str]) -> set[str]:
    sightings: dict[str, list[_Sighting]] = defaultdict(list)
    for runs in records:
        for _, line in groupby((run for run in runs if run.text), lambda run: run.line):
            for sighting in _sightings(list(line)):
                plain = sighting.place.path.rpartition(" > ")[2].partition("[")[0] in EMPHASIS_TAGS
                sightings[sighting.place.path if plain else stem(sighting.place.path) + "[*]"].append(sighting)
    return {
        path
        for path, seen in sightings.items()
        if (_stands_apart(seen, terms) if path.endswith("[*]") else _emphasis_stands_apart(seen, len(records), terms))
    }


def _sightings(line: list[Run]) -> list[_Sighting]:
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
        before = "".join(reversed(_free_text(line[: indexes[0]][::-1], depth)))
        after = "".join(_free_text(line[indexes[-1] + 1 :], depth))
        linked = any(outer.element is not None and outer.element.tag == "a" for outer in first.inlines[:depth])
        in_price = any(text != texts[place] and is_price(text) for text in around)
        if texts[place]:
            alone = texts[place] == whole
            found.append(_Sighting(place, texts[place], fold(before), fold(after), alone, linked, in_price, len(spans)))
    return found


def _free_text(runs: list[Run], depth: int) -> list[str]:
    texts = []
    for run in runs:
        if any(place.element is not None and place.element.tag not in EMPHASIS_TAGS for place in run.inlines[depth:]):
            break
        texts.append(run.text)
    return texts


def _stands_apart(seen: list[_Sighting], terms: frozenset[str]) -> bool:
    if 2 * sum(item.in_price for item in seen) > len(seen):
        return False
    within = [item for item in seen if item.linked and not item.alone]
    if within and len({item.place.path for item in within}) > 1 and len({item.fellows for item in seen}) > 2:
        return False  # pieces of one link's text, cut wherever a word was to be marked
    mixed = [item for item in seen if has_words(item.before + item.after)]
    if not mixed:
        return True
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


def _is_term(text: str, terms: frozenset[str]) -> bool:
    return any(text.startswith(term[:5]) and len(text) < len(term) + 5 for term in terms)


def _emphasis_stands_apart(seen: list[_Sighting], records: int, terms: frozenset[str]) -> bool:
    """Bold and italic mostly mark the query's words, so they must hold one position in every record to count."""
    if len(seen) < 0.8 * records or any(item.linked or item.in_price for item in seen):
        return False
    texts = [item.text.lower() for item in seen]
    if all(item.alone for item in seen):
        return not _in_heading(seen[0].place.path)
    if records < 2 or share(texts, lambda text: _is_term(text, terms)) > 0.5 or _in_heading(seen[0].place.path):
        return False
    if any(item.after.startswith((":", "：")) for item in seen):
        return False
    return len({item.before for item in seen}) == 1 or (len(set(texts)) > 2 and not any(item.after for item in seen))


def _in_heading(path: str) -> bool:
    return any(name.partition(".")[0] in HEADING_TAGS for name in stem(path).split(" > "))


def _are_names(texts: list[str], records: int) -> bool:
    """Whether texts that end in a colon differ from record to record, as the names of speakers do."""
    return records > 3 and len(set(texts)) > 0.6 * len(texts)


def _is_title(path: str, values: list[Value]) -> bool:
    return _in_heading(path) or 2 * sum(bool(value.link) for value in values) > len(values)


def _are_labels(values: list[Value], records: int, repeated: bool) -> bool:
    """Labels recur from record to record, and each stands first in a pair."""
    texts = [value.text.rstrip(":： ") for value in values]
    if share(texts, is_label) < 0.9 or any(value.link for value in values):
        return False
    steps = stem(values[0].place.path).split(" > ")
    recur = len(set(texts)) <= len(texts) / 2 or (records < 3 and repeated)
    if any(name.partition(".")[0] in ("dt", "th") for name in steps[-2:]):
        return recur
    named = any(word in steps[-1].lower() for word in ("label", "key", "term"))
    if not recur or not (repeated or (named and records > 1)) or (records < 2 and not named):
        return False
    return all(_opens_pair(value) for value in values)


def _opens_pair(value: Value) -> bool:
    element = value.place.element
    parent = None if element is None else element.getparent()
    if element is None or parent is None or parent[0] is not element or has_words(parent.text or ""):
        return False
    return len(parent) + has_words(element.tail or "") == 2


def _separator(texts: list[str]) -> str:
    for bar in (" · ", " | ", " • ", "｜"):
        if sum(bar in text for text in texts) >= 0.6 * len(texts) and max(map(len, texts)) < 300:
            return bar
    # A dash also joins ranges and clauses; beside a date, and only one, it divides.
    for dash in (" - ", " – ", " — ", " / "):
        even = len({text.count(dash) for text in texts}) == 1 and dash in texts[0]
        if even and all(sum(map(is_date, text.split(dash))) == 1 for text in texts):
            return dash
    return ""


def _labels_within(texts: list[str], separator: str, records: int, terms: frozenset[str]) -> tuple[set[str], bool]:
    """The labels that recur, since prose has colons too; and whether nearly every text here opens with a label."""
    pieces = [piece.strip() for text in texts for piece in (text.split(separator) if separator else [text])]
    found = [[match for match in labels_in(piece) if (match[1] or match[2]).lower() not in terms] for piece in pieces]
    opening = [matches[0][1] for matches in found if matches and not matches[0].start()]
    if records == 1:
        return set(), bool(opening) and max(map(len, pieces)) < 120
    counts = Counter(match[1] or match[2] for matches in found for match in matches)
    throughout = sum(counts[label] > 1 for label in opening) >= 0.8 * len(pieces)
    least = max(2, (0.2 if fmean(map(len, pieces)) < 80 else 0.6) * min(len(pieces), records))
    return {label for label, count in counts.items() if count >= least}, throughout
