"""The parameters of a record's link that belong to the query or the visit, and that it can do without."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote_plus

from ...words import vocabulary
from ..markup.links import FRAGMENT, canonical, parameters, without
from ..texts.kinds import share
from .sightings import KeyOf, Sightings, counts_up

USUAL = 0.8  # of the links


def link_key(name: str, passing: Sequence[str]) -> KeyOf:
    return lambda row: canonical(row[name], passing) if name in row else ""


def passing_parameters(study: Sightings, link: str) -> list[str]:
    pages = [[parameters(row[link]) for row in page.rows if link in row] for page in study.pages]
    names = dict.fromkeys(name for page in pages for found in page for name in found)
    again = [[parameters(row.get(link, "")) for row in pair] for pair in study.sighted_again()] if names else []
    dropped: list[str] = []
    for name in sorted(names, key=lambda item: item.lower() not in vocabulary.ECHO_PARAMETERS):
        moved = 2 * sum(first.get(name) != second.get(name) for first, second in again) > len(again) > 1
        columns = [[found[name] for found in page if name in found] for page in pages]
        is_usual = sum(map(len, columns)) > USUAL * sum(map(len, pages))  # an advertisement's link may lack it
        columns = columns if is_usual else [[found.get(name, "") for found in page] for page in pages]
        seems = moved or _seems_passing(study, name, columns)
        if seems and study.tells_apart(link_key(link, [*dropped, name])):
            dropped.append(name)
    return dropped


def without_echoes(url: str, passing: Sequence[str], typed: Iterable[str]) -> str:
    """The link to export. Other passing parameters stay, since the page may not open without them."""
    if not passing:
        return without(url)
    found, conventional = parameters(url), vocabulary.ECHO_PARAMETERS
    return without(
        url, [name for name in passing if name.lower() in conventional or _echoes(found.get(name, ""), typed)]
    )


def _echoes(value: str, typed: Iterable[str]) -> bool:
    return not _words(unquote_plus(value)).isdisjoint(_words(" ".join(typed)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def refines_the_search(study: Sightings, link: str, passing: Sequence[str]) -> bool:
    """Whether a link repeats the query and moves with it, as "more from this section" does. It is no record's value."""
    key_of = link_key(link, passing)
    again = [(first, second) for first, second in study.sighted_again() if link in first and link in second]
    rows = [(row, page.typed) for page in study.pages for row in page.rows if link in row and page.typed]
    carrying = sum(any(_echoes(value, typed) for value in parameters(key_of(row)).values()) for row, typed in rows)
    moved = sum(key_of(first) != key_of(second) for first, second in again)
    return carrying > USUAL * len(rows) and 2 * moved > len(again)


def _seems_passing(study: Sightings, name: str, columns: list[list[str]]) -> bool:
    conventional = name.lower() in vocabulary.ECHO_PARAMETERS
    long = [column for column in columns if len(column) > 1]
    values = {value for column in columns for value in column}
    if long and all(counts_up(column) for column in long) and name != FRAGMENT and name[-2:].lower() != "id":
        return conventional or len({column[0] for column in long}) < len(long) or long[0][0] in ("0", "1")
    if any(len(set(column)) > 1 for column in long):
        return conventional and share(values, _is_token) == 1
    typed = {value.lower() for page in study.pages for value in page.typed}
    echoed = any(unquote_plus(value).lower() in typed for value in values if value)
    if not long:
        return conventional and (echoed or share(values, _is_token) == 1)
    return conventional or echoed or len(values) > 1 or share(values, _is_token) == 1


def _is_token(value: str) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z0-9]{12,}", value))
