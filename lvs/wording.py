"""A topic as a person words it: a phrase, and perhaps some examples of what it covers."""

import re
from dataclasses import dataclass

from .stems import query_stems

Terms = dict[str, float]

_BEFORE_EXAMPLES = re.compile(
    r"(?<!:):(?=\s)|：|(?<=[^\x00-\x7f]):|\s[-–]\s|—+|(?<=\s)\(|（|\b(?:such as|for example|for instance|including)\b|"
    r"\be\.g\.|比如|例如|包括|诸如|諸如",
    re.IGNORECASE,
)
_BETWEEN_ITEMS = re.compile("[,，、;；]")
_CONJUNCTION = re.compile(r"\b(?:and|or)\b|以及|或者|(?<=\w\w)[和与與及或](?=\w\w)", re.IGNORECASE)
# What people say around a topic, and pages do not. An opening word may be the topic elsewhere, as in "social work".
_OPENING = re.compile(
    r"^\s*(using|making|getting|finding( out)?|working with|(kinds|sorts|types|ways) (of|to)|pages (on|about))\s",
    re.IGNORECASE,
)
_TALK = frozenset(
    query_stems(
        """all also any anything between do does each etc everything how i may me more my other our out same should so
        some something stuff them there they things up various we what when where which who why
        把 用 给 做 里 等 等等 各种 各类 出来 起来 如何 怎样 相关 有关 方面 所有 我 想 使用 进行"""
    )
)


@dataclass(frozen=True)
class Wording:
    names: tuple[Terms, ...]  # each names the whole topic
    examples: tuple[Terms, ...]  # each names a part of it, and may be a word that other topics use too


def read_wording(text: str) -> Wording | None:
    """None where the text gives no examples, and so is a plain list of alternatives."""
    head, *rest = _BEFORE_EXAMPLES.split(text)
    names, examples = _items(_BETWEEN_ITEMS.split(head)), []
    for at, part in enumerate(rest, 1):
        items = _BETWEEN_ITEMS.split(part)
        if at < len(rest) and re.search("[;；][^,，、]*$", part):  # the topic again, as in another language
            names += _items([items.pop()])
        examples += _items([half for item in items for half in _CONJUNCTION.split(item)])
    # Either half of "dates and times" is enough.
    names += _items(_CONJUNCTION.split(head)) if _CONJUNCTION.search(head) else []
    return Wording(tuple(names), tuple(examples)) if names and examples else None


def _items(texts: list[str]) -> list[Terms]:
    telling = ([term for term in query_stems(_OPENING.sub("", text)) if term not in _TALK] for text in texts)
    return [dict.fromkeys(terms, 1.0) for terms in telling if terms]
