"""The session's cookies, in and out of Playwright's format so that the browser can share them."""

from __future__ import annotations

import time
from collections.abc import Iterable

from aiohttp import CookieJar
from yarl import URL

from ..frontier.urls import is_localhost
from .access import Access
from .cookie_files import Cookie


class Jar:
    def __init__(self, access: Access) -> None:
        local = [str(origin) for origin in access.origins if is_localhost(origin.host)]  # secure, to a browser
        self.store = CookieJar(unsafe=True, quote_cookie=False, treat_as_secure_origin=local)
        self._users = access.cookies
        self.adopt(self._users)

    def renew(self) -> None:
        """Where the site has replaced one of the user's cookies, the new value is the one that still works."""
        users = {_identity(cookie) for cookie in self._users}
        kept = [cookie for cookie in self.export() if _identity(cookie) in users]
        self.store.clear()
        self.adopt([*self._users, *kept])

    def export(self) -> list[Cookie]:
        host_only = self.store.host_only_cookies
        return [
            {
                "name": morsel.key,
                "value": morsel.coded_value,
                "domain": ("" if (morsel["domain"], morsel["path"].rstrip("/"), morsel.key) in host_only else ".")
                + morsel["domain"],
                "path": morsel["path"],
                "expires": -1,
                "httpOnly": bool(morsel["httponly"]),
                "secure": bool(morsel["secure"]),
            }
            for morsel in self.store
        ]

    def adopt(self, cookies: Iterable[Cookie]) -> None:
        for cookie in cookies:
            host = cookie["domain"].lstrip(".").strip("[]")
            source = URL.build(scheme="https", authority=f"[{host}]" if ":" in host else host, encoded=True)
            self.store.update_cookies_from_headers([_set_cookie(cookie)], source)


def _identity(cookie: Cookie) -> tuple[str, str, str]:
    return cookie["domain"].lstrip("."), cookie["path"], cookie["name"]


def _set_cookie(cookie: Cookie) -> str:
    parts = [f"{cookie['name']}={cookie['value']}", f"Path={cookie.get('path') or '/'}"]
    if cookie["domain"].startswith("."):
        parts.append(f"Domain={cookie['domain']}")
    if cookie.get("expires", -1) > 0:
        parts.append(f"Max-Age={int(cookie['expires'] - time.time())}")
    return "; ".join(parts + [flag for flag in ("secure", "httpOnly") if cookie.get(flag)])
