"""Names for columns: the site's own where it gives one, else from its markup, else from what the values are."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from ...analysis.labels import Labels, trimmed
from ...html.text import text_of
from ...parser import Document
from ...words import fields, vocabulary
from ..markup.elements import name_words
from ..markup.linked_data import PREFIX
from ..markup.runs import BODY, in_heading, is_struck, stem
from ..markup.sources import HEADINGS
from ..texts.kinds import (
    is_action,
    is_address,
    is_code,
    is_date,
    is_label,
    is_number,
    is_price,
    is_prose,
    is_size,
    share,
)
from ..texts.spans import kind_of, unit_of

_EMPTY_WORDS = vocabulary.STYLE_WORDS | vocabulary.RESULT_WORDS | vocabulary.ITEM_WORDS | vocabulary.STYLE_PREFIXES
_ROLES = (("price", is_price), ("date", is_date), ("size", is_size), ("number", is_number), ("code", is_code))
_WORDED_ROLES = ("category", "text")
VAGUE_ROLES = (*_WORDED_ROLES, "number", "code", "year")
_SIGNS = {"email": "@", "title": r"[^\W\d]"} | dict.fromkeys(
    ("date", "time", "year", "price", "phone", "number"), r"\d"
)
_ONSET = r"(?:s?[cpt]h?[lr]?|s?qu|[bfg][lr]|[dw]r|[sw]h|s[klmnw]|tw|[b-df-hj-np-tv-z])?"
_SPOKEN = rf"(?=.{{3,13}}$){_ONSET}(?:[aeiouy][b-df-hj-np-tv-xz]{{0,4}})+"
# What CSS modules append to a name: four or five letters in mixed case that spell no words, as "docNo" does.
_MODULE_HASH = re.compile(r"_+(?=[A-Za-z]{4,5}$)(?![a-z]{2,}[A-Z][a-z]+$)(?=.+[A-Z])(?=.*[a-z]).*")
CLASS_REACH = 3  # steps of a path

Words = tuple[str, ...]
Menus = dict[str, set[str]]  # the options of a page's menus, by label


@dataclass
class Clues:
    """What the pages say about the values, beside the values themselves."""

    wording: set[str] = field(default_factory=set)  # the texts that stand as a control or a label does
    leads: set[str] = field(default_factory=set)  # those of them that introduce a value
    units: set[str] = field(default_factory=set)  # words that follow a number
    hints: dict[str, str] = field(default_factory=dict)  # names from attributes and icons, by path
    menus: Menus = field(default_factory=dict)


def is_title(source: str) -> bool:
    words = {word for name in stem(source).split(" > ")[-2:] for word in name_words(name.partition(".")[2])}
    return in_heading(source) or bool(words & vocabulary.TITLE_WORDS)


def markup_name(source: str, reach: int = 2) -> str:
    """The last telling word or two of the nearest class name."""
    if source.startswith(PREFIX):
        return "_".join(name_words(source.rpartition(".")[2].removeprefix(PREFIX)))
    for name in reversed(stem(source).split(" > ")[-reach:]):
        words = [word for word in _class_words(name) if word not in _EMPTY_WORDS and (len(word) > 2 or word == "id")]
        if words and words[-1] in vocabulary.SUMMARY_WORDS:
            return "summary"
        if words:
            return words[-1] if words[-1] in vocabulary.FIELD_WORDS else "_".join(words[-2:])
    return ""


def role_name(source: str, texts: Collection[str], others: Collection[str] = ()) -> str:
    """The values decide. A class name is taken only if it fits them, and none of the `others` sources has it too."""
    if source in HEADINGS:
        return HEADINGS[source]
    if source.startswith(PREFIX):
        return markup_name(source) or "text"
    if source.endswith(BODY):
        return "text"
    role = _role(texts)
    if role == "price" and is_struck(source):
        return "old_price"
    own, shared = _classes(source, others)
    names = [name for words in own for name in _field_names(words, role)]
    if role in VAGUE_ROLES:
        names += ["_".join(words[-2:]) for words in (*own, *shared) if _are_plain_words(words)]
    return next((name for name in names if _fits(name, role, texts)), role)


def _role(texts: Collection[str]) -> str:
    texts = [re.sub(r"^\((.+)\)$", r"\1", text.strip("\ufeff")) for text in texts]
    kind = kind_of(texts)
    if kind == "url" or share(texts, is_address) >= 0.8:
        return "display_url"
    if kind == "code" and share(texts, re.compile(r"(?:0\d|1[0-2])-[0-3]\d").fullmatch) == 1:
        return "date"
    if kind == "count":
        return re.sub(r"^[个個次条條篇人](?=[^\x00-\x7f]{2}$)", "", "_".join(unit_of(texts).lower().split()))
    if role := kind or next((name for name, test in _ROLES if share(texts, test) >= 0.8), ""):
        return role
    if is_prose(texts):
        return "summary"
    return "category" if len(set(texts)) <= len(texts) / 3 else "text"


def _classes(source: str, others: Collection[str]) -> tuple[list[Words], list[Words]]:
    """The telling words of the elements around this value alone, and of those that few others have; nearest first."""
    steps = stem(source).split(" > ")
    elsewhere = Counter(step for other in others for step in set(other.split(" > ")))
    openings = Counter(words[0] for step in {*elsewhere, *steps} if len(words := _class_words(step)) > 1)
    own: list[Words] = []
    shared: list[Words] = []
    for distance, step in enumerate(reversed(steps[-CLASS_REACH:])):
        words = _class_words(step)
        is_prefixed = len(words) > 1 and openings[words[0]] > (4 if _are_plain_words(words[:1]) else 1)
        words = tuple(
            word for word in words[is_prefixed:] if word not in _EMPTY_WORDS and (len(word) > 2 or word == "id")
        )
        if words and (not elsewhere[step] or (not distance and words[-1] in fields.FIELD_NOUNS)):
            own.append(words)
        elif words and elsewhere[step] < 2 and words[-1] not in ("title", "name"):  # those are the other value's
            shared.append(words)
    return own, shared


def _class_words(step: str) -> Words:
    name = "" if step.startswith("[") else _MODULE_HASH.sub("", step.partition(".")[2])
    base, _, modifier = name.rpartition("__")[2].partition("--")
    is_field = not fields.FIELD_NOUNS.isdisjoint(name_words(modifier)[-1:]) or modifier.startswith("name-")
    return name_words(modifier.removeprefix("name-") if is_field else base)


def _field_names(words: Words, role: str) -> Iterator[str]:
    """The names that these words offer, the fullest first."""
    last = words[-1]
    if last in vocabulary.SUMMARY_WORDS:
        yield "summary"
    if last in vocabulary.FIELD_WORDS:
        yield last
    is_named = not fields.FIELD_NOUNS.isdisjoint(words[-2:]) or (role == "date" and last.endswith("ed"))
    if is_named and _are_plain_words(words[-2:]):
        yield "_".join(words[-2:])
    yield from (word for word in reversed(words) if word in fields.FIELD_NOUNS)


def _fits(name: str, role: str, texts: Collection[str]) -> bool:
    words = name.split("_")
    if role == "date":
        return not fields.DATE_NOUNS.isdisjoint(words) or name.endswith("ed")
    if role == "price":
        return not fields.MONEY_NOUNS.isdisjoint(words)
    if role == "summary":
        return words[-1] in vocabulary.FIELD_WORDS | fields.PROSE_NOUNS and words[-1] not in _SIGNS
    if role in ("display_url", "email", "phone") or (words[-1] in fields.PROSE_NOUNS and role not in _WORDED_ROLES):
        return role in words
    return all(share(texts, re.compile(_SIGNS[word]).search) >= 0.5 for word in words[-1:] if word in _SIGNS)


def _are_plain_words(words: Sequence[str]) -> bool:
    """Unlike a library's prefix or an abbreviation, which is short or cannot be spoken, and a word for looks."""
    unknown = [word for word in words if word not in fields.FIELD_NOUNS]
    if len(unknown) == len(words) and (len(words) > 2 or max(map(len, words)) < 4):
        return False
    return all(word not in fields.LOOKS and re.fullmatch(_SPOKEN, word) for word in unknown)


