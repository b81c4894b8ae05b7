"""A gallery's record may have its title only as the text of a linked picture."""

import re
from collections import Counter

from lxml.etree import XPath
from lxml.html import HtmlElement

from .text import fold, squeezed

_PICTURES = XPath(
    "//a[@href][not(normalize-space())][count(.//img) = 1][not(ancestor::td | ancestor::nav | ancestor::footer)]"
    "//img[normalize-space(@alt)]"
)
_LINKS = XPath("//a[@href][not(ancestor::nav | ancestor::header | ancestor::footer)]")
_TITLE = re.compile(r"\w{2}.* \w+ .*\w|[\u3400-\u9fff]{4}")  # more than a button's caption


def caption_thumbnails(root: HtmlElement) -> None:
    """Where they outnumber the links with titles. Elsewhere they illustrate records, or are buttons."""
    linked = _PICTURES(root)
    titles = Counter(one.get("alt", "") for one in linked)
    own = {title for title, count in titles.items() if count == 1 and _TITLE.search(title)}
    pictures = [one for one in linked if one.get("alt") in own and not _is_captioned(one)]
    if pictures and len(pictures) > sum(bool(_TITLE.search(link.text_content())) for link in _LINKS(root)):
        for picture in pictures:
            picture.tail = fold(picture.get("alt", ""))


def _is_captioned(picture: HtmlElement) -> bool:
    around = picture.xpath("ancestor::*[position() < 5][count(.//img) = 1]")
    is_titled = any(one.xpath(".//h2 | .//h3 | .//h4 | .//h5 | .//a[normalize-space()]") for one in around)
    return is_titled or any(squeezed(picture.get("alt", "")) in squeezed(one.text_content()) for one in around)
