"""A record's links: absolute, and free of what belongs to the visit rather than to the record."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice
from urllib.parse import quote, urlencode, urlsplit

from lxml.etree import XPath
from lxml.html import HtmlElement

from ...analysis.acts import changes_site
from ...html.text import LINK_MARK, text_of
from ...parser import Document
from ...words import vocabulary
from ..texts.kinds import offers_record
from .elements import name_words

FRAGMENT = "#"  # stands for the fragment among the names of parameters
_LOOSE = re.compile(r"[\[\]\\^`{|}]")  # a link may spell these either way
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/?#;]*|/\((?:[A-Z]\(\w+\))+\)(?=/)", re.I)

# A whole string that is the place to go to, or an argument of a call. One that is added to something is neither.
_OPENING = (
    r"""(?:(?:\bopen|location\.(?:assign|replace))\s*\(|location(?:\.href)?\s*=)\s*['"]([^'"]+)['"]\s*(?:[,);]|$)"""
)
_CALL = r"""([\w.$]+)\s*\(((?:[^()'"]|'[^']*'|"[^"]*")*)\)"""
_ARGUMENT = r"""(?:^|,)\s*(['"])((?:(?!\1).)+)\1\s*(?=,|$)"""
_ADDRESS = r"(?:https?:/|\.{0,2})/[\w%~-].*|[\w%~/. -]+\.(?:[a-z]?html?|php|[aj]spx?|cfm|cgi|do|action)(?:[?#].*)?"
_WHOLE_TEXT = r"""[(,:=]\s*(['"])((?:(?!\1).)+)\1\s*(?=[,;)}\]])"""
_ROUTE = re.compile(r"#(?:!/?|/)\w")  # a fragment that a script shows as a page
LONGEST_HANDLER = 2000  # characters
# A script does anything with these, so a caption must tell.
_LOADED = ("data-url", "data-link", "data-remote", "hx-get")
_CLICKABLE = XPath(
    "".join(f"descendant-or-self::*/@{name}/.. | " for name in ("onclick", "data-href", LINK_MARK, *_LOADED))
    + "descendant::form[not(.//select | .//textarea | .//input[not(@type) or @type='text' or @type='search'])]"
)


class Resolver:
    def __init__(self, document: Document) -> None:
        self.document = document

    def __call__(self, reference: str | None) -> str:
        """The absolute address, or "" for a bare "#", a script that opens no plain address, and the like."""
        if not reference or (reference[0] == "#" and not _ROUTE.match(reference)):
            return ""
        if reference.startswith("javascript:"):
            return self._opened_by(reference)
        url = self.document.resolve(reference) or ""
        return "" if url[:11].lower().startswith(("javascript:", "data:", "about:", "blob:", "vbscript:")) else url

    def target(self, element: HtmlElement) -> str:
        """Where a click leads on an element that has no usable `href`."""
        if learned := element.get(LINK_MARK):
            return self(learned)
        if script := element.get("onclick"):
            return self._opened_by(script)
        if address := element.get("data-href"):
            return self(address)
        if element.tag == "form":
            url = self._sent_by(element)
        else:
            loaded = next(filter(None, map(element.get, _LOADED)), "")
            url = self(loaded) if loaded and is_opener(element) else ""
        return "" if url and any(changes_site(url, "", one) for one in element.iter("*")) else url

    def _opened_by(self, script: str) -> str:
        return self(address_in(script) or _address_within(*self.document.functions.inlined(script[:LONGEST_HANDLER])))

    def _sent_by(self, form: HtmlElement) -> str:
        """A form that is a link in all but name: hidden fields, and a button such as "View"."""
        fields = form.xpath(".//input[@type='hidden'][@name]")
        buttons = [one for one in form.iter("input", "button") if one not in fields]
        if len(buttons) != 1 or not is_opener(buttons[0]) or "formaction" in buttons[0].attrib:
            return ""
        if (buttons[0].get("formmethod") or form.get("method", "get")).lower() != "get":
            return ""
        pairs = [(one.get("name", ""), one.get("value", "")) for one in (*fields, *buttons) if one.get("name")]
        action = self(form.get("action")) or self.document.url
        query = urlencode(pairs, encoding=self.document.encoding, errors="xmlcharrefreplace")
        return f"{re.split('[?#]', action)[0]}?{query}" if pairs else action


def is_opener(control: HtmlElement) -> bool:
    """Whether its caption offers to show a record, as "View" does."""
    return offers_record(text_of(control) or next(filter(None, map(control.get, ("value", "aria-label", "title"))), ""))


def clickable_in(element: HtmlElement) -> list[HtmlElement]:
    return list(_CLICKABLE(element))


def address_in(script: str) -> str:
    """The address that a handler opens. Others are sent to counters and baskets, so the function must say "open"."""
    if found := re.search(_OPENING, script):
        return found[1]
    for name, arguments in re.findall(_CALL, script[:LONGEST_HANDLER]):
        if _says_open(name) and (addresses := _addresses(_ARGUMENT, arguments)):
            return addresses[0]
    return ""


def _address_within(name: str, body: str) -> str:
    """The one that a function opens, or loads into a dialog. One that asks first, or posts, may change the site."""
    if not vocabulary.SENDING_WORDS.isdisjoint(name_words(name)) or re.search(r"(?i)confirm|post\b|submit", body):
        return ""
    addresses = re.findall(_OPENING, body) or (_addresses(_WHOLE_TEXT, body) if _says_open(name) else [])
    return addresses[0] if len(set(addresses)) == 1 else ""


def _says_open(function: str) -> bool:
    words = name_words(function)
    return not vocabulary.OPENING_WORDS.isdisjoint(words) and vocabulary.SENDING_WORDS.isdisjoint(words)


def _addresses(pattern: str, script: str) -> list[str]:
    texts = (text for _, text in re.findall(pattern, script))
    return [text for text in texts if re.fullmatch(_ADDRESS, text) or ending(text) in vocabulary.DOCUMENT_ENDINGS]


def ending(url: str) -> str:
    """The extension of the file that an address names, in lower case."""
    name = re.split("[?#;]", url)[0].rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""


def are_pages_of_site(urls: Collection[str]) -> bool:
    """Unlike the records' files, or their own websites."""
    sample = list(islice(urls, 200))
    hosts = {url.partition("://")[2].partition("/")[0] for url in sample}
    files = sum(ending(url) in vocabulary.DOCUMENT_ENDINGS for url in sample)
    return 2 * max(len(hosts) - 1, files) <= len(sample)


def parameters(url: str) -> dict[str, str]:
    address, _, fragment = url.partition("#")
    pairs = (item.partition("=") for item in address.partition("?")[2].split("&") if item)
    return {name: value for name, _, value in pairs} | ({FRAGMENT: fragment} if fragment else {})


def without(url: str, names: Collection[str] = ()) -> str:
    """The address less its session id and the named parameters."""
    if ";" in url or "/(" in url:
        url = _SESSION_IN_PATH.sub("", url)
    if "?" not in url and "#" not in url:
        return url
    address, _, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(item for item in query.split("&") if not _is_dropped(item.partition("=")[0], names))
    fragment = "" if FRAGMENT in names else fragment.partition(":~:")[0]
    return path + (f"?{kept}" if kept else "") + (f"#{fragment}" if fragment else "")


def _is_dropped(name: str, names: Collection[str]) -> bool:
    return name in names or name.lower() in vocabulary.SESSION_PARAMETERS or name.startswith("utm_")


def canonical(url: str, passing: Collection[str] = ()) -> str:
    """What stays of an address whichever way the site was reached: no scheme, port, session or final slash."""
    host, _, rest = without(url, passing).split("://", 1)[-1].partition("/")
    if _LOOSE.search(rest):
        rest = _LOOSE.sub(lambda found: quote(found[0]), rest)
    if "&" in rest:
        path, _, query = rest.partition("?")
        rest = f"{path}?{'&'.join(sorted(query.split('&')))}"
    return f"{host.partition(':')[0] if '://' in url else host}/{rest.rstrip('/')}"


def template(urls: Collection[str]) -> str:
    """What the paths and parameters of like addresses share, as in "/films/*/" or "/show?id"; "" if they are unlike."""
    try:
        paths = [urlsplit(without(url)).path.split("/") for url in urls]
    except ValueError:
        return ""
    if len({len(path) for path in paths}) != 1:
        return ""
    path = "/".join(_shared(set(segments)) for segments in zip(*paths, strict=True))
    names = set.intersection(*(set(parameters(without(url))) for url in urls)) - {FRAGMENT}
    return path + (f"?{'&'.join(sorted(names))}" if names else "")


def _shared(segments: set[str]) -> str:
    if len(segments) == 1:
        return segments.pop()
    stems = {segment.rstrip("0123456789") for segment in segments}
    return f"{stems.pop()}*" if len(stems) == 1 else "*"


def fits(url: str, shape: str) -> bool:
    if not shape or not _path_pattern(shape).fullmatch(without(url)):
        return False
    return set(filter(None, shape.partition("?")[2].split("&"))) <= set(parameters(url))


@lru_cache(maxsize=16)
def _path_pattern(shape: str) -> re.Pattern[str]:
    path = "[^/?#]+".join(map(re.escape, shape.partition("?")[0].rstrip("/").split("*")))
    return re.compile(rf"\w+://[^/]*{path}/?(?:[?#].*)?")
