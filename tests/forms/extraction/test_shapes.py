import json
import random

import pytest

from fixtures.result_pages import PLANTS, SITE, each, harvest, page
from formdiver.forms.extraction.extractor import Extractor, extract_page

LINK = '<a href="/plant/{id}">{name}</a>'
CELLS = "<td>" + LINK + "</td><td>{origin}</td><td>{year}</td>"
HEAD = "<tr><th>Name ▲</th><th>Origin:</th><th>Year</th></tr>"
TABLE = {"Name": "{name}", "Name_url": SITE + "/plant/{id}", "Origin": "{origin}", "Year": "{year}"}
TITLED = {"title": "{name}", "title_url": SITE + "/plant/{id}"}
PAGER = '<a href="?p=1">1</a> <a href="?p=2">2</a> <a href="?p=2">Next</a>'

# Each shape: what stands around the records, one record, and the fields that it should give.
SHAPES = {
    "table": (f"<table>{HEAD}%s</table>", f"<tr>{CELLS}</tr>", TABLE),
    "header of plain cells": (
        "<table><tr><td>Name</td><td>Origin</td><td>Year</td></tr>%s</table>",
        f"<tr>{CELLS}</tr>",
        TABLE,
    ),
    "header in its own table": (f"<table>{HEAD}</table><div><table>%s</table></div>", f"<tr>{CELLS}</tr>", TABLE),
    "pager and total rows": (
        f'<table>{HEAD}%s<tr><td>Total</td><td colspan="2">10</td></tr><tr><td colspan="3"><table><tr>'
        "<td>1</td><td><a href='?p=2'>2</a></td></tr></table></td></tr></table>",
        f"<tr>{CELLS}</tr>",
        TABLE,
    ),
    "row numbers, checkboxes and buttons": (
        "<table><tr><th></th><th>Row</th><th>Name</th><th>Origin</th><th>Year</th><th>Actions</th></tr>%s</table>",
        '<tr><td><input type="checkbox"></td><td>{n}</td>'
        + CELLS
        + '<td><a href="/buy/{id}">Add to cart</a></td></tr>',
        TABLE,
    ),
    "a view link is the only link": (
        "<table><tr><th>名称</th><th>产地</th><th>操作</th></tr>%s</table>",
        '<tr><td>{name}</td><td>{origin}</td><td><a href="/plant/{id}">查看</a></td></tr>',
        {"名称": "{name}", "产地": "{origin}", "操作_url": SITE + "/plant/{id}"},
    ),
    "two levels of header": (
        '<table><tr><th rowspan="2">Name</th><th colspan="2">Found</th></tr><tr><th>in</th><th>on</th></tr>%s</table>',
        "<tr><td>{name}</td><td>{origin}</td><td>{year}</td></tr>",
        {"Name": "{name}", "Found in": "{origin}", "Found on": "{year}"},
    ),
    "blocks within a cell": (
        f"<table>{HEAD}%s</table>",
        "<tr><td>" + LINK + "<br><small>{about}</small></td><td>{origin}</td><td>{year}</td></tr>",
        TABLE | {"Name summary": "{about}"},
    ),
    "a wide row under each": (
        f"<table>{HEAD}%s</table>",
        f'<tr>{CELLS}</tr><tr><td colspan="3">{{about}}</td></tr>',
        TABLE | {"summary": "{about}"},
    ),
    "two rows and no header": (
        "<table>%s</table>",
        "<tr><td>" + LINK + "</td><td>{year}</td></tr><tr><td colspan=2>{about}</td></tr>",
        TITLED | {"year": "{year}", "summary": "{about}"},
    ),
    "headers with sorting controls": (
        '<table><thead><tr><th><div class="sort-controls"><span>2</span></div><div><a href="?o=1">Name</a></div></th>'
        '<th><a class="sortable">Origin</a><i class="icon">expand</i></th><th>Year (asc)</th></tr></thead>%s</table>',
        f'<tr><th scope="row">{LINK}</th><td><b>Origin:</b> {{origin}}</td><td><div>{{year}}</div></td></tr>',
        TABLE,
    ),
    "a list within a cell": (
        f"<table>{HEAD}%s</table>",
        f"<tr><td>{LINK}</td><td><ul><li>{{origin}}</li><li>Mali</li></ul></td><td>{{year}}</td></tr>",
        TABLE | {"Origin": "{origin}; Mali"},
    ),
    "a hidden column": (
        '<table><tr><th style="display:none">Row id</th><th>Name</th><th>Origin</th><th>Year</th></tr>%s</table>',
        f'<tr><td style="display:none">{{id}}</td>{CELLS}</tr>',
        TABLE,
    ),
    "boxes laid out as a table": (
        '<div><div class="head"><span>Name</span><span>Origin</span><span>Year</span></div><div>%s</div></div>',
        f"<div><div>{LINK}</div><div>{{origin}}</div><div>{{year}}</div></div>",
        TABLE,
    ),
    "a list whose first item is its header": (
        "<ul><li><span>Name</span><span>Origin</span><span>Year</span></li>%s</ul>",
        f"<li><span>{LINK}</span><span>{{origin}}</span><span>{{year}}</span></li>",
        TABLE,
    ),
    "no header at all": (
        "<table>%s</table>",
        f"<tr>{CELLS}</tr>",
        TITLED | {"category": "{origin}", "year": "{year}"},
    ),
    "cards": (
        "<div>%s</div>",
        '<div class="card"><img src="/i/{id}.jpg"><h3>' + LINK + '</h3><p class="origin">{origin}</p>'
        "<p hidden>secret {id}</p><button>Add to cart</button></div>",
        {"image_url": SITE + "/i/{id}.jpg"} | TITLED | {"origin": "{origin}"},
    ),
    "cards that are links": (
        "<div>%s</div>",
        '<a class="tile" href="/plant/{id}"><h3>{name}</h3><p>{about}</p></a>',
        TITLED | {"summary": "{about}"},
    ),
    "bare links": (f"<ul>%s<li>{PAGER}</li></ul>", f"<li>{LINK}</li>", TITLED),
    "terms and definitions": ("<dl>%s</dl>", f"<dt>{LINK}</dt><dd>{{about}}</dd>", TITLED | {"summary": "{about}"}),
    "several siblings": (
        f"<div><h2>Results</h2>%s<div>{PAGER}</div></div>",
        f"<h3>{LINK}</h3><p>{{about}}</p><p>Origin: {{origin}}</p><hr>",
        TITLED | {"summary": "{about}", "Origin": "{origin}"},
    ),
    "lines": ("<div>%s</div>", LINK + " - {about}<br>", TITLED | {"summary": "{about}"}),
    "lines without markup": (
        "<div>%s</div>",
        "{name}<br>Origin: {origin}<br>Year: {year}<br><br>",
        {"title": "{name}", "Origin": "{origin}", "Year": "{year}"},
    ),
    "labels in bold": (
        "<ol>%s</ol>",
        f"<li>{LINK}<br><b>Origin:</b> {{origin}} <b>Year:</b> {{year}}</li>",
        TITLED | {"Origin": "{origin}", "Year": "{year}"},
    ),
    "labels in Chinese text": (
        "<ul>%s</ul>",
        f"<li><h3>{LINK}</h3><p>产地：{{origin}}　年份：{{year}}</p></li>",
        TITLED | {"产地": "{origin}", "年份": "{year}"},
    ),
    "labels without colons": (
        "<div>%s</div>",
        f"<article><h3>{LINK}</h3><div><span>Origin</span> <span>{{origin}}</span></div>"
        "<div><span>Year</span> <span>{year}</span></div></article>",
        TITLED | {"Origin": "{origin}", "Year": "{year}"},
    ),
    "a small table each": (
        "<div>%s</div>",
        "<table><tr><td>Name</td><td>{name}</td></tr><tr><td>Origin</td><td>{origin}</td></tr>"
        "<tr><td>Year</td><td>{year}</td></tr></table>",
        {"Name": "{name}", "Origin": "{origin}", "Year": "{year}"},
    ),
    "dots between fields": (
        "<ul>%s</ul>",
        f"<li>{LINK}<div>{{origin}} · {{year}}</div></li>",
        TITLED | {"category": "{origin}", "year": "{year}"},
    ),
    "labels that come round again": (
        "<table>%s</table>",
        "<tr><th>Name</th><td>{name}</td></tr><tr><th>Origin</th><td>{origin}</td></tr>",
        {"Name": "{name}", "Origin": "{origin}"},
    ),
    "one long definition list": (
        "<dl>%s</dl>",
        "<dt>Name</dt><dd>{name}</dd><dt>Origin</dt><dd>{origin}</dd>",
        {"Name": "{name}", "Origin": "{origin}"},
    ),
    "names as row headers": (
        "<table>%s</table>",
        "<tr><th>{name}</th><td>{about}</td></tr>",
        {"title": "{name}", "summary": "{about}"},
    ),
    "paragraphs under their count": (
        "<div><p>Found 14 results</p>%s</div>",
        "<p>{name} from {origin}</p>",
        {"title": "{name} from {origin}"},
    ),
    "microdata": (
        "<div>%s</div>",
        '<div itemscope><span itemprop="name">{name}</span> <span itemprop="country">{origin}</span>'
        '<meta itemprop="sku" content="S{id}"></div>',
        {"name": "{name}", "country": "{origin}", "sku": "S{id}"},
    ),
    "a title cut short, and whole in its tooltip": (
        "<ul>%s</ul>",
        '<li><h3><a href="/plant/{id}" title="{name}">{name:.7} …</a></h3><p>{about}</p></li>',
        TITLED | {"summary": "{about}"},
    ),
    "the address shown is a second link": (
        "<div>%s</div>",
        f'<div><b>{LINK}</b><br><small>{{about}}</small><br><a href="/plant/{{id}}">/plant/{{id}}/index.html</a></div>',
        TITLED | {"summary": "{about}", "display_url": "/plant/{id}/index.html"},
    ),
    "preformatted, with a credit": (
        "<pre>%s</pre><hr><pre>Kept by the <a href='/about'>seed bank</a>\nsince 1950</pre>",
        f"{{n}}. <b>{LINK}</b>\n   - by {{origin}} Growers @ {{year}}-03-04 11:40 [{{n}}%]\n\n",
        TITLED | {"author": "{origin} Growers", "date": "{year}-03-04 11:40"},
    ),
    "a score and a size in brackets": (
        "<dl>%s</dl>",
        f"<dt>{LINK} (score: {{n}})</dt><dd>{{about}}</dd><dd>({{id}} bytes)</dd>",
        TITLED | {"summary": "{about}", "size": "{id} bytes"},
    ),
    "links that sort and filter in the header": (
        "<table><tr>"
        + "".join(f"<th>{name} <a href='?o=1'>↓</a> <a href='#f'>=</a></th>" for name in ("Name", "Origin", "Year"))
        + "</tr>%s</table>",
        f"<tr>{CELLS}</tr>",
        TABLE,
    ),
    "a labelled row under each record": (
        "<table><tr><th>Name</th><th>Origin</th><th>Year</th><th>Lot</th></tr>%s</table>",
        f'<tr>{CELLS}<td>{{id}}</td></tr><tr><th>Notes</th><td colspan="3">{{about}}</td></tr>',
        TABLE | {"Lot": "{id}", "Notes": "{about}"},
    ),
}


