"""Lists in which a row of the page is not one record."""

import pytest

from fixtures.result_pages import PLANTS, SITE, each, page
from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.model import Page, Query, Request, Step
from formdiver.forms.parser import parse
from formdiver.forms.reading import Reader
from formdiver.forms.viewing import guess_next

LINK = '<a href="/plant/{id}">{name}</a>'
HEAD = "<tr><th>Name</th><th>Origin</th><th>Year</th></tr>"
ROW = "<tr><td>{name}</td><td>{origin}</td><td>{year}</td></tr>"
PAGES = [PLANTS[start : start + 20] for start in range(0, 100, 20)]


def parsed(content, query="q="):
    url, html = f"{SITE}/find?{query}", page(content).selector.get()
    return parse(Page(Request(url), url, 200, "text/html; charset=utf-8", html.encode()))


def table_of(render, pages=PAGES):
    extractor, documents = Extractor(), [parsed(render(plants)) for plants in pages]
    for document in documents:
        extractor.extract(document)
    records = [record for document in documents for record in extractor.reread(document).records]
    return [[text for name, text in record.fields.items() if not name.endswith("_url")] for record in records]


def values(*names, plants=PLANTS):
    return [[plant[name] for name in names] for plant in plants]


def in_rows(row, cell, width, plants):
    return "".join(row % each(cell, plants[start : start + width]) for start in range(0, len(plants), width))


def groups(plants):
    return [plants[start:end] for start, end in ((0, 3), (3, 4), (4, 9), (9, 11), (11, 16), (16, 20))]


@pytest.mark.parametrize("width", [2, 3, 5])
@pytest.mark.parametrize(
    ("holder", "row", "cell"),
    [
        ("<table>%s</table>", "<tr>%s</tr>", "<td>%s</td>"),
        ("<div>%s</div>", "<div class=row>%s</div>", "<div>%s</div>"),
    ],
)
@pytest.mark.parametrize("tile", [f"{LINK}<br>{{year}}", "<b>{name}</b><br>{year}"])
def test_each_cell_of_a_gallery_is_a_record(tile, holder, row, cell, width):
    assert table_of(lambda plants: holder % in_rows(row, cell % tile, width, plants)) == values("name", "year")


def test_cells_that_link_alike_under_a_header_are_fields():
    row = f'<tr><td>{LINK}</td><td><a href="/plant/9{{id}}">Wild {{name}}</a></td></tr>'
    rows = table_of(lambda plants: f"<table><tr><th>Plant</th><th>Parent</th></tr>{each(row, plants)}</table>")
    assert rows == [[plant["name"], f"Wild {plant['name']}"] for plant in PLANTS]


@pytest.mark.parametrize(
    ("own", "other"), [("/wiki/P{id}", "/wiki/{origin}"), ("view.php?id={id}", "view.php?land={origin}{id}")]
)
def test_a_second_link_that_recurs_or_asks_otherwise_is_a_field(own, other):
    row = f'<tr><td><a href="{own}">{{name}}</a></td><td><a href="{other}">{{origin}}</a></td></tr>'
    assert table_of(lambda plants: f"<table>{each(row, plants)}</table>") == values("name", "origin")


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("head", ["<th>Name</th><th>Year</th>", "<td><b>Name</b></td><td><b>Year</b></td>", ""])
def test_records_side_by_side_are_a_row_each(head, width):
    def render(plants):
        rows = in_rows("<tr>%s</tr>", f"<td>{LINK}</td><td>{{year}}</td>", width, plants)
        return f"<table>{f'<tr>{head * width}</tr>' * bool(head)}{rows}</table>"

    assert table_of(render) == values("name", "year")


def test_two_parties_that_come_up_again_stay_in_one_row():
    home = '<td><a href="/land/{origin}">{origin}</a></td><td>{year}</td>'
    row = f'<tr>{home}<td><a href="/land/t{{id}}">{{name}}</a></td><td>{{id}}</td></tr>'
    assert len(table_of(lambda plants: f"<table>{each(row, plants)}</table>")) == len(PLANTS)


def thread(plants, is_deep):
    own, rest = each(f"{LINK}, <em>{{origin}}</em>", plants[:1]), plants[1:]
    if not rest:
        return f"<li>{own}</li>"
    replies = thread(rest, is_deep) if is_deep else "".join(thread([one], is_deep) for one in rest)
    return f"<li>{own}<ul>{replies}</ul></li>"


@pytest.mark.parametrize("is_deep", [False, True])
def test_every_message_of_a_thread_is_a_record(is_deep):
    rows = table_of(lambda plants: f"<ul>{''.join(thread(group, is_deep) for group in groups(plants))}</ul>")
    assert rows == values("name", "origin")


