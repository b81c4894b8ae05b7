"""What a capture holds of the looks of its site."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Styles:
    sheets: dict[str, bytes] = field(default_factory=dict)  # by address
    moved: dict[str, str] = field(default_factory=dict)  # where an address redirects to
    sources: dict[str, bytes] = field(default_factory=dict)  # pages as they were sent, with their own style elements


def styles_in(path: Path) -> Styles:
    from warcio.archiveiterator import ArchiveIterator

    styles = Styles()
    with path.open("rb") as file:
        for record in (one for one in ArchiveIterator(file) if one.rec_type == "response"):
            url, head = record.rec_headers["WARC-Target-URI"], record.http_headers
            if target := head.get_header("Location"):
                styles.moved[url] = target
            elif "css" in (kind := head.get_header("Content-Type", "")):
                styles.sheets[url] = record.raw_stream.read()
            elif "html" in kind:
                styles.sources[url] = record.raw_stream.read()
    return styles
