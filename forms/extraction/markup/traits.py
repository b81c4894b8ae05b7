"""What the values of a source are like, so that one of them is known again where it stands in another place."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from ..texts.kinds import look_of
from .runs import stem
from .sources import Sources, texts_of

SAMPLE = 400  # rows
MOST_TRAITS = 40
FEW = 8  # values, among which a trait counts though only one has it
_WEIGHTS = {"=": 2.0, "~": 1.0, "^": 1.0, "#": 0.25}  # the whole text, its last word, its look, its length
_CLOSED = "!"  # a few values take turns, so another is unlikely
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=4096)
def _traits(text: str) -> tuple[str, ...]:
    masked = _DIGIT.sub("9", text.lower()).replace("|", "/")
    ending = masked.rpartition(" ")[2] if masked.isascii() or " " in masked else masked[-1]
    found = [f"^{look_of(text[:40].replace('|', '/'))}", f"#{len(text).bit_length()}"]
    if len(text) < 40:
        found += [f"~{ending}"] * (ending != masked) + [f"={masked}"]
    return tuple(found)


def learn_traits(rows: Sequence[Sources]) -> dict[str, str]:
    """By source. Like elements that share values, as "from" and "to" do, cannot be told apart by them."""
    texts: dict[str, list[str]] = defaultdict(list)
    for row in {tuple(row.values()): row for row in rows[:: len(rows) // SAMPLE + 1]}.values():
        for source, text in texts_of(row).items():
            texts[source].append(text)
    found = {source: _common(values) for source, values in texts.items()}
    alike: dict[str, list[str]] = defaultdict(list)
    for source in texts:
        alike[stem(source)].append(source)
    for one, other in (pair for sources in alike.values() for pair in combinations(sources[:12], 2)):
        values = set(texts[one]), set(texts[other])
        if len(values[0] & values[1]) > max(1, 0.1 * min(map(len, values))):
            found[one] = found[other] = (found[one] | found[other]) - {_CLOSED}
    return {source: "|".join(sorted(traits)) for source, traits in found.items()}


def _common(texts: list[str]) -> set[str]:
    counts = Counter(trait for text in texts for trait in _traits(text))
    common = {trait for trait, count in counts.most_common(MOST_TRAITS) if count > 1 or len(texts) < FEW}
    values = {trait for trait in common if trait[0] == "="}
    is_closed = len(texts) >= FEW and len(values) > 1 and sum(counts[value] for value in values) > 0.95 * len(texts)
    return common | {_CLOSED} if is_closed else common


@lru_cache(maxsize=1024)
def _parsed(traits: str) -> frozenset[str]:
    return frozenset(traits.split("|"))


def fit(text: str, traits: str) -> float:
    """About 1 for a text that only looks like the values, and about 3 for one of them or one of their pattern."""
    known, own = _parsed(traits), _traits(text)
    return sum(_WEIGHTS[trait[0]] for trait in own if trait in known) - (_CLOSED in known and own[-1] not in known)