def expected(fields, plants):
    return [{name: value.format(**plant) for name, value in fields.items()} for plant in plants]


def fields_of(records):
    return [record.fields for record in records]


@pytest.mark.parametrize("shape", SHAPES)
def test_one_page_alone(shape):
    around, record, fields = SHAPES[shape]
    plants = PLANTS[3:100:7]
    assert fields_of(extract_page(page(around % each(record, plants)))) == expected(fields, plants)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_crawl_that_starts_with_one_result_and_none(shape):
    around, record, fields = SHAPES[shape]
    words = ["Jade Vetch", "Moss", "Barley", "Amber", "Clover", "Blue", "Fennel", "Hardy Thyme", "Fern"]
    _, records = harvest(
        lambda plants, word: around % each(record, plants) if plants else f"<p>No plant is called {word}.</p>", words
    )
    wanted = expected(fields, [plant for plant in PLANTS if any(word in plant["name"] for word in words)])
    assert sorted(fields_of(records.values()), key=str) == sorted(wanted, key=str)


def test_cells_merged_down_and_across():
    rows = (
        '<tr><td rowspan="2">Peru</td><td>Oca</td><td>007</td></tr><tr><td colspan="2">Maca</td></tr>'
        "<tr><td>Mali</td><td>Fonio</td><td>=1+2</td></tr>"
    )
    assert fields_of(extract_page(page(f"<table><tr><th>Land</th><th>Crop</th><th>Lot</th></tr>{rows}</table>"))) == [
        {"Land": "Peru", "Crop": "Oca", "Lot": "007"},
        {"Land": "Peru", "Crop": "Maca"},
        {"Land": "Mali", "Crop": "Fonio", "Lot": "=1+2"},
    ]


