"""The documentation sets of the discovery benchmark: served on loopback, and each page read once."""

from __future__ import annotations

import pickle
import re
import sqlite3
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from formdiver.forms.linking.outline import Outline, outline_of
from formdiver.forms.model import Page, Request
from formdiver.forms.parser import parse

PLAN, WORDED = (
    tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("discover_topics.toml", "discover_worded_topics.toml")
)
BASE = "http://127.0.0.1/"  # pages are cached under this name, whatever port served them


@dataclass(frozen=True)
class Case:
    set: str
    site: str
    words: str
    section: str = ""
    start: str = "index.html"
    pages: str = ""  # patterns, where the topic is not one section


CASES = [Case(**topic) for topic in (*PLAN["topics"], *WORDED["topics"])]


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        """Nothing is logged."""


class Site:
    def __init__(self, name: str, folder: Path, url: str, cache: Path) -> None:
        self.folder, self.url = folder, url
        self._outlines: dict[str, Outline | None] = {}
        self._parents: dict[str, str] = {}
        self._cache = sqlite3.connect(cache / f"{name}.cache", isolation_level=None)
        self._cache.executescript(
            "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS page (url PRIMARY KEY, outline)"
        )

    def outline(self, url: str) -> Outline | None:
        """None for a page that is missing."""
        if url not in self._outlines:
            if row := self._cache.execute("SELECT outline FROM page WHERE url = ?", (url,)).fetchone():
                self._outlines[url] = pickle.loads(row[0])
            else:
                self._outlines[url] = outline = self._fetch(url)
                self._cache.execute("INSERT OR REPLACE INTO page VALUES (?, ?)", (url, pickle.dumps(outline)))
        return self._outlines[url]

    def _fetch(self, url: str) -> Outline | None:
        if not url.startswith(BASE):
            return None
        try:
            with build_opener(ProxyHandler({})).open(self.url + url.removeprefix(BASE)) as answer:
                return outline_of(parse(Page(Request(url), url, 200, "text/html", answer.read())))
        except HTTPError:
            return None

    def pages_of(self, case: Case) -> set[str]:
        if case.section:
            return self._filed_under(case.section)
        found = {pattern: list(self.folder.glob(f"{pattern}.html")) for pattern in case.pages.split()}
        if missing := [pattern for pattern, paths in found.items() if not paths]:
            raise SystemExit(f"{self.folder} has no page like {', '.join(missing)}")
        return {BASE + path.relative_to(self.folder).as_posix() for paths in found.values() for path in paths}

    def _filed_under(self, section: str) -> set[str]:
        """The pages whose "up" links lead to the section."""
        for path in self.folder.rglob("*.html") if not self._parents else ():
            if up := re.search(r'<a [^>]*accesskey="[uU]"[^>]*>', path.read_text(errors="replace")):
                url = BASE + path.relative_to(self.folder).as_posix()
                self._parents[url] = urljoin(url, re.findall(r'href="([^"#]*)', up[0])[0])
        found, level = set[str](), {BASE + section}
        while level := {url for url, parent in self._parents.items() if parent in level} - found:
            found |= level
        return found


@contextmanager
def serving(name: str, root: Path, cache: Path) -> Iterator[Site]:
    package, folder = PLAN["sites"][name]
    if not (root / folder).is_dir():
        raise SystemExit(f"{root / folder} is missing: install or unpack Debian's {package}")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root / folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Site(name, root / folder, f"http://127.0.0.1:{server.server_port}/", cache)
        finally:
            server.shutdown()
