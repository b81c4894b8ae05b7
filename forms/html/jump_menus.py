"""Menus that go to another page as soon as an option is chosen."""

import re

from lxml.html import HtmlElement

ADDRESS = re.compile(r"https?:|\.{0,2}/|\?|.*\.(?:s?html?|php|aspx?|jsp|cfm)\b")
_JOINED = re.compile(
    r"""location(?:\.href)?\s*=\s*(['"])([^'"]*)\1\s*\+\s*this\.[\w.\[\]]*value(?:\s*\+\s*(['"])([^'"]*)\3)?"""
)


def jump_addresses(select: HtmlElement) -> dict[HtmlElement, str]:
    """By option. Empty for any other menu."""
    values = {option: value for option in select.iter("option") if (value := option.get("value", option.text))}
    if joined := _JOINED.search(select.get("onchange", "")):
        return {option: f"{joined[2]}{value}{joined[4] or ''}" for option, value in values.items()}
    addresses = {option: value for option, value in values.items() if ADDRESS.match(value)}
    return addresses if 2 * len(addresses) > len(values) else {}