GROUPED = {
    "rows": (f"<table>{HEAD}%s</table>", '<tr><td colspan="3">{}</td></tr>%s', f"<tr>{CELLS}</tr>"),
    "lists": ("<div>%s</div>", "<h2>{} (3)</h2><ul>%s</ul>", f"<li>{LINK}<p>{{about}}</p></li>"),
    "siblings": ("<div>%s</div>", "<h2>{}</h2>%s", f'<div class="hit">{LINK}<p>{{about}}</p></div>'),
    "tables": ("<div>%s</div>", f"<h2>{{}}</h2><table>{HEAD}%s</table>", f"<tr>{CELLS}</tr>"),
}


@pytest.mark.parametrize("shape", GROUPED)
def test_a_group_heading_becomes_a_column(shape):
    around, group, record = GROUPED[shape]

    def render(plants, word):
        origins = sorted({plant["origin"] for plant in plants})
        members = ([plant for plant in plants if plant["origin"] == origin] for origin in origins)
        return around % "".join(group.format(found[0]["origin"]) % each(record, found) for found in members)

    _, records = harvest(render)
    groups = {record.url.rpartition("/")[2]: record.fields["group"] for record in records.values()}
    assert groups == {plant["id"]: plant["origin"] for plant in PLANTS}


def test_a_grid_gives_its_cards_and_not_its_rows():
    card = f'<div class="col"><h3>{LINK}</h3><p>{{about}}</p></div>'
    rows = "".join(f'<div class="row">{each(card, PLANTS[start : min(start + 3, 10)])}</div>' for start in (0, 3, 6, 9))
    assert [record.fields["title"] for record in extract_page(page(rows))] == [plant["name"] for plant in PLANTS[:10]]


