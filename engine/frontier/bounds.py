"""Which links a discovery may queue. The client's own rules of scope apply as well, to every request."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from ...forms.linking.anchors import CHANGES_SITE
from ..fetch.scope import OutOfScope, Scope, is_logout
from .traps import looks_endless

OUTSIDE, NOT_A_PAGE, TRAP = "out of scope", "not a page", "trap"
_FILES = frozenset(
    "7z apk avi bin bmp bz2 css csv deb dmg doc docx eot epub exe flac gif gz ico iso jar jpeg jpg js json m4a mkv mov "
    "mp3 mp4 msi odp ods odt ogg otf pdf png ppt pptx ps py rar rpm rss rtf svg tar tgz tif tiff ttf txt wav webm webp "
    "whl wmv woff woff2 xls xlsx xml xz zip".split()
)


class Bounds:
    def __init__(
        self, starts: Sequence[str], within: str = "domain", include: Sequence[str] = (), exclude: Sequence[str] = ()
    ) -> None:
        self._scope = Scope(starts)
        self._hosts = {_bare(urlsplit(url).hostname or "") for url in starts} if within == "host" else None
        self._include, self._exclude = ([re.compile(pattern) for pattern in listed] for listed in (include, exclude))

    def objection(self, url: str, *, is_sitemap: bool = False) -> str | None:
        """Why the address is not to be queued, if it is not."""
        try:
            host = self._scope.check(url).host
        except OutOfScope:
            return CHANGES_SITE if is_logout(url) else OUTSIDE
        if self._hosts is not None and _bare(host) not in self._hosts:
            return OUTSIDE
        if is_sitemap:
            return TRAP if looks_endless(url) else None
        if (self._include and not _finds(self._include, url)) or _finds(self._exclude, url):
            return OUTSIDE
        _, dot, ending = url.partition("?")[0].rpartition("/")[2].rpartition(".")
        if dot and ending.lower() in _FILES:
            return NOT_A_PAGE
        return TRAP if looks_endless(url) else None


def _bare(host: str) -> str:
    return host.removeprefix("www.")


def _finds(patterns: list[re.Pattern[str]], url: str) -> bool:
    return any(pattern.search(url) or pattern.search(unquote(url)) for pattern in patterns)
