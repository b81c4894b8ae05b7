"""Nothing that stands among the records is passed over in silence, and nothing else is taken for one."""

import pytest

from fixtures.result_pages import PLANTS, WORDS, each, harvest, page
from formdiver.forms.extraction.extractor import Extractor

LINK = '<a href="/plant/{id}">{name}</a>'
TABLE = "<table><tr><th>Name</th><th>Lot</th><th>Origin</th><th>Year</th></tr>%s</table>"
ROW = f"<tr><td>{LINK}</td><td>S-{{id}}</td><td>{{origin}}</td><td>{{year}}</td></tr>"
CARD = f'<div class="card"><h3>{LINK}</h3><p>Lot: S-{{id}}</p><p>Origin: {{origin}}</p><p>Year: {{year}}</p></div>'
BARE = f'<li class="seed">{LINK} <span>S-{{id}}</span> <span>{{origin}}</span> <span>{{year}}</span></li>'
TRUTH = sorted(sorted([one["name"], f"S-{one['id']}", one["origin"], one["year"]]) for one in PLANTS)


def table(plants):
    return TABLE % each(ROW, plants)


def cards(plants):
    return f'<div class="list">{each(CARD, plants)}</div>'


def bare(plants):
    return f"<ul>{each(BARE, plants)}</ul>"


def values(records):
    return sorted(sorted(text for name, text in one.fields.items() if name[-4:] != "_url") for one in records)


def settled(render):
    """An extractor that has stopped learning, as in the midst of a long crawl or in a refresh."""
    extractor, records = harvest(lambda plants, word: render(plants))
    again = Extractor(extractor.wrapper)
    again.add_background(page("", path="/"))
    return again, records


@pytest.mark.parametrize("odd", [{0}, {4}, {9}, {2, 3, 7}, set(range(10))])
@pytest.mark.parametrize(
    ("render", "item", "frame", "usual", "other"),
    [
        (cards, CARD, '<div class="list">%s</div>', 'class="card"', 'class="card-closed"'),
        (cards, CARD, '<div class="list">%s</div>', 'class="card"', 'class="withdrawn"'),
        (bare, BARE, "<ul>%s</ul>", 'class="seed"', 'class="rare"'),
    ],
)
def test_a_record_with_another_class_is_read(render, item, frame, usual, other, odd):
    extractor, known = settled(render)
    items = (each(item.replace(usual, other) if at in odd else item, [one]) for at, one in enumerate(PLANTS[:10]))
    found = extractor.extract(page(frame % "".join(items), "Barley"), ["Barley"])
    assert len(found.records) == 10 and not found.unexplained
    assert all(known[record.id].fields == record.fields for record in found.records)


@pytest.mark.parametrize("count", [1, 2, 10])
@pytest.mark.parametrize(("before", "after"), [(table, cards), (cards, table), (table, bare), (bare, cards)])
def test_a_new_layout_keeps_the_ids_and_the_columns(before, after, count):
    extractor, known = settled(before)
    columns = extractor.columns()
    first = extractor.extract(page(after(PLANTS[:count]), "Barley"), ["Barley"])
    assert len(first.records) == count or (first.unexplained and not first.records)
    found = [*first.records, *extractor.extract(page(after(PLANTS[10:20]), "Clover"), ["Clover"]).records]
    assert len(found) >= 10
    assert all(known[record.id].fields == record.fields for record in found)
    assert extractor.columns() == columns


@pytest.mark.parametrize(
    "other",
    [
        '<div class="ad"><a href="http://shop.test/">Buy pots</a><p>Half price this week only</p></div>',
        '<h4 class="group">Older finds</h4>',
        '<div class="pager"><a href="?p=1">1</a> <a href="?p=2">2</a> <a href="?p=2">Next</a></div>',
    ],
)
def test_what_is_the_sites_own_is_neither_a_record_nor_a_gap(other):
    extractor, known = settled(cards)
    content = f'<div class="list">{each(CARD, PLANTS[:5])}{other}{each(CARD, PLANTS[5:10])}</div>'
    found = extractor.extract(page(content, "Barley"), ["Barley"])
    assert [record.fields for record in found.records] == [known[record.id].fields for record in found.records]
    assert (len(found.records), found.unexplained) == (10, ())


def test_what_looks_like_a_record_and_cannot_be_read_is_reported():
    extractor, _ = settled(cards)
    odd = '<div class="card">Entry 4471 is held back by order of the keeper</div>'
    found = extractor.extract(page(f'<div class="list">{each(CARD, PLANTS[:5])}{odd}{each(CARD, PLANTS[5:9])}</div>'))
    assert len(found.records) == 9
    assert "Entry 4471" in found.unexplained[0]


