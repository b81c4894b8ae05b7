"""Outcomes and pages as the data that the page table keeps."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from pydantic import TypeAdapter

from ...forms.html.controls import Option
from ...forms.model import (
    UNBEGUN,
    Coverage,
    Facet,
    FacetValue,
    Hints,
    Offer,
    Outcome,
    Page,
    Record,
    Request,
    Response,
    Step,
    Tab,
    Verdict,
)

_COVERAGE = TypeAdapter(Coverage)
# Any other header may be a credential.
_PLAIN_HEADERS = frozenset({"accept", "content-type", "origin", "referer", "x-requested-with"})


def _public(request: Request) -> dict[str, Any]:
    headers = tuple(pair for pair in request.headers if pair[0].lower() in _PLAIN_HEADERS)
    return replace(request, headers=headers).to_data()


def unpack_coverage(data: dict[str, Any]) -> Coverage:
    return _COVERAGE.validate_python(data) if data else UNBEGUN


def pack_reply(outcome: Outcome) -> dict[str, Any]:
    rare = {
        "facets": [_pack_facet(facet) for facet in outcome.facets],
        "sidelines": _pack_tabs(outcome.sidelines),
        "outside": [[place, row.id, row.fields, row.url] for place, row in outcome.outside],
    }
    return {
        "response": asdict(outcome.response),
        "more": outcome.more,
        "next": outcome.next_request and _public(outcome.next_request),
        "cumulative": outcome.cumulative,
        "offers": [[offer.role, offer.name, offer.values] for offer in outcome.offers],
        "menus": {name: [[one.value, one.label] for one in options] for name, options in outcome.menus.items()},
        "signature": outcome.signature,
        "condition": dict(outcome.condition),
        "tabs": _pack_tabs(outcome.tabs),
        "unexplained": outcome.unexplained,
    } | {name: value for name, value in rare.items() if value}


def _pack_tabs(tabs: Sequence[Tab]) -> list[Any]:
    return [[tab.name, tab.request and _public(tab.request)] for tab in tabs]


def _unpack_tabs(packed: Sequence[Any]) -> tuple[Tab, ...]:
    return tuple(Tab(name, request and Request.from_data(request)) for name, request in packed)


def _pack_facet(facet: Facet) -> list[Any]:
    return [facet.name, [[one.value, one.count, one.link] for one in facet.values], facet.more]


def _unpack_facet(name: str, values: list[list[Any]], more: str | None) -> Facet:
    return Facet(name, tuple(FacetValue(*one) for one in values), more)


def unpack_outcome(
    step: dict[str, Any], reply: dict[str, Any], records: Sequence[Record], url: str, requests: int
) -> Outcome:
    return Outcome(
        Step.from_data(step),
        Response(**reply["response"] | {"verdict": Verdict(reply["response"]["verdict"])}),
        tuple(records),
        url,
        reply["more"],
        reply["next"] and Request.from_data(reply["next"]),
        reply["cumulative"],
        tuple(Offer(role, name, tuple(values)) for role, name, values in reply["offers"]),
        {name: tuple(Option(*pair) for pair in options) for name, options in reply["menus"].items()},
        requests,
        reply["signature"],
        tuple(reply["condition"].items()),
        _unpack_tabs(reply.get("tabs", ())),
        tuple(reply.get("unexplained", ())),
        tuple(_unpack_facet(*facet) for facet in reply.get("facets", ())),
        _unpack_tabs(reply.get("sidelines", ())),
        tuple((place, Record(*row)) for place, *row in reply.get("outside", ())),
    )


def pack_page(page: Page) -> bytes:
    hints = page.hints
    if following := hints.get("next"):
        hints = hints | Hints(next=_public(Request.from_data(following)))
    facts = [_public(page.request), page.url, page.status, page.content_type, page.rendered, hints, page.condition]
    return zlib.compress(json.dumps(facts).encode() + b"\n" + page.body, 1)


def unpack_page(packed: bytes) -> Page:
    head, _, body = zlib.decompress(packed).partition(b"\n")
    request, url, status, content_type, rendered, hints, *later = json.loads(head)
    condition = tuple(map(tuple, later[0])) if later else ()  # a store of revision 0002 has none
    return Page(Request.from_data(request), url, status, content_type, body, rendered, hints, condition)


def unpack_sample(step: dict[str, Any], reply: dict[str, Any], packed: bytes) -> tuple[Step, Page]:
    """A tab that was read without a flaw was the one that its request led to, and so it is when it is read again."""
    asked, page = Step.from_data(step), unpack_page(packed)
    return replace(asked, via=page.request) if asked.tab and not reply.get("unexplained") else asked, page
