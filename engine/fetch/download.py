"""Streams an attachment to a file that appears whole or not at all."""

import hashlib
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from email.policy import default
from email.utils import collapse_rfc2231_value
from pathlib import Path
from urllib.parse import unquote_to_bytes

from aiohttp import ClientError, ClientResponse

from ..base.errors import FetchFailed, FormdiverError
from .bodies import parts_of


@dataclass(frozen=True, slots=True)
class Download:
    sha256: str
    size: int
    content_type: str
    url: str  # after redirects
    disposition: bytes  # the Content-Disposition header as it was sent

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()

    def name(self, encoding: str) -> str:
        """The one that the site gives, by RFC 6266. It may be any text. `encoding` is that of the site's pages."""
        header = Message()
        header["Content-Disposition"] = "attachment; " + _decoded(self.disposition, encoding)
        given = [value for key, value in header.get_params([], "Content-Disposition") if key == "filename"]
        if extended := next((value for value in given if isinstance(value, tuple)), None):
            return collapse_rfc2231_value(extended)
        name = given[0] if given else ""
        return str(default.header_factory("Subject", name)) if "=?" in name else decoded_name(name.encode(), encoding)


def decoded_name(name: bytes, encoding: str) -> str:
    return _decoded(unquote_to_bytes(name), encoding)


def _decoded(text: bytes, encoding: str) -> str:
    """Neither a header nor an address says how it is encoded. Chinese servers send GBK whatever their pages use."""
    for candidate in ("utf-8", encoding):
        with suppress(UnicodeDecodeError):
            return text.decode(candidate)
    return text.decode("gb18030" if re.search(rb"[\x80-\xff]{4}", text) else "latin-1", "replace")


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
    disposition = next((value for name, value in response.raw_headers if name.lower() == b"content-disposition"), b"")
    return Download(digest.hexdigest(), size, response.headers.get("Content-Type", ""), str(response.url), disposition)