def test_a_note_between_records_goes_with_the_one_above():
    extractor, _ = settled(cards)
    content = f'<div class="list">{each(CARD, PLANTS[:2])}<p>Warning: poisonous</p>{each(CARD, PLANTS[2:9])}</div>'
    records = extractor.extract(page(content)).records
    assert [at for at, record in enumerate(records) if "poisonous" in str(record.fields)] == [1]
    assert len(records) == 9


@pytest.mark.parametrize(
    ("head", "rows"),
    [
        (
            '<tr><th colspan="2">Name</th><th>Lot</th></tr><tr><th>Origin</th><th colspan="2">Year</th></tr>',
            f'<tr><td colspan="2">{LINK}</td><td>S-{{id}}</td></tr>'
            '<tr><td>{origin}</td><td colspan="2">{year}</td></tr>',
        ),
        (
            "<tr><th>Name</th><th>Lot</th></tr><tr><th>Origin</th><th>Year</th></tr>",
            f"<tr><td>{LINK}</td><td>S-{{id}}</td></tr><tr><td>{{origin}}</td><td>{{year}}</td></tr>",
        ),
        (
            '<tr><th rowspan="2">Lot</th><th colspan="2">Name</th></tr><tr><th>Origin</th><th>Year</th></tr>',
            f'<tr><td rowspan="2">S-{{id}}</td><td colspan="2">{LINK}</td></tr>'
            "<tr><td>{origin}</td><td>{year}</td></tr>",
        ),
        (
            "<tr><th>Name</th><th>Lot</th><th>Year</th></tr>",
            f"<tr><td>{LINK}</td><td>S-{{id}}</td><td>{{year}}</td></tr>"
            '<tr><td></td><td colspan="2">{origin}</td></tr>',
        ),
        (
            "<tr><th>Lot</th><th>Name</th><th>Year</th></tr>",
            f'<tr><td rowspan="2">S-{{id}}</td><td>{LINK}</td><td>{{year}}</td></tr>'
            '<tr><td colspan="2">{origin}</td></tr>',
        ),
        ("", f'<tr><td colspan="2">{LINK}</td></tr><tr><td>S-{{id}}</td><td>{{origin}}</td><td>{{year}}</td></tr>'),
    ],
)
def test_two_rows_can_be_one_record(head, rows):
    _, records = harvest(lambda plants, word: f"<table>{head}{each(rows, plants)}</table>", WORDS[:20:2])
    assert values(records.values()) == TRUTH


def test_a_second_header_row_of_units_stacks_nothing():
    units = "<tr><th>common</th><th>code</th><th>country</th><th>AD</th></tr>"
    _, records = harvest(lambda plants, word: TABLE % (units + each(ROW, plants)))
    assert values(records.values()) == TRUTH


def test_a_note_under_a_few_rows_is_theirs_and_heads_no_group():
    def render(plants, word):
        note = '<tr><td colspan="4">Note: from {origin} by post</td></tr>'
        return TABLE % "".join(each(ROW + note * plant["year"].endswith("3"), [plant]) for plant in plants)

    extractor, records = harvest(render)
    assert len(records) == 100 and "group" not in extractor.columns()
    assert all(("by post" in str(record.fields)) == record.fields["Year"].endswith("3") for record in records.values())


@pytest.mark.parametrize(
    ("cell", "is_kept"), [("Open", True), ('<span class="state">Open</span>', True), ("<button>Open</button>", False)]
)
def test_a_word_for_an_action_is_a_value_unless_it_is_a_control(cell, is_kept):
    head = TABLE.replace("</tr>", "<th>Case</th></tr>")
    extractor, _ = harvest(lambda plants, word: head % each(ROW.replace("</tr>", f"<td>{cell}</td></tr>"), plants))
    assert ("Case" in extractor.columns()) == is_kept


def test_a_list_under_very_many_unclosed_elements_is_read():
    _, records = harvest(lambda plants, word: "<div>" * 900 + table(plants), WORDS[:2])
    assert len(records) == 19


def test_a_pager_with_the_markup_of_the_list_gives_no_records():
    def listed(plants):
        return f"<div>{bare(plants)}</div>".replace(' class="seed"', "")

    pager = "".join(f'<li><a href="/find?page={number}">{number}</a></li>' for number in (2, 3))
    found = settled(listed)[0].extract(page(f"{listed(PLANTS[:10])}<div><ul><li>1</li>{pager}</ul></div>"))
    assert [record.fields["title"] for record in found.records] == [plant["name"] for plant in PLANTS[:10]]


def test_a_last_record_with_a_blank_is_not_taken_for_the_count_that_its_words_resemble():
    row = '<div class="row"><b>{name}</b> <i>S-{id}</i> <span class="note">{origin}</span> <u>{year}</u></div>'
    extractor, _ = settled(lambda plants: f"<div>{each(row, plants)}</div>")
    last = PLANTS[3] | {"id": "4278", "origin": "results found", "year": ""}
    found = extractor.reread(page(f"<div>{each(row, [*PLANTS[:3], last])}</div>"))
    assert len(found.records) == 4