def test_links_in_two_columns_beside_facets():
    def render(plants, word):
        facets = each(f'<li><a href="/find?q={word}&y={{year}}">Year {{year}}</a> ({{n}})</li>', plants * 3)
        columns = "".join(f"<ul>{each(f'<li>{LINK}</li>', half)}</ul>" for half in (plants[:5], plants[5:]))
        return f"<section><ul>{facets}</ul></section><div>{columns}</div>"

    assert sorted(fields_of(harvest(render)[1].values()), key=str) == sorted(expected(TITLED, PLANTS), key=str)


def test_class_names_that_tell_the_value_make_one_column():
    item = f'<li class="{{origin}}">{LINK} <span class="{{origin}}">{{origin}}</span></li>'
    _, records = harvest(lambda plants, word: f"<ul>{each(item, plants)}</ul>")
    wanted = expected(TITLED | {"category": "{origin}"}, PLANTS)
    assert sorted(fields_of(records.values()), key=str) == sorted(wanted, key=str)


def test_unlabelled_fields_keep_their_columns_when_one_before_them_is_missing():
    def item(plant):
        badge, origin = ("<div>NEW</div>", "") if int(plant["id"]) % 3 else ("", "{origin} · ")
        return f"<div>{badge}<div>{LINK}</div><div>{{about}}</div><p>{origin}{{year}}-01-02 · ${{id}}</p></div>"

    _, records = harvest(lambda plants, word: "".join(item(plant).format(**plant) for plant in plants))
    wanted = TITLED | {"summary": "{about}", "date": "{year}-01-02", "price": "${id}"}
    found = [{name: record.fields.get(name) for name in wanted} for record in records.values()]
    assert sorted(found, key=str) == sorted(expected(wanted, PLANTS), key=str)


