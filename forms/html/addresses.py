"""Addresses by the URL Standard, and the bytes in which a page sends its text."""

import codecs
import re
from functools import cache, lru_cache
from urllib.parse import quote

from ada_url import join_url

_PRINTABLE = "".join(map(chr, range(0x21, 0x7F)))
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_QUERY = re.compile(r"([^?#]*\?)([^#]*)(.*)", re.DOTALL)
_LONGEST_STEM = 300
_BLANKS = "".join(map(chr, range(0x21)))
_BREAKS = dict.fromkeys(b"\t\r\n")
_OTHER_SCHEME = re.compile(r"(?!https?:|file:)[a-z][a-z0-9+.-]*:", re.IGNORECASE | re.ASCII)
# From the root, with no dot segment and nothing to escape: the commonest link, and one that needs no parser.
_PLAIN_PATH = re.compile(r"/(?!/)(?:[\w~,=+/-]++|(?<!/)\.)*+(?:\?[\w~,=+/.:%&-]++)?", re.ASCII)


def absolute(base: str, reference: str, encoding: str = "utf-8") -> str | None:
    """Where a browser would go from a page in this encoding, or None for a malformed address.

    What leads to no page, such as a script or a mail address, stays as it was written.
    """
    if _PLAIN_PATH.fullmatch(reference) and (site := _before_path(base)):
        return site + reference
    reference = reference.strip(_BLANKS)
    if not reference.isprintable():
        reference = _SURROGATE.sub("\ufffd", reference.translate(_BREAKS))
    if _OTHER_SCHEME.match(reference):
        return reference
    if not reference.isascii() and (parts := _QUERY.fullmatch(reference)):
        query = encoded(parts[2], sending_encoding(encoding), "formdiver.query")
        reference = parts[1] + quote(query, _PRINTABLE.replace("#", "")) + parts[3]
    try:
        url = join_url(base or "about:blank", reference)
    except ValueError:
        return None
    if "|" in url:  # Chromium escapes it in a path, and Java's servers refuse it there
        url = re.sub(r"^[^?#]*", lambda path: path[0].replace("|", "%7C"), url)
    return url.partition("#")[0] if url.find("#") == len(url) - 1 else url


@lru_cache(maxsize=16)
def _before_path(url: str) -> str | None:
    try:
        return join_url(url, "/")[:-1] if url.startswith(("http://", "https://")) and "|" not in url else None
    except ValueError:
        return None


def address_stem(reference: str) -> str:
    """What links to like pages share: all but their numbers and their last name or value. Empty only for no link."""
    return re.sub(r"[^/=]*/?$|\d", "", reference[:_LONGEST_STEM]) + "*" * bool(reference)


def escaped(text: str) -> str:
    """With only what no request line can hold percent-encoded. Bytes that were not UTF-8 stay the same bytes."""
    try:
        return quote(text, safe=_PRINTABLE, errors="surrogateescape")
    except UnicodeEncodeError:  # half a character, from a script or JSON
        return quote(text, safe=_PRINTABLE, errors="surrogatepass")


@cache
def sending_encoding(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
    except LookupError:  # a label that only browsers know, such as x-user-defined
        return "cp1252"
    name = "cp950" if name.startswith("big5") else name  # browsers read Hong Kong's additions, but do not send them
    return "utf-8" if name.startswith(("utf-16", "utf-32", "utf-8")) else name


def encoded(text: str, encoding: str, errors: str = "xmlcharrefreplace") -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        if encoding not in ("gbk", "cp1252"):
            return text.encode(encoding, errors)
        return b"".join(_beyond_python(letter, encoding) or letter.encode(encoding, errors) for letter in text)


def _beyond_python(letter: str, encoding: str) -> bytes | None:
    """The web's forms of these two have more letters than Python's."""
    if encoding == "cp1252":
        return letter.encode("latin-1") if letter in "\x81\x8d\x8f\x90\x9d" else None
    wider = b"\x80" if letter == "€" else letter.encode("gb18030", "ignore")
    return wider if len(wider) <= 2 else None


def _as_escaped_references(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(f"%26%23{ord(letter)}%3B" for letter in error.object[error.start : error.end]), error.end


codecs.register_error("formdiver.query", _as_escaped_references)
