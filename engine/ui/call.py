"""One request as a page's function sees it, and what the server keeps between them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from urllib.parse import quote

from aiohttp import web
from multidict import MultiDict

from ..results.explaining.language import Language
from .crew import Crew
from .folder import Folder, Shelf
from .look import FINDINGS, KeptLook, LookFindings
from .rendering import Voice, fill


class Refused(Exception):
    """What the user entered will not do. The message is in their language."""


@dataclass(frozen=True)
class Desk:
    folder: Folder
    crew: Crew
    home: str  # the path of the first page, with the token
    turns: defaultdict[tuple[str, str], Lock] = field(default_factory=lambda: defaultdict(Lock))


@dataclass
class Call:
    desk: Desk
    language: Language
    names: dict[str, str]  # the variable parts of the path
    given: MultiDict[str]  # by the query or the form
    files: dict[str, web.FileField]

    @cached_property
    def shelf(self) -> Shelf:
        if not (shelf := self.desk.folder.find(self.names["name"])):
            raise web.HTTPNotFound
        return shelf

    @property
    def say(self) -> Callable[..., str]:
        return Voice(self.language).say

    def text(self, name: str) -> str:
        return self.given.get(name, "").strip()

    def number(self, name: str, default: int) -> int:
        return int(text) if (text := self.text(name)).isdecimal() and len(text) < 10 else default

    def address_of(self, shelf: Shelf) -> str:
        return f"{self.desk.home}harvests/{quote(shelf.name, safe='')}/"

    def page(self, template: str, /, *, status: int = 200, **values: object) -> web.Response:
        shelf = self.desk.folder.find(self.names.get("name", ""))
        common = {"home": self.desk.home, "shelf": shelf, "here": shelf and self.address_of(shelf), "given": self.given}
        html = fill(template, self.language, **common | values)
        return web.Response(
            body=html.encode(errors="replace"), status=status, content_type="text/html", charset="utf-8"
        )

    def back(self, rest: str = "", shelf: Shelf | None = None) -> web.Response:
        """To the harvest's page."""
        return web.Response(status=303, headers={"Location": self.address_of(shelf or self.shelf) + rest})

    def turn(self, what: str) -> Lock:
        return self.desk.turns[self.shelf.name, what]

    @contextmanager
    def look(self) -> Iterator[KeptLook]:
        with self.turn("look"):
            if not (path := self.shelf.look / FINDINGS).exists():
                raise web.HTTPNotFound
            yield _kept_look(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _kept_look(path: Path, _changed_at: int) -> KeptLook:
    return KeptLook(path.parent, LookFindings.model_validate_json(path.read_bytes()))


def attachment(content: bytes, name: str) -> web.Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return web.Response(body=content, headers={"Content-Disposition": disposition})


View = Callable[[Call], web.StreamResponse]