def test_optional_fields_are_aligned_by_label():
    def item(n, plant):
        facts = ["<li>Origin: {origin}</li>" * (n % 2), "<li>Year: {year}</li>"]
        return f"<article><h3>{LINK}</h3><ul>{''.join(facts)}</ul></article>".format(**plant)

    found = fields_of(extract_page(page("".join(item(n, plant) for n, plant in enumerate(PLANTS[:8])))))
    assert [fields["Year"] for fields in found] == [plant["year"] for plant in PLANTS[:8]]
    assert [fields.get("Origin") for fields in found[:2]] == [None, PLANTS[1]["origin"]]


@pytest.mark.parametrize("mark", ["<b>%s</b>", "<mark>%s</mark>", '<span class="kw">%s</span>', "<font>%s</font>"])
def test_highlighting_is_merged_into_the_text(mark):
    def render(plants, word):
        items = each(f"<li><h3>{LINK}</h3><p>{{name}}: {{about}}</p></li>", plants)
        return f"<ul>{items.replace(word, mark % word)}</ul>"

    _, records = harvest(render)
    wanted = expected(TITLED | {"summary": "{name}: {about}"}, PLANTS)
    assert sorted(fields_of(records.values()), key=str) == sorted(wanted, key=str)


def test_a_list_of_varying_length_is_one_column():
    def item(n, plant):
        tags = " ".join(f'<a class="tag" href="/t/{n + k}">t{n + k}</a>' for k in range(1 + n % 4))
        return f"<li><h3>{LINK}</h3><p>{{about}}</p><div>{tags}</div></li>".format(**plant)

    found = fields_of(extract_page(page(f"<ul>{''.join(item(*pair) for pair in enumerate(PLANTS[:8]))}</ul>")))
    assert [fields["tag"] for fields in found[:3]] == ["t0", "t1; t2", "t2; t3; t4"]


def test_like_elements_of_unlike_kinds_are_fields_though_several_are_optional():
    def card(n, plant):
        values = [("Herb", "Grass")[n % 2], *[plant["origin"]] * (n % 5 > 0), "Kept", *[plant["year"]] * (n % 3 > 0)]
        lines = "".join(f'<p class="muted">{value}</p>' for value in values)
        return f'<article><h3><a href="/plant/{plant["id"]}">{plant["name"]}</a></h3>{lines}</article>'

    found = extract_page(page("".join(card(n, plant) for n, plant in enumerate(PLANTS[:30]))))
    assert [one.fields.get("year") for one in found] == [PLANTS[n]["year"] if n % 3 else None for n in range(30)]


def test_a_badge_beside_a_term_is_no_label():
    plants = [plant | {"mark": ' <span class="badge">New</span>' * (n % 4 == 0)} for n, plant in enumerate(PLANTS[:20])]
    items = each('<dt><a href="/plant/{id}">{name}</a>{mark}</dt><dd>{origin}</dd><dd>{about}</dd>', plants)
    found = extract_page(page(f"<dl>{items}</dl>"))
    assert [one.fields.get("summary") for one in found] == [plant["about"] for plant in plants]


def test_a_line_under_a_linked_term_is_no_label():
    item = f"<dt>{LINK}<br><small>{{origin}}</small></dt><dd><b>Year:</b> {{year}}</dd>"
    found = extract_page(page(f"<dl>{each(item, PLANTS[:30])}</dl>"))
    assert [plant["origin"] in one.fields.values() for plant, one in zip(PLANTS, found, strict=False)] == [True] * 30


