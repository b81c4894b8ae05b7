"""The parameters of a record's link that belong to the query or the visit, and that it can do without."""

import re
from collections.abc import Sequence
from urllib.parse import unquote_plus

from ...words import vocabulary
from ..markup.links import FRAGMENT, canonical, parameters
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
