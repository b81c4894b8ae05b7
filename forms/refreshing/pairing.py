"""Pairs the records that seem added with those that seem gone, where the two are one record that has changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from ..extraction.identity.ids import Fields, Identifier
from ..extraction.identity.likeness import is_link
from ..extraction.texts.codes import are_codes
from ..extraction.wrapper import Wrapper
from .changes import changed_columns

DISTINCT_SHARE = 0.95  # of the records, that the values which a pair shares must tell apart
MOST_SHARING = 50  # records with a value, beyond which it is no lead


def successors(
    gone: Mapping[str, Fields], added: Mapping[str, Fields], others: Mapping[str, Fields], wrapper: Wrapper
) -> dict[str, str]:
    """The earlier id of each added record that has one. What they share must be enough to name a record."""
    rows = list({frozenset(row.items()): row for row in (*gone.values(), *others.values())}.values())
    texts = [name for name in _columns(rows) if name not in wrapper.changing]
    is_named = bool(wrapper.key) and not wrapper.open_key and wrapper.key != [wrapper.link]

    @cache
    def holders(names: tuple[str, ...]) -> Counter[tuple[str | None, ...]]:
        return Counter(tuple(map(row.get, names)) for row in rows)

    def is_code(name: str) -> bool:
        values = {value for (value,) in holders((name,)) if value}
        return len(values) >= DISTINCT_SHARE * len(rows) and are_codes(name, values, name == texts[0])

    codes = set(wrapper.key) if is_named else set(filter(is_code, texts))

    def likeness(old: Fields, new: Fields) -> int:
        changed = set(changed_columns(old, new, wrapper))
        shared = tuple(name for name in texts if name in old and name not in changed)
        edited = changed.intersection(texts)
        has_code = not codes.isdisjoint(shared) and not is_named
        # Another link and another text are another record, unless a code says otherwise.
        if not has_code and (codes & changed or (edited and wrapper.link in changed) or len(edited) > len(shared)):
            return 0
        counts = holders(shared)
        is_unique = len(counts) >= DISTINCT_SHARE * len(rows) and counts[tuple(map(old.get, shared))] == 1
        return len(shared) * is_unique

    scored = [(likeness(gone[old], added[new]), new, old) for new, old in _leads(gone, added, texts)]
    pairs: dict[str, str] = {}
    taken: set[str] = set()
    for score, new, old in sorted(scored, reverse=True):
        if score and new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def _columns(rows: list[Fields]) -> Iterator[str]:
    return iter(dict.fromkeys(name for row in rows for name, text in row.items() if not is_link(text)))


def _leads(gone: Mapping[str, Fields], added: Mapping[str, Fields], names: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs that share a rare value."""
    sharing: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for key, row in gone.items():
        for name in row.keys() & names:
            sharing[name, row[name]].append(key)
    for key, row in added.items():
        groups = sorted(filter(None, map(sharing.get, row.items())), key=len)[:2]
        yield from ((key, old) for old in {old for group in groups if len(group) <= MOST_SHARING for old in group})


def displaced(changed: Mapping[str, Fields], added: Mapping[str, Fields], wrapper: Wrapper) -> dict[str, str]:
    """Added records that are just what another was, whose id a newcomer with the same key took by coming first."""
    identify = Identifier(wrapper)
    by_key = {identify(was): key for key, was in changed.items()}
    pairs = ((new, by_key.get(identify(row))) for new, row in added.items())
    firsts = {old: new for new, old in pairs if old and not changed_columns(changed[old], added[new], wrapper)}
    return {new: old for old, new in firsts.items()}
