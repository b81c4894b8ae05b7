"""Streams an attachment to a file that appears whole or not at all."""

from __future__ import annotations

import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path

from aiohttp import ClientError, ClientResponse

from ..errors import FetchFailed, FormdiverError
from .bodies import parts_of


@dataclass(frozen=True, slots=True)
class Download:
    sha256: str
    size: int
    content_type: str


async def save(response: ClientResponse, path: Path, max_bytes: int) -> Download:
    too_large = FetchFailed(f"{response.url} is larger than the limit of {max_bytes:,} bytes for a file")
    if (response.content_length or 0) > max_bytes:
        raise too_large
    digest, size = hashlib.sha256(), 0
    partial = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                async for chunk in parts_of(response):
                    size += len(chunk)
                    if size > max_bytes:
                        raise too_large
                    digest.update(chunk)
                    file.write(chunk)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except (ClientError, TimeoutError):  # some of the network's errors are OSErrors too
        raise
    except OSError as error:
        raise FormdiverError(f"cannot write {path}: {error.strerror}") from None
    return Download(digest.hexdigest(), size, response.headers.get("Content-Type", ""))
