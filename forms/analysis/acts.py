"""Links that would change a site if they were followed. A page that is only about such an act is not one."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from lxml.html import HtmlElement

from ..words import BOUNDARY, CHANGES, find_matches, says, tokenize
from ..words.consent import worded
from ..words.markup import named, words_of

_ACTS = ("login", "subscribe", "order", "edit")
_MORE_ACTS = frozenset(
    "like unlike follow unfollow upvote downvote watch unwatch favorite favourite flag approve reject cancel confirm "
    "revoke purge trash undo revert rollback toggle enable disable activate deactivate reset clear buy".split()
)
_TOKENS = re.compile(r"csrf|xsrf|nonce|sesskey|authenticity|^_?token$|formhash", re.IGNORECASE)
_ACTION_NAMES = frozenset("a ac act action cmd command do event func method mod mode op operation r route task".split())
_SCRIPTED = ("data-method", "data-turbo-method", "data-confirm", "hx-post", "hx-put", "hx-patch", "hx-delete")
_DOCUMENTS = (".html", ".htm", ".shtml", ".xhtml")
_LONGEST_COMMAND = 4  # words, or Chinese characters


def changes_site(url: str, text: str, element: HtmlElement) -> bool:
    if any(element.get(name, "get").lower() != "get" for name in _SCRIPTED) or "confirm(" in element.get("onclick", ""):
        return True
    if worded(" ".join(text.split()[:3])[:12], "agreeing") and (says(text[:60], "terms") or len(text) < 25):
        return True
    parts = urlsplit(url)
    if parts.path.lower().endswith(_DOCUMENTS) and not parts.query:
        return _is_command(text, False) and says(text, "login")
    has_object = bool(parts.query or re.search(r"/\d+(/|$)", parts.path))
    return address_acts(url, has_object) or _is_command(text, has_object)


def address_acts(url: str, has_object: bool = True) -> bool:
    parts = urlsplit(url)
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        is_action = name.lower().strip("@_") in _ACTION_NAMES
        if _TOKENS.search(name) or _is_act(name, 1) or named(name, "order") or (is_action and _is_act(value, 4)):
            return True
    segments = (segment.partition(";")[0].partition(".")[0] for segment in unquote(parts.path).split("/"))
    return any(_is_act(segment, 3 if has_object else 1) for segment in segments)


def _is_act(identifier: str, most_words: int) -> bool:
    words = words_of(identifier).split()
    return len(words) <= most_words and (named(identifier, *_ACTS) or not _MORE_ACTS.isdisjoint(words))


def _is_command(text: str, has_object: bool) -> bool:
    """ "Delete" is one anywhere. "Delete this entry" is one where the address says which."""
    words = tokenize(text[:60]).words
    length = len(words) - words.count(BOUNDARY)
    if length > _LONGEST_COMMAND or says(text[:60], "harmless"):
        return False
    acts = (match for match in find_matches(words) if match.concept in CHANGES and match.start == 1)
    return any(has_object or match.end > length for match in acts)