def test_the_sections_of_a_hit_stay_within_it():
    item = '<li><a href="/plant/1%s">Vetch</a> <span>Sown in May</span>%s</li>'
    document = parsed(f"<ul>{item % ('', '<ul>' + item % ('#soil', '') + '</ul>')}</ul>")
    assert len(document.root.xpath("//li/ul/li")) == 1


def test_a_tree_of_counted_links_keeps_its_levels():
    leaf = '<li><a href="/find?in=%s">%s</a> <span>(12)</span>%s</li>'
    document = parsed(f"<ul>{leaf % ('a', 'Herbs', '<ul>' + leaf % ('b', 'Mints', '') * 2 + '</ul>')}</ul>")
    assert len(document.root.xpath("//li/ul/li")) == 2


@pytest.mark.parametrize("opening", ["<div class=hit>", "<div class=hit><font size=2>"])
def test_boxes_that_are_never_closed_are_a_record_each(opening):
    rows = table_of(lambda plants: f"<section>{each(f'{opening}{LINK}<br>{{origin}}', plants)}</section>")
    assert rows == values("name", "origin")


@pytest.mark.parametrize(
    "total",
    [
        "<td>Subtotal</td><td></td><td>9,712</td>",
        "<td colspan=2>Total for Peru</td><td>9712</td>",
        "<td></td><td>Grand total:</td><td>$97.12</td>",
        "<td>本页合计</td><td>-</td><td>9712</td>",
    ],
)
def test_a_row_that_adds_up_others_is_no_record(total):
    def render(plants):
        return f"<table>{HEAD}{''.join(f'{each(ROW, group)}<tr>{total}</tr>' for group in groups(plants))}</table>"

    assert table_of(render) == values("name", "origin", "year")


@pytest.mark.parametrize("own", ["", "summary"])
def test_a_half_empty_row_with_a_class_for_sums_is_no_record_unless_the_records_have_it_too(own):
    head = "<tr><th>Name<th>Origin<th>Year<th>Note"
    row, last = f'<tr class="{own}"><td>{{name}}<td>{{origin}}<td><td>', '<tr class="summary"><td colspan=3>Shown<td>20'
    rows = table_of(lambda plants: f"<table>{head}{each(row, plants)}{'' if own else last}</table>")
    assert rows == values("name", "origin")


def test_a_row_with_one_further_value_belongs_to_the_record_above():
    def render(plants):
        rows = (each(ROW, group) + "<tr><td></td><td>Togo</td><td></td></tr>" for group in groups(plants))
        return f"<table>{HEAD}{''.join(rows)}</table>"

    rows = table_of(render)
    assert [row[0] for row in rows] == [plant["name"] for plant in PLANTS]
    assert [row[1] for row in rows[:4]] == ["Peru", "Chile", "Kenya; Togo", "Nepal; Togo"]


def test_a_name_alone_is_a_record_where_others_lack_the_first_value_too():
    rows = ("<td>{id}</td><td>{name}</td><td>{origin}</td>", "<td></td><td>{name}</td><td></td>")
    rows += ("<td></td><td>{name}</td><td>{origin}</td>", rows[0])

    def render(plants):
        body = "".join(f"<tr>{rows[at % 4].format(**plant)}</tr>" for at, plant in enumerate(plants))
        return f"<table><tr><th>Lot</th><th>Name</th><th>Origin</th></tr>{body}</table>"

    assert [plant["name"] in row for plant, row in zip(PLANTS, table_of(render), strict=True)] == [True] * len(PLANTS)


def by_origin(blank):
    def render(plants):
        rows = (
            f"<tr><td>{blank if at and plants[at - 1]['origin'] == one['origin'] else one['origin']}</td>"
            f"<td>{one['name']}</td><td>{one['year']}</td></tr>"
            for at, one in enumerate(plants)
        )
        return f"<table><tr><th>Origin</th><th>Name</th><th>Year</th></tr>{''.join(rows)}</table>"

    return render


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("blank", ["", "&nbsp;", "〃", "同上"])
def test_a_value_that_is_printed_only_where_it_changes_is_in_every_row(blank, count):
    pages = [sorted(plants, key=lambda plant: plant["origin"]) for plants in PAGES[:count]]
    listed = [plant for plants in pages for plant in plants]
    assert table_of(by_origin(blank), pages) == values("origin", "name", "year", plants=listed)


