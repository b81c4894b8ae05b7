"""The register's search and its pages."""

from collections.abc import Iterable, Mapping
from html import escape
from operator import attrgetter
from urllib.parse import urlencode

from .springs import ACCESS, DISTRICTS, WATERS, Spring, register

CAP, PAGE_SIZE = 100, 25

_MENUS = {"district": DISTRICTS, "water": WATERS, "access": ACCESS}
_ORDERS = {"number": "Number", "name": "Name", "flow": "Flow"}
_HEADINGS = ("Number", "Name", "District", "Water", "Access", "Flow (l/s)", "Notes")
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; margin: 0; color: #17303a; background: #f5f9fa }
header { background: #14566b; color: white } header a { color: inherit; text-decoration: none }
header, main, footer { padding: 1rem max(1rem, 50vw - 34rem) } footer { color: #526870 }
form { display: flex; flex-wrap: wrap; gap: 1rem; align-items: end } label { display: block; font-size: .85rem }
input, select, button { font: inherit; padding: .35rem .6rem } a { color: #0d6580 }
table { border-collapse: collapse; width: 100%; background: white }
th, td { text-align: left; padding: .4rem .6rem; border-bottom: 1px solid #d8e4e8 }
"""


def page_at(path: str, asked: Mapping[str, str]) -> str | None:
    if path in ("/", "/search"):
        return _page("Search", _form(asked) + (_results(asked) if path == "/search" else ""))
    spring = next((spring for spring in register() if path == _path_of(spring)), None)
    if spring is None:
        return None
    facts = "".join(f"<dt>{heading}</dt><dd>{value}</dd>" for heading, value in zip(_HEADINGS, spring, strict=True))
    return _page(spring.name, f"<h2>{spring.name}</h2><dl>{facts}</dl>")


def _path_of(spring: Spring) -> str:
    return f"/spring/{spring.number}"


def _page(title: str, body: str) -> str:
    return f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>{title} · Register of Springs</title><style>{_STYLE}</style>
<header><h1><a href="/">Register of Springs</a></h1></header><main>{body}</main>
<footer>An example site that comes with formdiver. Every place and figure here is invented.</footer></html>"""


def _form(asked: Mapping[str, str]) -> str:
    def menu(name: str, label: str, choices: Iterable[tuple[str, str]]) -> str:
        options = (f'<option value="{key}"{" selected" * (asked.get(name) == key)}>{text}' for key, text in choices)
        return f'<p><label for="{name}">{label}</label><select id="{name}" name="{name}">{"".join(options)}</select>'

    menus = (menu(name, name.title(), [("", "Any"), *((one, one) for one in _MENUS[name])]) for name in _MENUS)
    box = f'<p><label for="q">Keywords</label><input id="q" name="q" value="{escape(asked.get("q", ""))}">'
    sort = menu("sort", "Sort by", _ORDERS.items())
    return f'<form action="/search">{box}{"".join(menus)}{sort}<p><button>Search</button></form>'


def _matches(asked: Mapping[str, str]) -> list[Spring]:
    words = set(asked.get("q", "").lower().split())
    found = (
        spring for spring in register() if all(asked.get(name, "") in ("", getattr(spring, name)) for name in _MENUS)
    )
    if words:
        found = (spring for spring in found if words <= set(f"{spring.name} {spring.notes[:-1]}".lower().split()))
    return sorted(found, key=attrgetter(asked["sort"] if asked.get("sort") in _ORDERS else "number"))


def _results(asked: Mapping[str, str]) -> str:
    matches, wanted = _matches(asked), asked.get("page", "")
    number = max(int(wanted), 1) if wanted.isdecimal() and len(wanted) < 9 else 1
    listed = matches[:CAP]
    shown = listed[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    if not shown:
        return "<p>No springs match your search.</p>"
    count = f"{len(matches):,} {'result' if len(matches) == 1 else 'results'} found."
    notice = f" Only the first {CAP} are shown; please narrow your search." * (len(matches) > CAP)
    links = [(number - 1, "prev", "Previous")] * (number > 1)
    links += [(number + 1, "next", "Next")] * (number * PAGE_SIZE < len(listed))
    pager = " ".join(
        f'<a rel="{rel}" href="/search?{escape(urlencode({**asked, "page": page}))}">{text}</a>'
        for page, rel, text in links
    )
    head = "".join(f"<th>{heading}</th>" for heading in _HEADINGS)
    return f"<p>{count}{notice}</p><table><tr>{head}</tr>{''.join(map(_row, shown))}</table><nav><p>{pager}</p></nav>"


def _row(spring: Spring) -> str:
    cells = spring._replace(name=f'<a href="{_path_of(spring)}">{spring.name}</a>')
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
