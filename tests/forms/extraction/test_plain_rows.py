"""A page whose plain rows are read from its source must give just what its whole tree gives."""

import random
from html import escape

import pytest

from fixtures.generated.crawling import attempt
from fixtures.generated.traits import Traits
from formdiver.forms.analyzer import analyze_forms, choose_form
from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.model import Page, Query, Request, Step
from formdiver.forms.model.purposes import CHECK
from formdiver.forms.parser import Document
from formdiver.forms.reading import Reader
from formdiver.forms.recipe import Recipe

ROWS = 30
HEADER = "<tr><th>Number</th><th>Name</th><th>Town</th><th>Staff</th></tr>"
PLAIN = {
    "an empty cell": ("Ash 215", ""),
    "references": ("Ash 215", "O&#39;Neil &amp; S&oslash;n &lt;3&#x4E2D; & Co"),
    "spaces": ("Ash 215", "\n  Ash\t&nbsp;\u3000 215 \r\n"),
    "a word for a total": ("F215<", "Total<"),
    "a link with a query": ('"/firms/215"', '"../firms?n=215&amp;lang=en&copy=1"'),
    "a link to a script": ('"/firms/215"', "\"javascript:window.open('/firms/215')\""),
    "a link to nowhere": ('"/firms/215"', '"#"'),
    "a pager that counts rows": ('?page=4">Next', '?start=90">…'),
    "a foot": ("</tbody>", "</tbody><tfoot><tr><td>Total</td><td></td><td></td><td>99</td></tr></tfoot>"),
}
NOT_PLAIN = {
    "a line break": ("Ash 215", "Ash<br>215"),
    "a line feed": ("Ash 215", "Ash\n215"),
    "a reference of Windows": ("Ash 215", "Ash&#150;215"),
    "a reference with no end": ("Ash 215", "Ash &copy 215"),
    "a NUL": ("Ash 215", "Ash\x00215"),
    "a title": ("<td>Ash 215", '<td title="Ash 215 and more">Ash 215…'),
    "a hidden row": (
        '<tr class="r1">\n<td><a href="/firms/215"',
        '<tr class="r1" style="display:none">\n<td><a href="/firms/215"',
    ),
    "rows that take turns to hide": ('class="r1"', 'style="display:none"'),
    "the header again": ("F215<", "Number<"),
    "a heading": (
        '"/firms/215">F215</a></td><td>Ash 215</td><td>Town 5</td><td>15<',
        '"#">May 2020</a></td><td></td><td></td><td><',
    ),
    "a subtotal": ('"/firms/215">F215</a></td><td>Ash 215</td><td>Town 5<', '"#">Subtotal</a></td><td></td><td><'),
    "a further cell": ("</td></tr>", "</td><td>new</td></tr>"),
    "a further name": ("<th>Staff</th>", "<th>Staff</th><th>Fee</th>"),
    "another name": ("<th>Staff</th>", "<th>Fee</th>"),
    "rows in a comment": ("<tbody>", "<tbody><!--"),
    "rows in the foot": ("tbody>", "tfoot>"),
    "printed data": ("<table>", '<pre>{"total": 7, "note": "%s", "rows": []}</pre><table>' % ("x" * 200)),
}


def source(number):
    rows = (
        f'<tr class="r{n % 2}">\n<td><a href="/firms/{n}">F{n}</a></td><td>Ash {n}</td><td>Town {n % 7}</td>'
        f"<td>{n % 50}</td></tr>\n"
        for n in range(100 * number - 100, 100 * number - 100 + ROWS)
    )
    table = f"<table><thead>{HEADER}</thead><tbody>{''.join(rows)}</tbody></table>"
    return f'<html><body><p>900 results</p>{table}<p><a href="?page={number + 1}">Next</a></p></body></html>'


def page_of(html, number=3):
    url = f"http://site.test/list/find?page={number}"
    return Step(Query(), number), Page(Request(url), url, 200, "text/html; charset=utf-8", html.encode())


def settled(recipe=None):
    reader = Reader(Extractor(), recipe)
    for number in range(4, 12):
        reader.learn(*page_of(source(number), number))
    assert not reader.is_learning
    return reader