def test_paragraphs_of_varying_number_are_one_text():
    def item(n, plant):
        return f"<article><h3>{LINK}</h3><div>{'<p>{about}</p>' * (1 + n % 3)}</div></article>".format(**plant)

    found = fields_of(extract_page(page("".join(item(*pair) for pair in enumerate(PLANTS[:8])))))
    assert found[1] == expected(TITLED | {"text": "{about} {about}"}, PLANTS[1:2])[0]


def test_a_column_is_named_after_the_menu_that_offers_its_values():
    options = "".join(f"<option>{origin}</option>" for origin in ("Peru", "Nepal", "Kenya", "Chile"))
    items = each(f"<li>{LINK} <span>{{origin}}</span></li>", PLANTS[:20])
    found = extract_page(page(f"<form><label>Homeland <select>{options}</select></label></form><ul>{items}</ul>"))
    assert found[0].fields["Homeland"] == "Peru"


def test_two_lists_with_different_markup():
    def render(plants, word):
        first = each(f"<li><h3>{LINK}</h3><p>{{about}}</p></li>", plants[:6])
        second = each(f'<div class="brief">{LINK} <span class="year">{{year}}</span></div>', plants[6:])
        return f"<h2>In stock</h2><ul>{first}</ul><h2>Sold out</h2><section>{second}</section>"

    _, records = harvest(render)
    assert sorted(record.fields["title"] for record in records.values()) == sorted(plant["name"] for plant in PLANTS)


def linked_data(plants):
    items = [
        {"@type": "Product", "name": plant["name"], "url": f"/plant/{plant['id']}", "offers": {"price": plant["year"]}}
        for plant in plants
    ]
    listed = {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": item} for item in items]}
    return f'<script type="application/ld+json">{json.dumps(listed)}</script>'


def test_json_ld_adds_what_the_page_does_not_show():
    plants = PLANTS[:9]
    content = f"<ul>{each(f'<li><h3>{LINK}</h3><p>{{about}}</p></li>', plants)}</ul>{linked_data(plants)}"
    wanted = expected(TITLED | {"summary": "{about}", "price": "{year}"}, plants)
    assert fields_of(extract_page(page(content))) == wanted


def test_json_ld_alone():
    _, records = harvest(lambda plants, word: linked_data(plants), ["Barley", "Amber"])
    assert len(records) == 19
    assert next(iter(records.values())).fields == {
        "name": "Amber Barley",
        "link_url": f"{SITE}/plant/1000",
        "price": "1950",
    }


def test_mangled_pages_never_raise():
    chance = random.Random(7)
    scraps = ["<tr>", "</table>", "<td colspan=x rowspan=9>", "<a href='//['>", "<br>", "<dt>", ":", "<th>", "<o:p>"]
    scraps += ["<!-- -->", "<p class='a:b 1'>", "<a href=''></a>", "<img>", "²", "<b>", " | ", "<meta itemprop=a>"]
    total = 0
    for around, record, _ in SHAPES.values():
        extractor = Extractor()
        for start in range(0, 24, 4):
            html = around % each(record, PLANTS[start : start + 6])
            for _ in range(chance.randrange(12)):
                at = chance.randrange(len(html))
                html = html[:at] + chance.choice(scraps) + html[at + chance.randrange(20) :]
            total += len(extractor.extract(page(html, repair=chance.random() < 0.7), ["Barley"]).records)
    assert total > 200


@pytest.mark.parametrize("field", ["", " availability"])
def test_the_usual_one_of_two_states_is_no_boilerplate(field):
    states = ["gone" if n % 9 == 4 else "ready" for n in range(30)]
    words = {"gone": "Sold out", "ready": "In stock"}
    plants = [plant | {"state": state, "words": words[state]} for plant, state in zip(PLANTS, states, strict=False)]
    cards = each(f'<li><h3>{LINK}</h3><p class="{{state}}{field}">{{words}}</p></li>', plants)
    rows = fields_of(extract_page(page(f"<ul>{cards}</ul>")))
    assert [row.get(field.strip() or "status") for row in rows] == [plant["words"] for plant in plants]
