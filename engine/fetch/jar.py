"""The session's cookies, by RFC 6265, kept in Playwright's format so that the browser can share them.

aiohttp's own jar sends other bytes than a browser: it adds or strips quotes, and drops long and non-ASCII cookies.
"""

import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import islice

from ...forms.html.sites import site_of
from ..base.urls import WebOrigin, is_localhost
from .cookie_files import LAST_EXPIRY, UNSENDABLE, Cookie

MAX_COOKIES = 3000
MAX_COOKIE_LENGTH = 4096
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DATE_PARTS = (r"(\d\d?):(\d\d?):(\d\d?)(?!\d)", r"(\d\d?)(?!\d)", f"({'|'.join(_MONTHS)})", r"(\d{2,4})(?!\d)")


class Jar:
    def __init__(self, users: Iterable[Cookie]) -> None:
        self._users = {_identity(cookie): cookie for cookie in users}
        self._domains: dict[str, dict[tuple[str, str, str], Cookie]] = {}
        self.adopt(self._users.values())

    def renew(self) -> None:
        """Where the site has replaced one of the user's cookies, the new value is the one that still works."""
        replaced = [cookie for cookie in self.export() if _identity(cookie) in self._users]
        self._domains.clear()
        self.adopt([*self._users.values(), *replaced])

    def export(self) -> list[Cookie]:
        return [dict(cookie) for held in self._domains.values() for cookie in held.values() if _is_alive(cookie)]

    def adopt(self, cookies: Iterable[Cookie]) -> None:
        for cookie in cookies:
            # One for the host alone and one for its subdomains too are two, whatever their names.
            key = cookie["domain"].strip("[]"), cookie["path"], cookie["name"]
            held = self._domains.setdefault(_identity(cookie)[0], {})
            if not _is_alive(cookie):
                held.pop(key, None)
            elif not re.search(UNSENDABLE, cookie["name"] + cookie["value"]):
                held[key] = cookie
            if len(held) > MAX_COOKIES:
                del held[next(iter(held))]

    def receive(self, origin: WebOrigin, path: str, set_cookies: Iterable[str], date: str = "") -> None:
        """`date` is the time by the server's clock, which may be wrong. Browsers count an expiry from it."""
        given = filter(None, (_parsed(header, origin.host, path, date) for header in set_cookies))
        self.adopt(cookie for cookie in given if _is_secure(origin) or not cookie["secure"])

    def header_for(self, origin: WebOrigin, path: str) -> str:
        labels = origin.host.split(".")
        domains = (".".join(labels[start:]) for start in range(len(labels)))
        held = (cookie for domain in domains for cookie in self._domains.get(domain, {}).values())
        sent = sorted((cookie for cookie in held if _is_for(cookie, origin, path)), key=lambda one: -len(one["path"]))
        return "; ".join(f"{one['name']}={one['value']}" if one["name"] else one["value"] for one in sent)


def _identity(cookie: Cookie) -> tuple[str, str, str]:
    return cookie["domain"].strip(".[]"), cookie["path"], cookie["name"]


def _is_alive(cookie: Cookie) -> bool:
    return not 0 <= cookie.get("expires", -1) <= time.time()


def _is_secure(origin: WebOrigin) -> bool:
    return origin.scheme == "https" or is_localhost(origin.host)


def _is_for(cookie: Cookie, origin: WebOrigin, path: str) -> bool:
    return (
        (cookie["domain"].startswith(".") or cookie["domain"].strip("[]") == origin.host)
        and (path == cookie["path"] or path.startswith(cookie["path"].removesuffix("/") + "/"))
        and (not cookie.get("secure") or _is_secure(origin))
        and _is_alive(cookie)
    )


def _parsed(set_cookie: str, host: str, path: str, date: str) -> Cookie | None:
    pair, *rest = set_cookie.split(";")
    name, value = pair.split("=", 1) if "=" in pair else ("", pair)
    attributes = {key.strip().lower(): text.strip() for key, _, text in (part.partition("=") for part in rest)}
    domain = attributes.get("domain", "").lower().removeprefix(".")
    if len(name + value) > MAX_COOKIE_LENGTH or not (name + value).strip() or (domain and not _may_cover(host, domain)):
        return None
    # An IP address has no subdomains, and those of a public suffix are other sites.
    has_subdomains = bool(domain) and site_of(f"a.{domain}") == site_of(domain)
    given_path = attributes.get("path", "")
    return {
        "name": name.strip(" \t"),
        "value": value.strip(" \t"),
        "domain": f".{domain}" if has_subdomains else f"[{host}]" if ":" in host else host,
        "path": given_path if given_path.startswith("/") else path.rpartition("/")[0] or "/",
        "expires": _expiry(attributes, date),
        "httpOnly": "httponly" in attributes,
        "secure": "secure" in attributes,
    }


def _may_cover(host: str, domain: str) -> bool:
    """A host speaks for itself and for its parents, but not for a public suffix such as gov.cn."""
    return host == domain or (host.endswith(f".{domain}") and len(domain) >= len(site_of(host)))


def _expiry(attributes: dict[str, str], date: str) -> float:
    now = time.time()
    if re.fullmatch(r"[-+]?[0-9]+", attributes.get("max-age", "")):
        lifetime = float(attributes["max-age"])
    elif (expires := _moment(attributes.get("expires", ""))) is not None:
        lifetime = expires - (_moment(date) or now)
    else:
        return -1
    return min(now + lifetime, LAST_EXPIRY) if lifetime > 0 else 0


def _moment(text: str) -> float | None:
    """By RFC 6265, 5.1.1: the time, day, month and year are each the first word that can be one."""
    found: dict[str, tuple[str, ...]] = {}
    for word in re.findall(r"[0-9a-z:]+", text.lower()):
        fitting = ((part, match) for part in _DATE_PARTS if part not in found and (match := re.match(part, word)))
        found.update((part, match.groups()) for part, match in islice(fitting, 1))
    try:
        clock, (day,), (month,), (digits,) = (found[part] for part in _DATE_PARTS)
        year = int(digits) + (2000 if int(digits) < 70 else 1900 if int(digits) < 100 else 0)
        hour, minute, second = map(int, clock)
        return datetime(year, _MONTHS.index(month) + 1, int(day), hour, minute, second, tzinfo=UTC).timestamp()
    except (KeyError, ValueError):
        return None
