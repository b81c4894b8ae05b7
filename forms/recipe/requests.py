"""A learned request as a recipe holds it: without its tokens, and trusted only as far as the page bears it out."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from ..model import Outcome, Page, Request, Response, Step, Verdict
from ..scripted.data import Path
from ..scripted.learned_request import LearnedRequest
from ..scripted.showing import Read
from ..scripted.slots import Slots
from ..scripted.tokens import find_tokens
from .guards import change_in
from .picks import FOUND, Pick
from .secrecy import SECRET_NAME, is_telling, scrubbed

_KEPT_HEADERS = ("accept", "content-type", "x-requested-with")
_BROWSERS_OWN = re.compile(r"accept-.*|sec-.*|user-agent|origin|referer|content-length|cache-control|pragma|upgrade-.*")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.:|~%-]{20,}")


def saved_request(learned: LearnedRequest, cookies: Collection[str], facts: Mapping[str, Any]) -> dict[str, Any] | None:
    """None unless it is proven, and can be told without a secret. `facts` are those of the site that go with it."""
    if not (samples := learned.asking.requests()) or not learned.showing.is_proven:
        return None
    known = [*cookies, *(token.value for token in learned.tokens.values())]
    carried = learned.asking.carrying_slots()
    secrets = {slot for one in samples for slot, value in one.parameters.items() if _is_secret(slot, value, known)}
    secrets = {slot for slot in (secrets - carried) | learned.tokens.keys() if slot[0] != "headers"}
    names = {name.lower() for one in samples for name, _ in one.request.headers}
    has_own_headers = any(name not in _KEPT_HEADERS and not _BROWSERS_OWN.fullmatch(name) for name in names)

    def public(slots: Slots) -> Request:
        return _with_plain_headers(slots.changed(dict.fromkeys(secrets & slots.values.keys(), "")).request)

    data = learned.to_data(public) | {
        "secrets": sorted(map(list, secrets), key=str),
        "signed": has_own_headers,
        **facts,
    }
    text = json.dumps(data)
    return json.loads(text) if scrubbed(text, known) == text else None


def with_aliases(data: Mapping[str, Any], picks: Mapping[str, Pick]) -> dict[str, Any]:
    """Lets the reply also answer the picks that have been written for these learned columns."""
    aliased = deepcopy(dict(data))
    layout = aliased["view"].get("layout", {"columns": {}, "blanks": {}, "ranks": []})
    for name, pick in picks.items():
        aliased["slots"].append(pick.slot)
        layout["ranks"] += [pick.slot] * (name in layout["ranks"])
        for part in (layout["columns"], layout["blanks"]):
            part |= {pick.slot: part[name]} if name in part else {}
    return aliased


def _is_secret(slot: Path, value: Any, known: Collection[str]) -> bool:
    if not isinstance(value, str) or not value:
        return False
    is_named = slot[0] != "path" and bool(SECRET_NAME.search(str(slot[-1])))
    return is_named or bool(_RANDOM.fullmatch(value)) or any(is_telling(one) and one in value for one in known)


def _with_plain_headers(request: Request) -> Request:
    return replace(request, headers=tuple(pair for pair in request.headers if pair[0].lower() in _KEPT_HEADERS))


class SavedRequest:
    def __init__(self, data: Mapping[str, Any], slots: Collection[str] = ()) -> None:
        """`slots` are the recipe's. Raises ValueError for a request that is damaged, or would change a site."""
        try:
            self._data = deepcopy(data)
            columns = self._data["view"].get("layout", {}).get("columns", {})
            for name in [name for name in columns if name.startswith(FOUND) and name not in slots]:
                del columns[name]
            self._samples = self.restored(_read_nothing, ()).asking.requests()
            self.page, self.parents = str(data["page"]), set(map(str, data["parents"]))
            self.slots, self.has_facets = set(map(str, data["slots"])), bool(data["facets"])
            self._secrets = [tuple(slot) for slot in data["secrets"]]
            is_plain = all(one.request.method == "GET" for one in self._samples)
            self.stands_alone = is_plain and not (self._secrets or data["signed"] or self.has_facets)
        except (LookupError, TypeError, AttributeError) as fault:
            raise ValueError(f"it is damaged ({fault!r})") from None
        for one in self._samples:
            if word := change_in(one.request, self.page):
                raise ValueError(f"{one.request} is not sent, since {word!r} looks like a change to the site")

    def restored(self, read: Read, menus: Sequence[Any]) -> LearnedRequest:
        return self._restored(read, menus, lambda slots: Slots(_with_plain_headers(slots.request), slots.encoding))

    def vouched(
        self, read: Read, menus: Sequence[Any], seen: Sequence[Page], cookies: Mapping[str, str]
    ) -> LearnedRequest | None:
        """If the page has itself made such a request, which then gives the tokens. `seen` are all that it has made."""
        own = ((place, Slots(reply.request)) for place, reply in reversed(list(enumerate(seen))) if reply.status < 400)
        place, sent = next(((place, one) for place, one in own if self._is_like(one)), (0, None))
        if sent is None:
            return None
        secrets = {slot: sent.values[slot] for slot in self._secrets}

        def signed(slots: Slots) -> Slots:
            filled = slots.changed({slot: value for slot, value in secrets.items() if slot in slots.values})
            return Slots(replace(filled.request, headers=sent.request.headers), slots.encoding)

        learned = self._restored(read, menus, signed)
        learned.tokens = dict(find_tokens(sent, (), cookies, seen[:place]))
        return learned

    def _restored(self, read: Read, menus: Sequence[Any], prepare: Callable[[Slots], Slots]) -> LearnedRequest:
        learned = LearnedRequest(read, menus)
        learned.restore(self._data, prepare)
        return learned

    def _is_like(self, sent: Slots) -> bool:
        """Every saved request has to go where the page's does, unless it only reads."""
        if not all(slot in sent.values for slot in self._secrets):
            return False
        blank = sent.changed(dict.fromkeys(self._secrets, ""))
        alike = [(one, _address(one) == _address(blank)) for one in self._samples]
        return any(fits for _, fits in alike) and all(fits or one.request.method == "GET" for one, fits in alike)


def _address(slots: Slots) -> tuple[Any, ...]:
    return *slots.endpoint, urlsplit(slots.request.url).path


def _read_nothing(step: Step, _: Page) -> Outcome:
    return Outcome(step, Response(Verdict.EMPTY))
