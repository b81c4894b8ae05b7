"""Where a page moves on to by itself."""

import re

from lxml.html import HtmlElement

_SOON = re.compile(r"""\s*\d(?:\.\d+)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)  # within ten seconds


def refresh_targets(root: HtmlElement) -> list[str]:
    metas = (meta for meta in root.iterfind(".//meta[@http-equiv]") if meta.get("http-equiv", "").lower() == "refresh")
    return [soon[1] for meta in metas if (soon := _SOON.match(meta.get("content", "")))]
