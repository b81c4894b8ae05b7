"""A request taken apart into the places where a value can go, and put together again."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit, urlunsplit

from ..model import Request
from .data import Flat, Path, at, decoded, leaves
from .formats import WIDE_ESCAPE
from .packing import Packing, as_json, unpacked

ABSENT = object()  # as a slot's new value, takes it out
_REPEAT = "\0"  # parts a repeated parameter's name from its count
_PART = re.compile(r'name="([^"]*)"\r\n\r\n(.*?)\r\n--', re.DOTALL)


class Slots:
    """Paths start with "path", "query", "form", "parts", "json", "text" or "headers"."""

    def __init__(self, request: Request, encoding: str = "utf-8") -> None:
        self.request, self.encoding = request, encoding
        address = urlsplit(request.url)
        self._packings: dict[Path, Packing] = {}
        self._sent = {"query": self._parameters(address.query), **self._body()}
        self._tree: dict[str, Any] = {
            "path": [unquote(segment, encoding, "surrogateescape") for segment in address.path.split("/")],
            "headers": dict(request.headers),
            **unpacked(self._sent, self._packings),
        }
        self.values: Flat = leaves(self._tree)

    @property
    def parameters(self) -> Flat:
        """All but the headers."""
        return {slot: value for slot, value in self.values.items() if slot[0] != "headers"}

    @property
    def endpoint(self) -> tuple[Any, ...]:
        """The same for requests that ask one thing with different values. Only the path's start is part of it."""
        operation = at(self._tree, ("json", "operationName")) or at(self._tree, ("query", "operationName"))
        return self.request.method, urlsplit(self.request.url).netloc, operation

    def changed(self, changes: Mapping[Path, Any]) -> Slots:
        tree = deepcopy(self._tree)
        for slot, value in changes.items():
            _assign(tree, slot, value)
        touched = {place for place in self._packings if at(tree, place) != at(self._tree, place)}
        for place, (text, pack) in self._packings.items():
            if isinstance(parts := at(tree, place), dict | list):
                _assign(tree, place, pack(parts) if place in touched else text)
        address = urlsplit(self.request.url)
        if tree["path"] != self._tree["path"]:
            address = address._replace(
                path="/".join(self._quoted(segment, "!$&'()*+,:;=@") for segment in tree["path"])
            )
        if tree["query"] != self._sent["query"]:
            address = address._replace(query=self._urlencoded(tree["query"]))
        headers = tuple((name, str(value)) for name, value in tree["headers"].items())
        return Slots(
            Request(urlunsplit(address), self.request.method, self._encoded_body(tree), headers), self.encoding
        )

    def _parameters(self, encoded: str) -> dict[str, Any]:
        encoded = re.sub(r"%u(?=[0-9A-F]{4})", quote(WIDE_ESCAPE), encoded)
        return _named(parse_qsl(encoded, keep_blank_values=True, encoding=self.encoding, errors="surrogateescape"))

    @property
    def _boundary(self) -> str:
        kind = next((value for name, value in self.request.headers if name.lower() == "content-type"), "")
        return kind.partition("boundary=")[2].strip('"')

    def _body(self) -> dict[str, Any]:
        text = (self.request.body or b"").decode(self.encoding, "surrogateescape")
        if (data := decoded(text)) is not None:
            return {"json": data}
        if self._boundary and len(parts := _PART.findall(text)) == text.count("Content-Disposition"):
            return {"parts": _named(parts)}
        return {"form": self._parameters(text)} if re.fullmatch(r"[^\s<=]+=\S*", text) else {"text": text}

    def _encoded_body(self, tree: dict[str, Any]) -> bytes | None:
        kind = next(kind for kind in ("json", "parts", "form", "text") if kind in tree)
        if tree[kind] == self._sent[kind]:
            return self.request.body
        if kind == "parts":
            head = f'--{self._boundary}\r\nContent-Disposition: form-data; name="'
            text = "".join(f'{head}{name}"\r\n\r\n{value}\r\n' for name, value in _pairs(tree[kind]))
            return self._bytes(f"{text}--{self._boundary}--\r\n")
        return self._bytes(self._urlencoded(tree[kind]) if kind == "form" else as_json(tree[kind]))

    def _urlencoded(self, parameters: dict[str, Any]) -> str:
        return "&".join(f"{self._quoted(name)}={self._quoted(value)}" for name, value in _pairs(parameters))

    def _quoted(self, text: Any, safe: str = "") -> str:
        return quote(self._bytes(str(text)), safe).replace(quote(WIDE_ESCAPE), "%u")

    def _bytes(self, text: str) -> bytes:
        has_stray_bytes = any("\udc80" <= character <= "\udcff" for character in text)
        return text.encode(self.encoding, "surrogateescape" if has_stray_bytes else "xmlcharrefreplace")


def like(old: Any, text: str) -> Any:
    """The text as the same JSON type as the value that it replaces, if it can be."""
    is_number = isinstance(old, int | float) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text)
    return json.loads(text) if is_number or (isinstance(old, bool) and text in ("true", "false")) else text


def _named(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, value in pairs:
        named[name if name not in named else f"{name}{_REPEAT}{len(named)}"] = value
    return named


def _pairs(named: dict[str, Any]) -> list[tuple[str, str]]:
    return [(name.partition(_REPEAT)[0], as_json(value)) for name, value in named.items()]


def _assign(holder: Any, slot: Path, value: Any) -> None:
    key, *rest = slot
    if isinstance(holder, list) != isinstance(key, int):
        return
    if rest and not isinstance(at(holder, [key]), dict | list):
        if value is ABSENT:
            return
        _assign(holder, (key,), [] if isinstance(rest[0], int) else {})
    if rest:
        _assign(holder[key], tuple(rest), value)
    elif isinstance(holder, list) and isinstance(key, int):
        holder[key : key + 1] = [] if value is ABSENT else [value]
    elif value is ABSENT:
        holder.pop(key, None)
    else:
        holder[key] = value