def worded_name(texts: Collection[str], links: Collection[str]) -> str:
    """For plain words that nothing else names: by where they link to, or by how they are worded."""
    places = Counter(word for url in links for word in set(name_words(url.split("/", 3)[-1].partition("=")[0])[:2]))
    linked = (fields.LINKED.get(word) for word, count in places.items() if count >= 0.9 * len(texts))
    sample = [text for text in list(texts)[:60] if len(text) < 100]
    worded = (name for name, form in fields.WORDED.items() if share(sample, re.compile(form).fullmatch) >= 0.7)
    return next(filter(None, chain(linked, worded)), "")


def lead_name(lead: str) -> str:
    """From the words before a value: "Filed on" names it, "Posted by" names an author, and "in" names nothing."""
    words = lead.rstrip(" :：#").split()
    lower = [word.lower() for word in words]
    if not words or len(words) > 3 or not is_label(" ".join(words)) or is_action(lead):
        return ""
    if lower[-1] in fields.BY_WORDS:
        return "author" if fields.AUTHORING_WORDS.issuperset(lower[:-1]) else " ".join(words)
    name = " ".join(words[:-1] if lower[-1] in ("on", "at") else words)
    is_short = len(name) < 4 and name.isascii() and name.islower() and name not in fields.REGISTERS
    return "" if name.lower() in fields.CONNECTIVES or is_short else name


def menus_of(documents: Iterable[Document]) -> Menus:
    menus: Menus = {}
    for document in documents:
        labels = Labels(document.root)
        for menu in document.root.iter("select"):
            if is_label(label := trimmed(labels.of(menu))):
                menus.setdefault(label, set()).update(text_of(option) for option in menu.iter("option"))
    return menus


def menu_name(texts: Collection[str], menus: Menus) -> str:
    """A column that holds the options of one of the search form's menus is called what the menu is."""
    if share(texts, is_number) > 0.5:
        return ""
    return next((label for label, options in menus.items() if share(texts, options.__contains__) >= 0.9), "")


def unused(name: str, taken: Collection[str]) -> str:
    folded = {item.casefold() for item in taken}
    candidates = (name if count == 1 else f"{name}_{count}" for count in range(1, len(folded) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in folded)
