"""Saves a record's files in a folder named by its id, under names that the site cannot turn against the user."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from ..errors import FetchFailed
from ..fetch.robots import Disallowed

if TYPE_CHECKING:
    from ..fetch.client import Client

MAX_FILE_BYTES = 500_000_000
MAX_FILES = 200  # of one record
_LONGEST_STEM = 50  # characters, which may take four bytes each


def safe_name(number: int, url: str) -> str:
    """The number keeps names apart, and keeps them from being hidden, reserved or taken for an option."""
    name = PurePosixPath(re.sub(r"[^\w.-]+", "_", unquote(urlsplit(url).path).replace("\\", "/").rpartition("/")[2]))
    ending = name.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,5}", name.suffix) else ""
    return f"{number}-{(name.stem if ending else name.name).strip('._')[:_LONGEST_STEM] or 'file'}{ending}"


async def save_all(
    client: Client, urls: Sequence[str], root: Path, folder: str, failures: Counter[str]
) -> list[dict[str, Any]] | None:
    """None if none could be saved, so that the next run tries again."""
    saved, causes = [], [f"it has more than {MAX_FILES} files"] * (len(urls) > MAX_FILES)
    for number, url in enumerate(urls[:MAX_FILES], 1):
        path = f"{folder}/{safe_name(number, url)}"
        try:
            download = await client.download(url, root / path, MAX_FILE_BYTES)
        except (FetchFailed, Disallowed) as error:
            causes.append(str(error).replace(url, "a file"))
        else:
            saved.append({"path": path, "url": url, "sha256": download.sha256, "size": download.size})
    failures.update(causes[:1])
    return saved if saved or not causes else None