def is_read_plainly(reader, step, page):
    """Fails where that gives another outcome than the whole page does."""
    if reading := reader._read_plain(step, page):
        whole = reader._read_unrepaired(step, page)
        assert (reader._outcome(reading), reading.lines) == (reader._outcome(whole), whole.lines)
    return bool(reading)


@pytest.mark.parametrize("name", [*PLAIN, *NOT_PLAIN])
def test_only_rows_that_are_plain_are_read_from_the_source(name):
    html = source(3).replace(*(PLAIN | NOT_PLAIN)[name])
    assert html != source(3)
    assert is_read_plainly(settled(), *page_of(html)) == (name in PLAIN)


def test_mangled_rows_are_read_as_the_tree_has_them():
    reader, chance, plain = settled(), random.Random(0), 0
    pieces = [
        *"&<>\"'; \n\r\t\x0c\x00\x01\x7f\x85\xa0\ufeff\uffff\u2028é中#=/",
        "&amp;",
        "&#32;",
        "&lang;",
        "&not",
        "<tr>",
    ]
    for _ in range(600):
        html = source(3)
        at = html.index(chance.choice(["Ash 215", "/firms/215", "F215", "Ash 229", "Ash 201"])) + chance.randrange(12)
        piece = "".join(chance.choices(pieces, k=chance.randint(1, 3)))
        reader._plain_tries = 1
        plain += is_read_plainly(reader, *page_of(html[:at] + chance.choice([piece, escape(piece)]) + html[at:]))
    assert plain > 60


def test_a_users_selector_sees_the_whole_page():
    assert not is_read_plainly(settled(Recipe(pager="p > a")), *page_of(source(3)))


def test_generated_sites_read_the_same_either_way(monkeypatch):
    read_quickly, plain = Reader._read_quickly, []

    def both_ways(reader, step, page):
        plain.append(is_read_plainly(reader, step, page))
        return read_quickly(reader, step, page)

    monkeypatch.setattr(Reader, "_read_quickly", both_ways)
    for seed, traits in enumerate([{"optional": "empty"}, {"header": "sort_links", "language": "chinese"}]):
        attempt(Traits(seed, {}).but(size="middling", pager="offsets", **traits))
    assert sum(plain) > 3


TABS = '<ul class="tabs"><li class="active">Firms (900)</li><li><a href="?q=ash&in=people">People (7)</a></li></ul>'


@pytest.mark.parametrize(("above", "tabs"), [("", []), (TABS, ["People"])])
def test_the_first_page_of_a_check_is_read_from_the_source_unless_it_has_tabs(above, tabs):
    reader, blank = (
        settled(),
        Document("<form><input name=q><button>Search</button></form>", "http://site.test/list/find"),
    )
    reader.meet(choose_form(analyze_forms(blank)), blank)
    url, html = "http://site.test/list/find?q=ash", source(1).replace("<table", f"{above}<table")
    step = Step(Query((("q", "ash"),)), purpose=CHECK)
    page = Page(Request(url), url, 200, "text/html; charset=utf-8", html.encode())
    assert bool(reader._read_check(step, page)) == (not tabs)
    assert (outcome := reader.learn(step, page)) == reader.read(step, page)
    assert [tab.name for tab in outcome.tabs] == tabs


@pytest.mark.parametrize(("total", "is_quick"), [(3 * ROWS, True), (3 * ROWS + 1, False)])
def test_a_last_page_is_read_from_the_source_only_if_it_meets_the_total(total, is_quick):
    reader, blank = settled(), Document("<form><input name=q><button>Search</button></form>", "http://site.test/")
    reader.meet(choose_form(analyze_forms(blank)), blank)
    sources = [source(number).replace("900 results", f"{total} results") for number in (1, 2, 3)]
    for number in (1, 2):
        reader.learn(*page_of(sources[number - 1], number))
    last = page_of(sources[2].replace('<a href="?page=4">Next</a>', ""))
    assert bool(reader._read_quickly(*last)) == is_quick
    assert reader.learn(*last) == reader.read(*last)
