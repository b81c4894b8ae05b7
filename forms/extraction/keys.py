"""Learns what tells records apart, and what about them changes with the query, from sightings on several pages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from urllib.parse import unquote_plus

from ..words import CHANGES, says
from . import vocabulary
from .identity import Fields
from .kinds import is_date, is_excerpt, is_number, is_relative_time, is_score, look_of, share, terms_of
from .links import FRAGMENT, canonical, parameters, template, without
from .markup import name_words
from .naming import HEADING, site_name
from .values import LINK
from .wrapper import Wrapper

_KeyOf = Callable[[Fields], str]


@dataclass(frozen=True)
class Sighted:
    """The records of one page."""

    rows: list[Fields]
    typed: tuple[str, ...]
    marked: bool = False  # the page highlights the query's words


def learn_key(wrapper: Wrapper, pages: Sequence[Sighted]) -> list[str]:
    """Fills in the wrapper's key and all that goes with it. Returns the columns that only describe the query."""
    study = _Study(wrapper, pages)
    links = sorted((name for name in study.links if study.filled(name) >= 0.8), key=lambda name: name != "title_url")
    wrapper.passing = sorted({name for link in links for name in study.passing(link)})

    def key_of(name: str) -> _KeyOf:
        return link_key(name, wrapper.passing) if name in links else lambda row: row.get(name, "")

    own = [name for name in links if study.tells_apart(key_of(name))]
    wrapper.link = next((name for name in own if not study.acts(name)), "")
    wrapper.link_shape = template({without(url, wrapper.passing) for url in study.values(wrapper.link)})
    lasting = [name for name in ([wrapper.link] if wrapper.link else own[:1]) if study.lasts(key_of(name))]
    identifiers = (name for name in study.plain if study.is_identifier(name) and study.tells_apart(key_of(name)))
    shown = (name for name in study.addresses if study.filled(name) == 1 and study.tells_apart(key_of(name)))
    key = wrapper.key or lasting or [name for name in [next(identifiers, "") or next(shown, "")] if name]
    compared = study.compare(key_of(key[0]) if len(key) == 1 else study.guess_key())
    changing = {name for name, differs in compared.items() if sum(differs) > max(0.2 * len(differs), 1)}
    changing |= set() if key else study.snippets()
    wrapper.changing = [name for name in wrapper.columns() if name in changing | study.suspect]
    if len(key) == 1 and not wrapper.key:
        wrapper.witness = study.witness([name for name in study.plain if name not in (*key, *changing)])
    wrapper.open_key = not key
    unnamed = (name for name in study.plain if name not in study.headed and wrapper.link)
    wrapper.looks = {name: " ".join(sorted(set(map(look_of, study.values(name)[:200])))[:12]) for name in unnamed}
    wrapper.key = key or study.steady_columns(wrapper.changing)
    if not key:
        # A text that might have been a snippet and has proved steady keeps apart records that share all else.
        steady = (name for name, differs in compared.items() if len(differs) > 4 and not any(differs))
        wrapper.witness = next((name for name in sorted(steady) if name.startswith("summary")), "")
    return [name for name in study.texts if name not in wrapper.key and study.is_noise(name, name in changing)]


def link_key(name: str, passing: Sequence[str]) -> _KeyOf:
    return lambda row: canonical(row[name], passing) if name in row else ""


def _columns_key(names: list[str]) -> _KeyOf:
    return lambda row: "\x1f".join(row.get(name, "") for name in names)


