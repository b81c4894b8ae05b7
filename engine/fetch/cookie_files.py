"""Reads the sessions that users save: a Netscape cookies file, or Playwright's storage state.

No message quotes a file's content, since any part of it may be a secret.
"""

import json
import re
from pathlib import Path
from typing import Any

from ..base.errors import UsageError

Cookie = dict[str, Any]  # as Playwright has it: a domain with a leading dot covers subdomains, and expires -1 is never

LAST_EXPIRY = 253402300799  # the end of the year 9999, and the most that Playwright takes
UNSENDABLE = r"[\x00-\x1f\x7f;\ud800-\udfff]"
_HTTP_ONLY = "#HttpOnly_"
_LINE = r"(?i)(\S+)\t(true|false)\t(/[^\t]*)\t(true|false)\t(-?\d[\d.e+]*|)\t([^\t]*)(?:\t(.*))?"
_SAME_SITE = {"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}


def read_cookies(path: Path) -> list[Cookie]:
    """Also takes the JSON list that some browser extensions save instead."""
    text = _text(path)
    if text.lstrip().startswith(("[", "{")):
        cookies = _state(path, text)["cookies"]
    else:
        lines = enumerate((line.strip() for line in text.split("\n")), 1)
        entries = ((number, line) for number, line in lines if line.startswith(_HTTP_ONLY) or line[:1] not in ("", "#"))
        cookies = [_from_line(line, f"{path}, line {number}") for number, line in entries]
    if not cookies:
        raise UsageError(f"{path} holds no cookies")
    return list(cookies)


def read_storage_state(path: Path) -> dict[str, Any]:
    return _state(path, _text(path))


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text: save it again as UTF-8") from None


def _from_line(line: str, place: str) -> Cookie:
    columns = line.split("\t") if "\t" in line else line.split(maxsplit=6)  # pasting turns tabs into spaces
    match = re.fullmatch(_LINE, "\t".join(map(str.strip, columns)).removeprefix(_HTTP_ONLY))
    if not match:
        raise UsageError(
            f"{place}: not a cookie in Netscape format "
            "(domain, subdomains, path, secure, expiry in seconds, name and value, separated by tabs)"
        )
    domain, subdomains, path, secure, expires, name, value = match.groups("")
    fields = {"name": name, "value": value, "domain": domain, "path": path, "expires": expires}
    flags = {"secure": secure.lower() == "true", "httpOnly": line.startswith(_HTTP_ONLY)}
    return _cookie(fields | flags | {"hostOnly": subdomains.lower() == "false"}, place)


def _state(path: Path, text: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise UsageError(f"{path} is not valid JSON; a Netscape cookies file goes with --cookies") from None
    state = data if isinstance(data, dict) else {"cookies": data}
    cookies, origins = state.get("cookies"), state.get("origins", [])
    if not isinstance(cookies, list) or not isinstance(origins, list):
        raise UsageError(f'{path} is not a saved session: it has no list of "cookies"')
    return {
        "cookies": [_cookie(fields, f"{path}, cookie {number}") for number, fields in enumerate(cookies, 1)],
        "origins": origins,
    }


def _cookie(fields: Any, place: str) -> Cookie:
    try:
        name, value, domain, path = fields["name"], fields["value"], fields["domain"], fields.get("path") or "/"
        expires = float(fields.get("expires") or fields.get("expirationDate") or -1)
        host = re.sub(r":\d+$", "", domain) if domain.count(":") == 1 else domain  # some tools add the port
        is_sendable = re.fullmatch(r"[\w.:\[\]-]+", host) and not re.search(UNSENDABLE, name + value + path)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        is_sendable = False
    if not is_sendable:
        raise UsageError(f"{place}: a cookie needs a domain, and a name and value that a header can hold")
    if "hostOnly" in fields:
        host = ("" if fields["hostOnly"] else ".") + host.lstrip(".")
    same_site = _SAME_SITE.get(str(fields.get("sameSite", "")).lower())
    return {
        "name": name,
        "value": value,
        "domain": host.lower(),
        "path": path,
        "expires": min(expires, LAST_EXPIRY) if expires > 0 else -1,
        "httpOnly": bool(fields.get("httpOnly")),
        "secure": bool(fields.get("secure")),
    } | ({"sameSite": same_site} if same_site else {})
