"""What a stateful form needs beyond its values: tokens, filled menus, and a pager that keeps its place."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote_plus, urlsplit, urlunsplit

from .html.controls import Control, HtmlForm
from .html.text import UNSENT_MARK
from .model import Form, Input, Query, Request
from .processor import postback, settings_for, submit

_TOKEN = re.compile(r"(?=.*[A-Za-z])(?=.*\d)\S{12,}|\d{10,}")
_POSITION = re.compile(r"(?:[A-Za-z]+(?:\$|%24))?\d{1,7}")  # "7", or a postback's "Page$7"
_BY_CHANCE = 3  # characters: so short a value may stand in any address, as "2" does in "?page=2"


def counterpart(form: HtmlForm, candidates: Sequence[HtmlForm]) -> HtmlForm | None:
    """The same form on another page."""
    wanted = _visible_names(form)
    alike = [other for other in candidates if 2 * len(wanted & _visible_names(other)) > len(wanted)]
    return min(alike, key=lambda other: (len(wanted ^ _visible_names(other)), other.index != form.index), default=None)


def _visible_names(form: HtmlForm) -> set[str]:
    """The names that we gave to nameless controls count only where there are no others: widgets add many."""
    shown = [control for control in form.controls if control.name and control.type != "hidden"]
    sent = [control for control in shown if UNSENT_MARK not in control.element.attrib]
    return {control.name for control in (sent if any(control.type != "submit" for control in sent) else shown)}


def moved(form: Form, html: HtmlForm) -> Form:
    """The form as analysed, sent from another copy of its markup."""
    pressed = form.button
    same = (
        control
        for control in html.controls
        if pressed and (control.name, control.type, control.value) == (pressed.name, pressed.type, pressed.value)
    )
    return replace(form, html=html, button=next(same, None))


def has_tokens(form: HtmlForm) -> bool:
    return any(map(_is_token, form.controls))


def _is_token(control: Control) -> bool:
    return control.type == "hidden" and bool(_TOKEN.fullmatch(control.value))


def renewable_tokens(form: HtmlForm) -> set[str]:
    """View state is left out: it describes the page that it came with, and only the blank form's is clean."""
    names = {control.name for control in form.controls if _is_token(control)}
    return {name for name in names if not re.match(r"__(VIEWSTATE|EVENT|PREVIOUSPAGE)", name)}


def with_tokens_of(form: HtmlForm, newer: HtmlForm) -> HtmlForm:
    names = renewable_tokens(form)
    fresh = {control.name: control for control in newer.controls if control.name in names}
    return replace(form, controls=tuple(fresh.get(control.name, control) for control in form.controls))


def lacks_options(form: HtmlForm, query: Query) -> bool:
    values = dict(query.filters)
    menus = (control for control in form.controls if control.type == "select" and control.name in values)
    return any(values[menu.name] not in {option.value for option in menu.options} for menu in menus)


def parents_set_by(form: Form, query: Query) -> list[Input]:
    return [item for item in form.inputs if item.reloads and item.name in query.values]


def reload_request(form: Form, query: Query, parents: Sequence[Input], encoding: str | None) -> Request:
    """What changing the last of `parents` sends, the earlier ones being set already."""
    names = {parent.name for parent in parents}
    settings = settings_for(form, Query(tuple(pair for pair in query.values.items() if pair[0] in names)))
    if any(control.name == "__VIEWSTATE" for control in form.html.controls):
        return postback(form.html, parents[-1].name, settings=settings)
    return submit(form.html, settings, None, encoding)


def carries(request: Request, query: Query, encoding: str) -> bool:
    """Whether the request itself says what was searched for, or leaves that to the server's session."""
    address = urlsplit(request.url)
    path, sent = (unquote_plus(part, encoding=encoding).casefold() for part in (address.path, address.query))

    def is_said(name: str, value: str) -> bool:
        if not value.isascii() or len(value) > _BY_CHANCE:
            return value in path or value in sent
        pieces = re.findall(r"[^\W_]+", path)
        is_position = value.isdecimal() and not sent and sum(map(str.isdecimal, pieces)) < 2
        return not value or f"&{name}={value}&" in f"&{sent}&" or (value in pieces and not is_position)

    return all(is_said(name.casefold(), value.casefold()) for name, value in query.filters)


def names_filters(request: Request, query: Query) -> bool:
    """Whether the address gives every filter a value, however the site has respelt it."""
    given = {unquote_plus(name) for name, value in _pairs(urlsplit(request.url).query) if value}
    return all(name in given for name, value in query.filters if value)


def with_query_restored(pager: Request, search: Request) -> Request | None:
    """A pager's link that dropped the search's parameters, given them back. None if it leads elsewhere."""
    link, searched = urlsplit(pager.url), urlsplit(search.url)
    if pager.method != "GET" or search.method != "GET" or link[:3] != searched[:3]:
        return None
    own = [(name, value) for name, value in _pairs(link.query) if value]
    restored = [(name, value) for name, value in _pairs(searched.query) if name not in dict(own)]
    return replace(pager, url=urlunsplit(link._replace(query=_joined(restored + own))))


def rebased(stale: Request, fresh: Request) -> Request:
    """The position of an old session's paging request, in the tokens of a new session's."""
    address = urlsplit(fresh.url)
    query = _with_positions(address.query, urlsplit(stale.url).query)
    body = fresh.body
    if body and stale.body:
        body = _with_positions(body.decode("latin-1"), stale.body.decode("latin-1")).encode("latin-1")
    moved_on = replace(fresh, url=urlunsplit(address._replace(query=query)), body=body)
    return stale if moved_on == fresh else moved_on


def _with_positions(fresh: str, stale: str) -> str:
    """A name that is sent several times is that of a group of choices, and no position."""
    counts = Counter(name for name, _ in _pairs(stale))
    positions = {name: value for name, value in _pairs(stale) if counts[name] == 1 and _POSITION.fullmatch(value)}
    return _joined([(name, positions.get(name, value)) for name, value in _pairs(fresh)]) if positions else fresh


def _pairs(encoded: str) -> list[tuple[str, str]]:
    return [(name, value) for name, _, value in (pair.partition("=") for pair in encoded.split("&") if pair)]


def _joined(pairs: Sequence[tuple[str, str]]) -> str:
    return "&".join(f"{name}={value}" for name, value in pairs)
