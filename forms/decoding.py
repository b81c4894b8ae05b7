"""Bytes that are no text in a page's encoding. No other encoding is guessed."""

from collections.abc import Iterable
from dataclasses import replace

from w3lib.encoding import html_to_unicode

from .model import Hints, Page, Record

_LOST = "\ufffd"


def failing_encoding(page: Page, encoding: str | None = None) -> str | None:
    """The encoding in which the page is read, if some of its bytes do not decode. `encoding` overrules its own."""
    if page.rendered:
        return page.hints.get("undecodable")
    content_type = f"text/html; charset={encoding}" if encoding else page.content_type
    name, text = html_to_unicode(content_type, page.body, url=page.url)
    # A site may have stored the replacement character long ago, and send it in good order.
    is_sent = (sent := _LOST.encode(name, "ignore")) and page.body.count(sent) >= text.count(_LOST)
    return name if _LOST in text and not is_sent else None


def decoding_hints(replies: Iterable[Page]) -> Hints:
    """For a rendered page that was drawn from these replies."""
    name = next(filter(None, map(failing_encoding, replies)), None)
    return {"undecodable": name} if name else {}


def garbling(page: Page, records: Iterable[Record], encoding: str | None) -> list[str]:
    """What a user must be told where such bytes lie in the records."""
    is_damaged = any(_LOST in "".join(record.fields.values()) for record in records)
    if not is_damaged or not (name := failing_encoding(page, encoding)):
        return []
    return [f"some text of its records does not decode as {name}; name the site's true encoding with --encoding"]


def recoded(reply: Page, encoding: str | None) -> Page:
    """A script's data in UTF-8, where it does not decode as it is declared and the user has named an encoding."""
    if not encoding or not failing_encoding(reply) or failing_encoding(reply, encoding):
        return reply
    text = html_to_unicode(f"text/html; charset={encoding}", reply.body)[1]
    return replace(reply, content_type=f"{reply.content_type.partition(';')[0]}; charset=utf-8", body=text.encode())
