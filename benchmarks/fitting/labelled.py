"""A set of labelled pages, kept outside the repository.

Its folder holds `pages.tar.xz` and `labels.jsonl`, whose lines each give a page's `file`, `site`, `url` and labels.
"""

import json
import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from formdiver.forms.model import Page, Request
from formdiver.forms.parser import Document, parse


def labelled_pages(folder: Path) -> Iterator[tuple[dict[str, Any], bytes]]:
    lines = map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines())
    labels = {line["file"]: line for line in lines}
    with tarfile.open(folder / "pages.tar.xz") as archive:
        for entry in archive:
            if (line := labels.get(PurePosixPath(entry.name).name)) and (body := archive.extractfile(entry)):
                yield line, body.read()


def documents(folder: Path) -> Iterator[tuple[dict[str, Any], Document]]:
    for line, body in labelled_pages(folder):
        yield line, parse(Page(Request(line["url"]), line["url"], 200, "text/html", body))
