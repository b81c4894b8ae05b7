"""The folder's harvests. Each is a store, and a hidden folder of notes with the same name."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from threading import Lock, RLock
from urllib.parse import urlsplit

from pydantic import ValidationError

from ..base.errors import UsageError
from ..exports.writing import write_text
from .order import Order

NOTES = ".formdiver"
ENDINGS = (".db", ".sqlite", ".sqlite3")
_BESIDE_A_STORE = ("", "-wal", "-shm", ".lock")


@dataclass(frozen=True)
class Shelf:
    """The files of one harvest."""

    root: Path
    name: str  # of its store
    lock: RLock = field(default_factory=RLock, compare=False)

    @property
    def db(self) -> Path:
        return self.root / self.name

    @property
    def notes(self) -> Path:
        return self.root / NOTES / self.name

    @property
    def look(self) -> Path:
        return self.notes / "look"

    @property
    def attachments(self) -> Path:
        return self.root / f"{self.db.stem}-files"

    @property
    def is_within(self) -> bool:
        """A link may lead out of the folder."""
        inner = (Path(place, name) for place, folders, files in os.walk(self.notes) for name in (*folders, *files))
        paths = (self.db, self.notes, self.attachments, *inner)
        return all(path.resolve().is_relative_to(self.root.resolve()) for path in paths)

    def note(self, name: str) -> Path:
        self.notes.mkdir(parents=True, exist_ok=True)
        return self.notes / name

    @property
    def order(self) -> Order:
        try:
            with self.lock:  # on Windows a file that is open cannot be replaced
                return Order.model_validate_json((self.notes / "order.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return Order()

    @contextmanager
    def changing(self) -> Iterator[Order]:
        with self.lock:
            yield (order := self.order)
            write_text(order.model_dump_json(indent=1), self.note("order.json"))

    def delete(self) -> None:
        """Its attachments stay: they are the user's documents now."""
        with self.lock:
            for ending in _BESIDE_A_STORE:
                Path(f"{self.db}{ending}").unlink(missing_ok=True)
            for folder in (f"{self.db}.locks", self.notes):
                shutil.rmtree(folder, ignore_errors=True)


class Folder:
    def __init__(self, root: Path) -> None:
        try:
            root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot use {root} as a folder: {error.strerror}") from None
        self.root = root.resolve()
        self._locks: defaultdict[str, RLock] = defaultdict(RLock)
        self._naming = Lock()

    def _names(self) -> set[str]:
        stores = (path for path in self.root.iterdir() if path.suffix.lower() in ENDINGS and path.is_file())
        return {path.name for path in stores} | {path.parent.name for path in self.root.glob(f"{NOTES}/*/order.json")}

    def shelves(self) -> list[Shelf]:
        return [shelf for name in sorted(self._names()) if (shelf := self._shelf(name)).is_within]

    def find(self, name: str) -> Shelf | None:
        return shelf if name in self._names() and (shelf := self._shelf(name)).is_within else None

    def add(self, order: Order) -> Shelf:
        host = "example" if order.is_example else urlsplit(order.url).hostname or ""
        stem = re.sub(r"[^0-9a-z]+", "-", host.removeprefix("www.")).strip("-")[:60] or "site"
        with self._naming:
            shelves = (self._shelf(f"{stem}{f'-{number}' if number > 1 else ''}.db") for number in count(1))
            shelf = next(one for one in shelves if not any(map(_is_taken, (one.db, one.notes, one.attachments))))
            if not shelf.is_within:
                raise UsageError(f"{self.root / NOTES} leads out of the folder")
            write_text(order.model_dump_json(indent=1), shelf.note("order.json"))
        return shelf

    def _shelf(self, name: str) -> Shelf:
        return Shelf(self.root, name, self._locks[name])


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()
