"""Where a store is: in an SQLite file, or in a PostgreSQL database. No message shows a password."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from ..base.errors import UsageError

MALFORMED = "the store's address should look like postgresql://USER@HOST:PORT/DATABASE"


@dataclass(frozen=True)
class StoreAddress:
    path: Path | None
    url: str = field(default="", repr=False)

    def __str__(self) -> str:
        if self.path:
            return str(self.path)
        server, _, query = re.sub(r"//([^:/@]*):[^/@]*@", r"//\1@", self.url).partition("?")
        settings = "&".join(pair for pair in query.split("&") if "password" not in pair.partition("=")[0])
        return f"{server}?{settings}" if settings else server

    def absolute(self) -> StoreAddress:
        return replace(self, path=self.path and self.path.absolute())


def store_address(db: StoreAddress | str | PathLike[str]) -> StoreAddress:
    if isinstance(db, StoreAddress):
        return db
    if re.search(r"^postgres(ql)?:(?!//)|^[^:]*\bpassword=", str(db)):  # it would become a file's name
        raise UsageError(MALFORMED)
    if not isinstance(db, str) or "://" not in db or db.startswith("sqlite:///"):
        return StoreAddress(Path(db.removeprefix("sqlite:///") if isinstance(db, str) else db).expanduser())
    scheme, _, rest = db.strip().partition("://")
    if scheme.lower().partition("+")[0] not in ("postgresql", "postgres"):
        raise UsageError(f"a store is an SQLite file or a postgresql:// address; {scheme} stores are not supported")
    # The driver would take the rest of such a password for the host, and show it in its error.
    server = re.sub(r"^[^/@]*@|\?\w+=.*", "", rest)
    if "@" in server or re.search(r":\d*[^\d,]", re.sub(r"\[.*?\]", "", server.partition("/")[0])):
        raise UsageError("the store's address is ambiguous: in a password, write @ as %40 and / as %2F")
    return StoreAddress(None, f"postgresql://{rest}")