class _Study:
    def __init__(self, wrapper: Wrapper, pages: Sequence[Sighted]) -> None:
        self.pages = [page for page in pages if page.rows]
        self.rows = [row for page in self.pages for row in page.rows]
        sources = {column.name: column.sources[0] for pattern in wrapper.patterns for column in pattern.columns}
        names = [name for name in wrapper.columns() if self.values(name)]
        headers = {name for pattern in wrapper.patterns for name in pattern.captions.values()}
        constants = {source: text for pattern in wrapper.patterns for source, text in pattern.constants.items()}
        self.captions = {name: constants.get(source.removesuffix(LINK), "") for name, source in sources.items()}
        self.links = [name for name in names if sources.get(name, "").endswith(LINK)]
        self.texts = [name for name in names if not name.endswith("_url") and name not in self.links]
        self.addresses = [
            name for name in names if name == "display_url" and not any(map(is_excerpt, self.values(name)))
        ]
        self.groups = {name for name in names if sources.get(name) == HEADING}
        self.headed = {name for name in names if name not in sources or site_name(sources[name]) or name in headers}
        counting = {name for name in self.texts if self._counts_rows(name)}
        self.ranks = {name for name in counting if self._is_rank(name)}
        self.counting = self.ranks | {name for name in counting if name.lower() not in vocabulary.SURE_IDENTIFIERS}
        self.suspect = self.counting | self.groups | {name for name in self.texts if self._may_change(name)}
        self.plain = [name for name in self.texts if name not in self.suspect]

    def values(self, name: str) -> list[str]:
        return [row[name] for row in self.rows if name in row]

    def filled(self, name: str) -> float:
        return len(self.values(name)) / len(self.rows)

    def _may_change(self, name: str) -> bool:
        values = self.values(name)[:200]
        if name.lower() in vocabulary.QUERY_NAMES or share(values, is_relative_time) > 0.2:
            return True
        is_summary = name.startswith("summary") and name not in self.headed
        return name != "title" and (is_summary or share(values, is_excerpt) > 0.25)

    def _counts_rows(self, name: str) -> bool:
        """Whether the column counts up from 1 through every page, as row numbers do, and ids in order."""
        columns = [[row.get(name, "").strip("#.()[]、 ") for row in page.rows] for page in self.pages]
        return all(map(_counts_up, columns)) and any(column[0] == "1" for column in columns) and len(self.rows) > 1

    def _is_rank(self, name: str) -> bool:
        """Unlike ids, row numbers start again with each query."""
        starts = (page.rows[0] for page in self.pages if page.rows[0][name].strip("#.()[]、 ") == "1")
        firsts = {tuple(row.get(other) for other in self.texts if not self._may_change(other)) for row in starts}
        return len(firsts) > 1 or name.lower().rstrip(".") in vocabulary.RANK_NAMES or name not in self.headed

    def _outline(self, row: Fields) -> tuple[str, ...]:
        return tuple(row.get(name, "") for name in self.plain)

    def tells_apart(self, key_of: _KeyOf) -> bool:
        """Whether rows that share the key are one record: alike on one page, and mostly alike on two."""
        seen: dict[str, tuple[int, tuple[str, ...]]] = {}
        clashes = 0
        title = self.plain.index("title") if "title" in self.plain and "title" not in self.headed else None
        for index, page in enumerate(self.pages):
            for row in page.rows:
                if key := key_of(row):
                    outline = self._outline(row)
                    where, first = seen.setdefault(key, (index, outline))
                    pairs = [(a, b) for a, b in zip(first, outline, strict=True) if a and b and key not in (a, b)]
                    differing = sum(a != b for a, b in pairs)
                    worded = any(a != b and not is_number(a) for a, b in pairs)
                    # What stands under one title may be a snippet and a count of matches, which follow the query.
                    retitled = title is None or not first[title] or first[title] != outline[title]
                    clashes += differing > 0 if where == index else retitled and worded and 2 * differing >= len(pairs)
        return not clashes and (len(seen) > 1 or len({self._outline(row) for row in self.rows}) == 1)

    def acts(self, link: str) -> bool:
        """Whether following the link might change the site. Such a link may be a key, but is never fetched."""
        words = (set(name_words(url.split("/", 3)[-1])) for url in self.values(link)[:50])
        return says(self.captions.get(link, ""), *CHANGES) or bool(vocabulary.ACTING_WORDS.intersection(*words))

    def lasts(self, key_of: _KeyOf) -> bool:
        """Whether a record keeps this key from page to page, as a link with a token in its path does not."""
        again = self._sighted_again()
        return 2 * sum(key_of(first) != key_of(second) for first, second in again) <= len(again) or len(again) < 3

    def _sighted_again(self) -> list[tuple[Fields, Fields]]:
        """Pairs of rows on different pages that read the same, where no two rows of one page do."""
        seen: dict[tuple[str, ...], Fields] = {}
        pairs = []
        for page in self.pages:
            outlines = {self._outline(row): row for row in page.rows}
            if len(outlines) >= 0.9 * len(page.rows) and self.plain:
                pairs += [(seen[outline], row) for outline, row in outlines.items() if outline in seen]
                seen |= outlines
        return pairs

    def passing(self, link: str) -> list[str]:
        """The parameters of a link that belong to the query or the visit, and that it can do without."""
        pages = [[parameters(row[link]) for row in page.rows if link in row] for page in self.pages]
        names = dict.fromkeys(name for page in pages for found in page for name in found)
        again = [[parameters(row.get(link, "")) for row in pair] for pair in self._sighted_again()] if names else []
        dropped: list[str] = []
        for name in sorted(names, key=lambda item: item.lower() not in vocabulary.ECHO_PARAMETERS):
            moved = 2 * sum(first.get(name) != second.get(name) for first, second in again) > len(again) > 1
            seems = moved or self._seems_passing(name, [[found.get(name, "") for found in page] for page in pages])
            if seems and self.tells_apart(link_key(link, [*dropped, name])):
                dropped.append(name)
        return dropped

    def _seems_passing(self, name: str, columns: list[list[str]]) -> bool:
        conventional = name.lower() in vocabulary.ECHO_PARAMETERS
        long = [column for column in columns if len(column) > 1]
        values = {value for column in columns for value in column}
        if long and all(_counts_up(column) for column in long) and name != FRAGMENT and name[-2:].lower() != "id":
            return conventional or len({column[0] for column in long}) < len(long) or long[0][0] in ("0", "1")
        if any(len(set(column)) > 1 for column in long):
            return conventional and share(values, _is_token) == 1
        typed = {value.lower() for page in self.pages for value in page.typed}
        echoed = any(unquote_plus(value).lower() in typed for value in values if value)
        if not long:
            return conventional and (echoed or share(values, _is_token) == 1)
        return conventional or echoed or len(values) > 1 or share(values, _is_token) == 1

    def is_identifier(self, name: str) -> bool:
        words = re.findall(r"[^\W_]+", name.lower())
        named = not vocabulary.IDENTIFIER_WORDS.isdisjoint(words[-1:]) or name.lower().endswith(
            vocabulary.IDENTIFIER_ENDINGS
        )
        values = self.values(name)
        coded = share(values, lambda text: len(text) <= 40 and text.count(" ") < 2 and not is_date(text)) == 1
        guessed = name in ("number", "code") and name not in self.headed
        # "Code" and "number" may be those of a group, which only many distinct values rule out.
        least = 1 if name.lower() in vocabulary.SURE_IDENTIFIERS else 10
        return named and coded and not guessed and self.filled(name) == 1 and len(set(values)) >= least

    def guess_key(self) -> _KeyOf:
        """For finding sightings of one record where there is no key: its two most varied plain columns."""
        worded = [name for name in self.plain if self.filled(name) > 0.9 and share(self.values(name), is_number) < 0.5]
        short = [name for name in worded if name in self.headed or fmean(map(len, self.values(name))) < 60]
        names = sorted(short, key=lambda name: -len(set(self.values(name))))[:2]
        key_of = _columns_key(names)
        clash = any(
            len({key_of(row) for row in page.rows}) < len({self._outline(row) for row in page.rows})
            for page in self.pages
        )
        return (lambda row: "") if clash else key_of

    def compare(self, key_of: _KeyOf) -> dict[str, list[bool]]:
        """By column, whether it differed each time that another query met a record again."""
        first: dict[str, tuple[int, Fields]] = {}
        differing: dict[str, list[bool]] = defaultdict(list)
        for index, page in enumerate(self.pages):
            for row in page.rows:
                where, earlier = first.setdefault(key_of(row), (index, row))
                if where != index and key_of(row) and self.pages[where].typed != page.typed:
                    for name in row.keys() & earlier.keys() & set(self.texts):
                        differing[name].append(row[name] != earlier[name])
        return differing

    def snippets(self) -> set[str]:
        """Where the site marks the query's words: a text that holds them, and differs when all else is the same."""
        if sum(page.marked for page in self.pages) < 2:
            return set()
        found = set()
        for name in self.plain:
            others = [other for other in self.plain if other != name]
            differs = self.compare(_columns_key(others)).get(name, [])
            distinct = others and self._distinct(others) == self._distinct(self.plain)
            if distinct and sum(differs) > max(2, len(differs) / 2) and fmean(map(len, self.values(name))) > 20:
                found.add(name)
        return found

    def witness(self, names: list[str]) -> str:
        """The most telling of the columns that hold a name: unlike a count, a date or a text, it does not change."""

        def is_name(text: str) -> bool:
            return len(text) < 200 and not is_number(text) and not is_date(text)

        named = (name for name in names if name in self.headed or name.endswith(("title", "name")))
        fit = (name for name in named if self.filled(name) > 0.9 and share(self.values(name)[:100], is_name) > 0.8)
        return max(fit, key=lambda name: (name == "title", len(set(self.values(name)))), default="")

    def steady_columns(self, changing: list[str]) -> list[str]:
        """Every column that stays the same; and doubtful ones too, if two rows of a page differ in nothing else."""
        names = [name for name in self.texts if name not in changing]
        for extra in (name for name in (*changing, *self.links) if name not in self.counting):
            if self._distinct([*names, extra]) > self._distinct(names):
                names.append(extra)
        return names or [name for name in (*self.texts, *self.links) if name not in self.ranks]

    def _distinct(self, names: list[str]) -> int:
        return sum(len({tuple(row.get(name) for name in names) for row in page.rows}) for page in self.pages)

    def is_noise(self, name: str, changes: bool) -> bool:
        if name in self.ranks or name.lower() in vocabulary.QUERY_NAMES:
            return True
        if not changes:
            return (
                name not in self.headed
                and share(self.values(name), lambda text: text[0] in "([（" and is_score(text)) > 0.9
            )
        echoes = [
            terms_of([row[name]]) <= terms_of(page.typed) for page in self.pages for row in page.rows if name in row
        ]
        scored = share(self.values(name), _is_count) > 0.9
        return name in self.groups or (name not in self.headed or "score" in name.lower() if scored else all(echoes))


def _counts_up(values: list[str]) -> bool:
    if not all(value.isdecimal() and len(value) < 9 for value in values):
        return False
    return all(int(second) - int(first) == 1 for first, second in pairwise(values))


def _is_count(text: str) -> bool:
    return (
        is_number(text)
        or is_score(text)
        or bool(re.fullmatch(r"\d+ ?[^\W\d]+", text) and says(text, "found", "counted"))
    )


def _is_token(value: str) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z0-9]{12,}", value))