@pytest.mark.parametrize(
    ("mark", "count"),
    [
        (lambda at, plant: "New" * (at % 3 == 0), 5),
        (lambda at, plant: ["Bronze", "Gold", "Silver"][at] if at < 3 else "", 5),
        (lambda at, plant: f"A{at:02}" * (at % 3 == 0), 1),
        (lambda at, plant: f"Farm {plant['name']}" * (int(plant["id"]) % 3 == 1), 5),
    ],
)
def test_a_first_column_that_few_records_have_stays_blank_in_the_others(mark, count):
    def render(plants):
        rows = (f"<tr><td>{mark(at, one)}</td>{each(ROW[4:], [one])}" for at, one in enumerate(plants))
        return f"<table><tr><th>Mark</th>{HEAD[4:]}{''.join(rows)}</table>"

    marks = [mark(at, one) for plants in PAGES[:count] for at, one in enumerate(plants)]
    assert [len(row) for row in table_of(render, PAGES[:count])] == [3 + bool(one) for one in marks]


@pytest.mark.parametrize(("here", "there", "is_followed"), [("q=a", "q=a&p=2", True), ("id=7", "id=8", False)])
def test_a_page_of_one_record_leads_on_only_within_its_search(here, there, is_followed):
    sheet = "<dl><dt>Name</dt><dd>{name}</dd><dt>Origin</dt><dd>{origin}</dd><dt>Lot</dt><dd>{id}</dd></dl>"
    document = parsed(f'{each(sheet, PLANTS[:1])}<p><a href="/find?{there}">Next</a></p>', here)
    extractor = Extractor()
    extractor.add_background(page("", path="/"))
    found = extractor.extract(document)
    assert found.own_page
    assert bool(guess_next(document, 1, found)) == is_followed


def named_rows(content):
    return [record.fields for record in Extractor().extract(parsed(content)).records]


NAMED = [{"Name": plant["name"], "Origin": plant["origin"], "Year": plant["year"]} for plant in PAGES[0]]


def test_a_further_header_names_the_rows_under_it():
    turned = "<tr><th>Year</th><th>Name</th><th>Origin</th></tr>"
    turned += each("<tr><td>{year}</td><td>{name}</td><td>{origin}</td></tr>", PLANTS[12:20])
    assert named_rows(f"<table>{HEAD}{each(ROW, PLANTS[:12])}{turned}</table>") == NAMED


@pytest.mark.parametrize("tag", ["td", "th"])
@pytest.mark.parametrize("caption", ['<input type="submit" name="sort" value="%s">', '<img src="h.gif" alt="%s">'])
def test_a_header_may_be_buttons_or_pictures(caption, tag):
    header = "".join(f"<{tag}>{caption % name}</{tag}>" for name in NAMED[0])
    assert named_rows(f"<table><tr>{header}</tr>{each(ROW, PAGES[0])}</table>") == NAMED


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("Name\tOrigin\tYear\n", "{name}\t{origin}\t{year}\n"),
        ("Name,Origin,Year\n", '"{name}",{origin},{year}\n'),
        ("+-----+\n| Name | Origin | Year |\n+-----+\n", "| {name:20} | {origin:8}| {year}|\n"),
        ("", "Name: {name}\nOrigin: {origin}\nYear: {year}\n\n"),
        ("", "Name:   {name}\nOrigin: {origin}\nYear:   {year}\n--------\n"),
    ],
)
def test_printed_records_are_read_by_their_delimiters_or_labels(header, line):
    assert named_rows(f"<pre>{header}{each(line, PAGES[0])}</pre>") == NAMED


def test_a_printed_message_is_no_table():
    text = (
        "Dear all, as agreed, here it is\nthe hall, the kitchen, the stairs. They are shut\nuntil May.\n\nYours,\nAnn"
    )
    assert parsed(f"<pre>{text}</pre>").root.findtext(".//pre") == text


@pytest.mark.parametrize("has_pinned", [False, True])
def test_a_heading_runs_on_to_the_next_page_unless_the_list_opens_with_rows_in_no_group(has_pinned):
    reader, found = Reader(Extractor()), []
    headings = {start: f"Bed {letter}" for start, letter in zip((int(has_pinned), 8, 15, 45), "ABCD", strict=True)}
    for number, plants in enumerate(PAGES[:3]):
        bands = (headings.get(place) for place in range(20 * number, 20 * number + 20))
        rows = (
            f"<tr><th colspan=3>{band}" * bool(band) + ROW.format(**one)
            for band, one in zip(bands, plants, strict=True)
        )
        url, html = f"{SITE}/find?p={number}", f"<table>{HEAD}{''.join(rows)}</table>"
        found += reader.learn(
            Step(Query(), number + 1), Page(Request(url), url, 200, "text/html", html.encode())
        ).records
    running = None if has_pinned else "Bed C"
    assert [record.fields.get("group") for record in found[15:]] == ["Bed C"] * 5 + [running] * 25 + ["Bed D"] * 15
