"""The pages in a HAR file, as a browser's developer tools save it."""

import base64
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from ...forms.model import Hints, Page, Request
from ..base.errors import FormdiverError, UsageError

_ASSET_KINDS = frozenset({"script", "stylesheet", "image", "font", "media", "manifest", "ping", "preflight"})
_ASSET_DESTINATIONS = frozenset({"script", "style", "image", "font", "audio", "video", "manifest"})
_KEPT_HEADERS = frozenset({"content-type", "accept", "x-requested-with"})  # any other may hold a secret


def read_har(path: Path) -> Iterator[Page]:
    """The HTML and JSON answers, in the order asked. One saved without its content has the hint "unsaved"."""
    pages = 0
    for number, entry in enumerate(_entries(path), 1):
        try:
            page = _page(entry)
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            raise FormdiverError(f"{path}: entry {number} is damaged{_naming(entry)}") from None
        if page:
            pages += bool(page.body)
            yield page
    if not pages:
        raise FormdiverError(f"{path} holds no HTML or JSON page: save it with content, after loading the results")


def _entries(path: Path) -> list[Any]:
    try:
        entries = json.loads(path.read_bytes())["log"]["entries"]
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        entries = None
    if not isinstance(entries, list):
        raise UsageError(f"{path} is not a HAR file, or is cut short")
    return entries


def _page(entry: dict[str, Any]) -> Page | None:
    asked, answer = entry["request"], entry["response"]
    status, content = int(answer["status"]), answer.get("content") or {}
    is_answer = status >= 200 and status not in (204, 301, 302, 303, 307, 308) and asked["method"] != "OPTIONS"
    if not is_answer or _is_asset(entry) or not asked["url"].startswith(("http://", "https://")):
        return None
    content_type = _headers(answer).get("content-type") or content.get("mimeType") or ""
    text = content.get("text") or ""
    if content.get("encoding") == "base64":
        body = base64.b64decode(text)
    else:  # the browser has decoded it, whatever charset the page declares
        body, content_type = text.encode(errors="replace"), f"{content_type.partition(';')[0]}; charset=utf-8"
    if not _is_page(content_type, body):
        return None
    hints: Hints = {"unsaved": True} if not body and (content.get("size") != 0 or status == 304) else {}
    return Page(_request(asked), asked["url"], 200 if status == 304 else status, content_type, body, hints=hints)


def _is_asset(entry: dict[str, Any]) -> bool:
    destination = _headers(entry["request"]).get("sec-fetch-dest")
    return entry.get("_resourceType") in _ASSET_KINDS or destination in _ASSET_DESTINATIONS


def _is_page(content_type: str, body: bytes) -> bool:
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type.endswith(("html", "xhtml+xml", "json")):
        return "manifest" not in media_type
    # Many APIs label their JSON as text.
    return (media_type == "text/plain" or "javascript" in media_type) and bool(
        re.match(rb'\s*(\{\s*"|\[\s*[{\[])', body)
    )


def _request(asked: dict[str, Any]) -> Request:
    posted = asked.get("postData") or {}
    text = posted.get("text") or urlencode([(item["name"], item.get("value", "")) for item in posted.get("params", ())])
    headers = tuple((name.title(), value) for name, value in _headers(asked).items() if name in _KEPT_HEADERS)
    return Request(asked["url"], asked["method"].upper(), text.encode(errors="replace") if posted else None, headers)


def _headers(message: dict[str, Any]) -> dict[str, str]:
    return {item["name"].lower(): item["value"] for item in message.get("headers") or ()}


def _naming(entry: Any) -> str:
    try:
        return f" ({entry['request']['method']} {entry['request']['url']})"
    except (KeyError, TypeError):
        return ""
