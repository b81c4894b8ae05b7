"""Saves a record's files in a folder named by its id, under names that the site cannot turn against the user."""

from __future__ import annotations

import mimetypes
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ...forms.extraction.details.attachments import FILE_ENDINGS, Attachment, file_behind
from ...forms.extraction.markup.links import ending, parameters, without
from ...forms.model import Page, Request
from ...forms.parser import UnreadablePage, parse
from ...forms.response import stand_in
from ..base.errors import FetchFailed, FormdiverError, TermsDemanded
from ..fetch.download import Download, decoded_name
from ..fetch.robots import Disallowed
from ..fetch.scope import OutOfScope
from ..store.own_pages import PARTIAL, SavedFile

if TYPE_CHECKING:
    from ..fetch.client import Client

MAX_FILE_BYTES = 500_000_000
MAX_FILES = 200  # of one record
_LONGEST_STEM = 50  # characters, which may take four bytes each
_LONGEST_PAGE = 1_000_000  # bytes that are read of what may be a page
_MARKUP = re.compile(
    rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|script|meta)\b"
)
_TEXT_ENDINGS = frozenset({"txt", "csv", "tsv", "patch", "diff", "svg", "rtf", "ps"})
_MAY_BE_MARKUP = frozenset({"html", "htm", "xml", "svg", "doc", "xls", "txt"})  # sites export HTML as Word or Excel


def safe_name(number: int, given: str) -> str:
    """The number keeps names apart, and keeps them from being hidden, reserved or taken for an option."""
    name = PurePosixPath(re.sub(r"[^\w.-]+", "_", given.replace("\\", "/").rpartition("/")[2]))
    suffix = name.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,5}", name.suffix) else ""
    return f"{number}-{(name.stem if suffix else name.name).strip('._')[:_LONGEST_STEM] or 'file'}{suffix}"


class FileSaver:
    """One site's files. An address is asked for once, however many records link to it."""

    def __init__(self, client: Client, root: Path, encoding: str, earlier: Iterable[SavedFile]) -> None:
        self._client, self._root, self._encoding = client, root, encoding
        self._saved = {without(one["url"]): one for one in earlier}
        self._causes: dict[str, str] = {}  # why an address gave no file; "" where it is only a page

    async def save_all(self, links: Sequence[Attachment], folder: str) -> tuple[list[SavedFile] | None, str]:
        """The files, marked if some are missing or None if all are, and why."""
        saved: list[SavedFile] = []
        causes = [f"it has more than {MAX_FILES} files"] * (len(links) > MAX_FILES)
        for link in links[:MAX_FILES]:
            key = without(link.url)
            if key not in self._causes and (file := await self._save(link, folder, len(saved) + len(causes) + 1)):
                saved.append(file)
            elif self._causes[key]:
                causes.append(self._causes[key])
        return ([one | {PARTIAL: True} for one in saved] or None, causes[0]) if causes else (saved, "")

    async def _save(self, link: Attachment, folder: str, number: int) -> SavedFile | None:
        key, draft = without(link.url), self._root / folder / ".unchecked.part"
        try:
            if (earlier := self._saved.get(key)) and (source := self._root / earlier["path"]).is_file():
                path = f"{folder}/{number}-{source.name.partition('-')[2]}"
                if source != self._root / path:
                    draft.parent.mkdir(exist_ok=True)
                    shutil.copyfile(source, draft).replace(self._root / path)
                return {"path": path, "url": link.url, "sha256": earlier["sha256"], "size": earlier["size"]}
            download = await self._download(link, draft)
            if behind := _file_behind(link, download, draft):
                download = await self._download(behind, draft)
            name = self._name_of(behind or link, download)
            if (cause := self._fault_of(behind or link, download, name, draft)) is not None:
                self._causes[key] = cause
                return None
            draft.replace(self._root / (path := f"{folder}/{safe_name(number, name)}"))
        except (FetchFailed, Disallowed, TermsDemanded) as error:
            is_missed = link.is_sure or not isinstance(error, (OutOfScope, Disallowed))
            self._causes[key] = str(error).replace(link.url, "a file") * is_missed
            return None
        except OSError as error:
            raise FormdiverError(f"cannot write in {draft.parent}: {error.strerror}") from None
        finally:
            with suppress(OSError):
                draft.unlink(missing_ok=True)
                draft.parent.rmdir()  # if it is empty
        self._saved[key] = {"path": path, "url": link.url, "sha256": download.sha256, "size": download.size}
        return self._saved[key]

    async def _download(self, link: Attachment, draft: Path) -> Download:
        download, terms = await self._client.download(link.url, draft, MAX_FILE_BYTES), self._client.terms
        if link.is_sure and terms and (page := _as_page(download, draft)) and terms.demanded_by(page):
            await self._client.send(Request(link.url))  # gets past them, if the user has agreed
            return await self._client.download(link.url, draft, MAX_FILE_BYTES)
        return download

    def _name_of(self, link: Attachment, download: Download) -> str:
        if name := download.name(self._encoding):
            return name
        paths = [self._unquoted(urlsplit(url).path) for url in (link.url, download.url)]
        names = [*paths, link.caption, *map(self._unquoted, parameters(link.url).values())]
        suffix = mimetypes.guess_extension(download.media_type) or ""
        fallback = str(PurePosixPath(paths[0]).stem) + suffix * (suffix != ".bin")
        return next((name for name in names if ending(name.replace("#", "_")) in FILE_ENDINGS), fallback)

    def _unquoted(self, text: str) -> str:
        return decoded_name(text.encode(), self._encoding)

    def _fault_of(self, link: Attachment, download: Download, name: str, draft: Path) -> str | None:
        """Why the answer is not the file. "" is for an ordinary page behind a link that only may have been a file's."""
        if not download.size:
            return "a file is empty"
        if page := _as_page(download, draft):
            try:
                kind = stand_in(parse(page))
            except UnreadablePage:
                kind = None
            is_sent_as_file = download.disposition or "html" not in download.media_type
            if not kind and is_sent_as_file and ending(name) in _MAY_BE_MARKUP:
                return None
            return f"the site shows {kind or 'a page'} in place of a file" if kind or link.is_sure else ""
        is_text = download.media_type in ("text/plain", "application/json") and not download.disposition
        with draft.open("rb") as file:
            head = file.read(1024)
        is_message = ending(name) not in _TEXT_ENDINGS and b"%PDF" not in head and b"\0" not in head
        return "the site sends a message in place of a file" if is_text and is_message else None


def _file_behind(link: Attachment, download: Download, draft: Path) -> Attachment | None:
    """A page that is sent as a file is that file, and one that asks to sign in offers none of the record's."""
    if download.disposition or not (page := _as_page(download, draft)):
        return None
    try:
        document = parse(page)
    except UnreadablePage:
        return None
    return None if stand_in(document) else file_behind(link, document)


def _as_page(download: Download, draft: Path) -> Page | None:
    """Sites send files as text/html and pages as application/pdf, so the bytes decide."""
    with draft.open("rb") as file:
        body = file.read(_LONGEST_PAGE)
    is_text = b"%PDF" not in body[:1024] and b"\0" not in body[:1024] and not body.startswith((b"PK", b"{\\rtf"))
    if not (_MARKUP.match(body[:4096]) or (is_text and "html" in download.media_type and not download.disposition)):
        return None
    content_type = download.content_type if "html" in download.media_type else "text/html"
    return Page(Request(download.url), download.url, 200, content_type, body)
