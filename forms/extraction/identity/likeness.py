"""How two rows differ, and so whether they are likely to be one record."""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto

from ..markup.links import canonical
from ..texts.elision import are_one_text
from ..texts.kinds import is_date, is_excerpt, is_number, is_relative_time, look_of, terms_of
from ..wrapper import Wrapper
from .ids import Fields

LONG_TEXT = 80  # characters, from which a value is running text
_COUNT = re.compile(r"(\D{0,12}?)(\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(\D{0,12})")
_TICKING = re.compile(
    r"\b(?:views?|viewed|hits|visits|reads|clicks|downloads|likes|votes|comments|replies|updated|modified|aufrufe)\b"
    r"|浏览|瀏覽|点击|點擊|阅读|閱讀|访问|訪問|下载|下載|人气|人氣|点赞|评论|評論|回复|更新|修改|閲覧"
)


class Difference(Enum):
    """What kind of value differs."""

    TICK = auto()  # one that the site calls a counter, or the time of an update
    RISE = auto()  # a whole number that has grown, or a later time of the same day
    ASKED = auto()  # a code, which the new row was searched for by
    SNIPPET = auto()
    NUMBER = auto()
    DATE = auto()
    WORDS = auto()


Differences = dict[str, Difference]


def is_link(text: str) -> bool:
    return text.startswith(("http://", "https://", "file:"))


def may_count(text: str) -> bool:
    return bool(_COUNT.fullmatch(text))


def is_alike(old: Fields, new: Fields) -> bool:
    """False for a record that is laid out anew, whose values cannot be compared by their columns' names."""
    return 2 * len(old.keys() & new.keys()) >= min(len(old), len(new))


def may_be_reworded(one: str, other: str) -> bool:
    """Whether two texts may be one value, as a list and as a page of its own show it."""
    return look_of(one) != look_of(other) or one in other or other in one


def differences(old: Fields, new: Fields, wrapper: Wrapper, terms: Collection[str] = ()) -> Differences:
    """Of the texts that both have, less those known to follow the query. `terms` are the new row's query's."""
    return {} if old == new else dict(each_difference(old, new, wrapper, terms))


def each_difference(
    old: Fields, new: Fields, wrapper: Wrapper, terms: Collection[str] = ()
) -> Iterator[tuple[str, Difference]]:
    for name, text in new.items():
        before = old.get(name, text)
        if (
            before == text
            or is_link(text)
            or (name in wrapper.changing and name not in (wrapper.witness, *wrapper.key))
        ):
            continue
        if are_one_text(before, text) is False and not (is_relative_time(before) or is_relative_time(text)):
            yield name, _kind(name, before, text, terms)


def _kind(name: str, old: str, new: str, terms: Collection[str]) -> Difference:
    if _TICKING.search(f"{name} {new if may_count(new) else ''}".lower().replace("_", " ")) and re.search(r"\d", new):
        return Difference.TICK
    if is_date(new):
        return Difference.RISE if ":" in new and old[:10] == new[:10] and old < new else Difference.DATE
    if (
        terms
        and len(new) > 3
        and re.search(r"\d", new)
        and terms_of([new]) == terms
        and not terms_of([old]) >= set(terms)
    ):
        return Difference.ASKED
    if 0 < growth(old, new) <= 100 and not re.fullmatch(r"(?:19|20)\d\d\D?", new) and new not in terms:
        return Difference.RISE
    if is_number(new) or may_count(new):
        return Difference.NUMBER
    echoes = " " in new and any(term in new.lower() and term not in old.lower() for term in terms)
    is_snippet = echoes or max(len(old), len(new)) >= LONG_TEXT or is_excerpt(old + new)
    return Difference.SNIPPET if is_snippet else Difference.WORDS


def growth(old: str, new: str) -> int:
    """By how much a count has grown; 0 unless both are counts in the same words."""
    before, after = _COUNT.fullmatch(old), _COUNT.fullmatch(new)
    if not before or not after or (before[1], before[3].rstrip("s")) != (after[1], after[3].rstrip("s")):
        return 0
    return int(after[2].replace(",", "")) - int(before[2].replace(",", ""))


def is_moved(old: str, new: str, wrapper: Wrapper) -> bool:
    """Whether the new link may be the old one, moved, and not a neighbour's, which differs in just what names it."""
    before, after = (re.split("[/?&#]", canonical(url, wrapper.passing))[1:] for url in (old, new))
    if len(before) != len(after):
        return True
    changed = [(a, b) for a, b in zip(before, after, strict=True) if a != b]
    usual = set(re.split("[/?&]", wrapper.link_shape))
    numbers = [re.findall(r"\d+", " ".join(parts)) for parts in (before, after)]
    naming = [part for part in before if part not in usual][-1:]
    keeps_name = all(part in after for part in naming) and (len(changed) == 1 or any(map(str.isdigit, "".join(naming))))
    return keeps_name or bool(numbers[0] and numbers[0] == numbers[1]) or any(a in usual for a, _ in changed)
