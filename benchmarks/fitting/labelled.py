"""A set of labelled pages, kept outside the repository.

Its folder holds `pages.tar.xz` and `labels.jsonl`, whose lines each give a page's `file`, `site`, `url` and labels.
"""

import argparse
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


def read_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the product's weights")
    parser.add_argument("--errors", action="store_true", help="list them, except on the sites that are held back")
    return parser.parse_args()
