"""Facets are read however they are drawn, and other counted things are not taken for them."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from formdiver.forms.analyzer import analyze_forms, choose_form
from formdiver.forms.extraction.paging.facets import find_facets
from formdiver.forms.model import LINK, Facet, FacetValue, Page, Query, Request
from formdiver.forms.parser import Document
from formdiver.forms.processor import fill
from formdiver.forms.scripted.facet_counts import DrawnFacets

MENU = '<select name="shore"><option value="">Any<option value="e">East<option value="w">West</select>'
FORM = f'<form action="/find"><input type="search" name="q">{MENU}<button>Search</button></form>'
CLOTHS = {"Silk": 1204, "2019": 7, "Rice paper": 31}


def form():
    return choose_form(analyze_forms(Document(FORM, "http://127.0.0.1/")))


def read(markup, *, is_rendered=False):
    page = f"<!doctype html>{FORM}<aside>{markup}</aside><main><ol><li>Box kite, Silk<li>Delta, Silk</ol></main>"
    document = Document(page, "http://127.0.0.1/find?q=kite&shore=")
    document.is_rendered = is_rendered
    return find_facets(document, document.root.xpath("//main//li"), form(), Query((("q", "kite"),)))


def each(item):
    links = {label: f"/find?q=kite&amp;f[0]=cloth:{place}" for place, label in enumerate(CLOTHS)}
    return "".join(item.format(label=label, count=count, link=links[label]) for label, count in CLOTHS.items())


def counts(facet):
    return {one.value: one.count for one in facet.values}


@pytest.mark.parametrize(
    ("around", "item"),
    [
        ("<h3>Cloth</h3><ul>{}</ul>", '<li><a href="{link}">{label} ({count:,})</a>'),
        ("<h3>Cloth</h3><ul>{}</ul>", '<li><a href="{link}">{label}</a> {count:,}'),
        ("<h3>Cloth</h3><ul>{}</ul>", '<li><a href="{link}"><span class="badge">{count}</span>{label}</a>'),
        ("<h3>Cloth</h3><ul>{}</ul>", '<li><input type="checkbox"><a href="{link}">{label}</a><i>[{count}]</i>'),
        ("<h3>Cloth</h3><ul>{}</ul>", '<li><a href="{link}">{label}</a> <b>{count}</b><a href="{link}!">×</a>'),
        ("<dl><dt>Cloth</dt>{}</dl>", '<dd><a href="{link}">{label}<em>（{count}条）</em></a></dd>'),
        ("<p>Cloth: {}</p>", '<a href="{link}">{label}</a> ({count}) | '),
        ("<div><b>Cloth</b><br>{}</div>", '<a href="{link}">{label}</a> <small>{count}</small><br>'),
        ("<h4>Cloth</h4><table>{}</table>", '<tr><td><a href="{link}">{label}</a><td>{count}'),
        (
            "<details><summary>Cloth</summary><div>{}</div></details>",
            '<a href="{link}"><p>{label}</p><p>{count}</p></a>',
        ),
        ("<label>Cloth</label><select>{}</select>", '<option value="{link}">{label} ({count})'),
        (
            '<form action="/find"><input type="hidden" name="q" value="kite"><fieldset><legend>Cloth</legend>{}',
            '<label><input type="checkbox" name="cloth" value="{count}"> {label} ({count})</label>',
        ),
    ],
)
def test_counted_links_and_checkboxes_are_read(around, item):
    (facet,) = read(around.format(each(item)))
    assert (facet.name, counts(facet)) == ("Cloth (facet)", CLOTHS)
    assert len({one.link for one in facet.values if "q=kite" in one.link}) == 3


def test_lists_in_one_holder_are_told_apart_by_their_headings_and_each_has_its_own_more():
    cloths = each('<a href="{link}">{label} ({count})</a>')
    frames = '<a href="/find?q=kite&frame=1">Cedar (1,000+)</a><a href="/find?q=kite&frame=2">Glass (4)</a>'
    first, second = read(f'<h3>Cloth</h3>{cloths}<h3>Frame</h3>{frames}<a href="/values/frame">Show more</a>')
    assert (counts(first), first.more) == (CLOTHS, None)
    assert (counts(second), second.more) == ({"Cedar": None, "Glass": 4}, "http://127.0.0.1/values/frame")


@pytest.mark.parametrize(("holder", "facets"), [("facet-list", 1), ("sections", 0)])
def test_a_value_in_the_path_is_a_facets_only_where_the_markup_says_so(holder, facets):
    links = each('<li><a href="/find/cloth/{count}?q=kite">{label}</a> ({count})')
    assert [counts(facet) for facet in read(f'<ul class="{holder}">{links}</ul>')] == [CLOTHS] * facets


def test_untitled_lists_that_share_a_parameter_are_two_facets():
    cloths = each('<li><a href="{link}">{label}</a> ({count})')
    first, second = read(f"<ul>{cloths}</ul><ul>{cloths.replace('cloth:', 'lining:')}</ul>")
    assert first.name != second.name


def test_counts_for_a_menu_of_the_form_are_that_menus():
    links = '<li><a href="/find?q=kite&shore=e">East</a> (3)<li><a href="/find?q=kite&shore=w">West</a> (5)'
    assert read(f"<ul>{links}</ul>") == (Facet("shore", (FacetValue("e", 3), FacetValue("w", 5))),)


@pytest.mark.parametrize(
    "item",
    [
        '<li><a href="/archive/{count}">{label}</a> ({count})',
        '<li><a href="/find?q={label}">{label}</a> ({count})',
        '<li><a href="/find?q=kite&page={count}">{label}</a> ({count})',
        '<li><a href="/find?q=kite&vote={count}">{label}</a> ({count})',
        '<li><a href="/find?action=day&day={count}">{label}</a> ({count})',
        '<li><a href="{link}" data-method="post">{label}</a> ({count})',
        '<li><button data-fd-id="{count}">{label} ({count})</button>',
        '<li><label><input type="checkbox" data-fd-id="{count}">Chore {label}s ({count})</label>',
    ],
    ids=["archive", "other words", "pages", "poll", "calendar", "posted", "buttons", "chores"],
)
def test_other_counted_things_are_no_facets(item):
    assert read(f"<ul>{each(item)}</ul>", is_rendered=True) == ()


def test_what_only_a_script_can_choose_is_a_facet_only_in_a_browser():
    boxes = each('<li><label><input type="checkbox" data-fd-id="{count}">{label}<span>{count}</span></label>')
    (facet,) = read(f"<ul>{boxes}</ul>", is_rendered=True)
    assert counts(facet) == CLOTHS
    assert not any(one.link for one in facet.values)
    assert read(f"<ul>{boxes}</ul>") == ()


def test_a_link_is_sent_as_written_with_the_querys_own_values():
    link = "http://127.0.0.1/find?f%5B0%5D=%B3%F1&q=old&size=10"
    query = Query((("Cloth (facet)", "Silk"), ("q", "new")), ((LINK, link), ("size", "50")))
    sent = parse_qsl(urlsplit(fill(form(), query).url).query, encoding="gbk")
    assert sorted(sent) == [("f[0]", "绸"), ("q", "new"), ("size", "50")]


@pytest.mark.parametrize(
    "table",
    [
        '{"Silk": 9, "Paper": 5, "Nylon": 2}',
        '["Silk", 9, "Paper", 5, "Nylon", 2]',
        '[{"id": 1, "key": "Silk", "doc_count": 9}, {"id": 2, "key": "Paper", "doc_count": 5}]',
    ],
)
def test_a_reply_gives_counts_for_as_many_values_as_the_page_draws(table):
    drawn = DrawnFacets()
    drawn.note([Facet("Cloth (facet)", (FacetValue("Paper", 70), FacetValue("Silk", 40)))])
    body = f'{{"rows": [{{"Silk": 1, "Paper": 1}}], "groups": {{"cloth": {table}}}}}'.encode()
    reply = Page(Request("/api"), "/api", 200, "application/json", body, hints={"layout": {"rows": ["rows"]}})
    assert [counts(facet) for facet in drawn.counted_in(reply)] == [{"Silk": 9, "Paper": 5}]
