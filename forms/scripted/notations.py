"""Data that is not written as JSON, read as if it were: a script's literal, or XML."""

import json
import re
from typing import Any

from lxml import etree

_LOOSE = re.compile(r""""(?:[^"\\]++|\\.)*+"|'((?:[^'\\]++|\\.)*+)'|([\w$]++)(?=\s*:)|,(?=\s*[\]}])""", re.DOTALL)
_XML = re.compile(r"\s*<\?xml[^>]*>")


def literal_as_json(text: str) -> str:
    """A literal may have bare keys, single quotes and a comma after the last item."""

    def strict(found: re.Match[str]) -> str:
        if found[1] is not None:
            quotes = {'"': '\\"', "\\'": "'"}
            return '"' + re.sub(r'\\.|"', lambda sign: quotes.get(sign[0], sign[0]), found[1]) + '"'
        return json.dumps(found[2]) if found[2] else found[0].removeprefix(",")

    return _LOOSE.sub(strict, text)


def xml_data(text: str, content_type: str) -> Any:
    """None for what is no XML, or is a page."""
    declaration = _XML.match(text)
    if not (declaration or re.search(r"[/+]xml", content_type)):
        return None
    try:
        root = etree.fromstring(
            text[declaration.end() if declaration else 0 :], etree.XMLParser(resolve_entities=False)
        )
    except (etree.XMLSyntaxError, ValueError):
        return None
    return None if _name(root) == "html" or not len(root) else _content(root)


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _content(element: etree._Element) -> Any:
    """An element with parts stands in a list even when it is alone, as the only row of a last page is."""
    children, text = list(element.iterchildren("*")), element.text or ""
    parts: dict[str, Any] = {f"@{key!s}": value for key, value in element.attrib.items()}
    if not children and (text or not parts):
        return parts | {"text": text} if parts.keys() - {"@name"} else text
    named: dict[str, list[Any]] = {}
    for child in children:
        is_field = isinstance(content := _content(child), str)
        named.setdefault(child.get("name", _name(child)) if is_field else _name(child), []).append(content)
    return parts | {name: one[0] if len(one) == 1 and isinstance(one[0], str) else one for name, one in named.items()}
