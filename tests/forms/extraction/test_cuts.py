"""Where records begin and end when no one element holds each, and which headings they stand under."""

import pytest

from fixtures.result_pages import PLANTS, SITE, each, harvest, page
from formdiver.forms.extraction.extractor import extract_page
from formdiver.forms.model import Page, Request
from formdiver.forms.parser import parse

LINK = '<a href="/plant/{id}">{name}</a>'
HEAD = "<tr><th>Lot</th><th>Name</th><th>Origin</th></tr>"
ROW = "<tr><td>{lot}</td><td>" + LINK + "</td><td>{origin}</td></tr>"
DAYS = [1, 1, 1, 2, 3, 3, 3, 3, 4, 4, 5, 5, 5, 5]
LOTS = [
    plant | {"lot": f"24-{plant['id']}", "date": f"{n % 12 + 1}/{n + 1}/2023", "day": f"March {day}, 2024"}
    for n, (plant, day) in enumerate(zip(PLANTS[3:100:7], DAYS, strict=True))
]

RUNS = {
    "a definition list each": (
        "<div>%s</div>",
        "<dl><dt>Name</dt><dd>{name}</dd><dt>Origin</dt><dd>{origin}</dd><dt>No</dt><dd>{lot}</dd></dl>",
    ),
    "a definition list each, in Chinese": (
        "%s",
        "<dl><dt>名称：</dt><dd>{name}</dd><dt>编号：</dt><dd>{lot}</dd></dl>",
    ),
    "a definition list for each field": (
        "<div>%s</div>",
        "<dl><dt>Name</dt><dd>{name}</dd></dl><dl><dt>Origin</dt><dd>{origin}</dd></dl><dl><dt>No</dt><dd>{lot}</dd></dl>",
    ),
    "a line before the link": ("<div>%s</div>", "Filed {date}<br>" + LINK + "<br>{about}<br>"),
    "a line before the link, and a blank line after": (
        "<div><h2>List</h2>%s</div>",
        "Filed {date}, No. {lot}<br>" + LINK + "<br>{origin}<br><br>",
    ),
    "a paragraph before the link": (
        "<div><p>The newest lots come first.</p>%s</div>",
        "<p>{date}</p><p>" + LINK + "</p><p>{about}</p>",
    ),
    "two paragraphs before the link": (
        "<div>%s</div>",
        "<p>{lot}</p><p>{date}</p><p>" + LINK + "</p><p>{about}</p><p>&nbsp;</p>",
    ),
    "the link comes last": ("<div>%s</div>", '<p>{name}</p><p>{about}</p><p><a href="/plant/{id}">{lot}</a></p>'),
    "a row before the link": (
        "<table>%s</table>",
        "<tr><td>{lot}</td><td>{date}</td></tr><tr><td colspan=2>"
        + LINK
        + "</td></tr><tr><td colspan=2>{about}</td></tr>",
    ),
    "two rows of one width": (
        "<table>%s</table>",
        "<tr><td>{lot}</td><td>{date}</td></tr><tr><td>" + LINK + "</td><td>{origin}</td></tr>",
    ),
    "a date comes last, and the list has a caption": (
        "<div><div><b>Lots</b></div>%s</div>",
        "<div>" + LINK + "</div><div>{lot}</div><div>{origin}</div><div>{date}</div>",
    ),
    "the cells of a grid": (
        '<div class="grid"><div>No</div><div>Name</div><div>Origin</div>%s</div>',
        "<div>{lot}</div><div>" + LINK + "</div><div>{origin}</div>",
    ),
    "paragraphs parted by an empty one": ("<div>%s</div>", "<p>{name}</p><p>{lot}</p><p>{about}</p><p>&nbsp;</p>"),
    "two links by turns": ("<div>%s</div>", LINK + '<br>{about}<br><a href="/pdf/{id}.pdf">{lot}</a><br>'),
}
DATED = {
    "bold paragraphs over lists": ("<p><strong>{day}</strong></p><ul>%s</ul>", "<li>" + LINK + " {lot}</li>"),
    "bold paragraphs among plain ones": ("<p><strong>{day}</strong></p>%s", "<p>" + LINK + " {lot}</p>"),
    "over records of two paragraphs": ("<p><b>{day}</b></p>%s", "<p>" + LINK + "</p><p>{about}</p>"),
    "titles over records of two paragraphs": ("<h3>{day}</h3>%s", "<p>" + LINK + "</p><p>{about}</p>"),
    "bold lines": ("<b>{day}</b><br>%s<br>", "{lot} " + LINK + "<br>"),
    "titles over lines": ("<h4>{day}</h4>%s", "{lot} " + LINK + "<br>"),
    "bare lines": ("{day}<br>%s<br>", LINK + " {lot}<br>"),
    "a paragraph for each day": ("<p><b>{day}</b><br>%s</p>", LINK + " {lot}<br>"),
    "items of an outer list": ("<ul><li>{day}<ul>%s</ul></li></ul>", "<li>" + LINK + " {lot}</li>"),
    "terms over definitions": ("<dl><dt>{day}</dt>%s</dl>", "<dd>" + LINK + " {lot}</dd>"),
    "wide rows in a table with no header": ("<table><tr><td colspan=3>{day}</td></tr>%s</table>", ROW),
    "a title row in each table": ("<table><tr><th colspan=3>{day}</th></tr>" + HEAD + "%s</table>", ROW),
    "wide rows over records of two rows": (
        "<table>" + HEAD + "<tr><td colspan=3><b>{day}</b></td></tr>%s</table>",
        ROW + "<tr><td colspan=3>{about}</td></tr>",
    ),
    "folding panels": (
        '<div><div class="card-header"><button>{day}</button></div><div class="collapse"><div><table>'
        + HEAD
        + "%s</table></div></div></div>",
        ROW,
    ),
    "above a second heading of the same kind": (
        "<h3>{day}</h3><h3>Published</h3><ul>%s</ul>",
        "<li>" + LINK + " {lot}</li>",
    ),
}


def assert_each_has_its_own(records, plants, template):
    assert len(records) == len(plants)
    for record, plant in zip(records, plants, strict=True):
        shown = " | ".join(record.fields.values())
        assert [name for name in plant if f"{{{name}}}" in template and plant[name] not in shown] == []


def by_day(group, record, plants=LOTS):
    days = {plant["day"]: [one for one in plants if one["day"] == plant["day"]] for plant in plants}
    return "<div>" + "".join(group.format(day=day) % each(record, found) for day, found in days.items()) + "</div>"


@pytest.mark.parametrize("shape", RUNS)
def test_no_record_takes_a_piece_of_its_neighbour(shape):
    around, record = RUNS[shape]
    assert_each_has_its_own(extract_page(page(around % each(record, LOTS))), LOTS, record)


@pytest.mark.parametrize("shape", ["a line before the link", "a paragraph before the link", "a row before the link"])
def test_the_cut_holds_through_a_crawl(shape):
    around, record = RUNS[shape]

    def dated(plants):
        return [plant | {"lot": f"24-{plant['id']}", "date": f"3/4/{plant['year']}"} for plant in plants]

    _, records = harvest(lambda plants, word: around % each(record, dated(plants)), ["Jade Vetch", "Barley", "Blue"])
    wanted = [plant for plant in PLANTS if any(word in plant["name"] for word in ("Jade Vetch", "Barley", "Blue"))]
    found = sorted(records.values(), key=lambda record: record.url)
    assert_each_has_its_own(found, dated(sorted(wanted, key=lambda plant: plant["id"])), record)


def test_a_menu_above_the_lines_does_not_move_the_cut():
    menu = "".join(f'<a href="/{name}">{name}</a><br>' for name in ("new", "old", "feed"))
    record = "Filed {date}<br>" + LINK + "<br>{about}<br>"
    found = extract_page(page(f"<div>{menu}{each(record, LOTS)}</div>"))
    assert_each_has_its_own([one for one in found if "/plant/" in one.url], LOTS, record)


def test_the_pager_after_bare_links_is_no_record():
    found = extract_page(page(f'<p>{each(LINK + ", ", LOTS)}<a href="/find?page=2">Next</a></p>'))
    assert_each_has_its_own(found, LOTS, LINK)


def test_the_caption_of_a_record_s_radio_button_is_a_value():
    record = '<label><input type="radio" name="pick" value="{id}"> {origin}</label> <b>{name}</b> <i>{lot}</i><br>'
    assert_each_has_its_own(extract_page(page(f"<div>{each(record, LOTS)}</div>")), LOTS, record)


def test_an_introduction_is_no_part_of_the_first_record():
    record = f"<h3>{LINK}</h3><p>{{about}}</p>"
    found = extract_page(page(f"<div><p>{PLANTS[0]['about']}</p>{each(record, LOTS)}</div>"))
    assert_each_has_its_own(found, LOTS, record)


@pytest.mark.parametrize("shape", DATED)
def test_a_date_over_a_group_belongs_to_each_of_its_records(shape):
    group, record = DATED[shape]
    found = extract_page(page(by_day(group, record)))
    assert_each_has_its_own(found, LOTS, record)
    assert [one.fields.get("section", one.fields["group"]) for one in found] == [plant["day"] for plant in LOTS]


def test_a_day_with_two_records_after_many_with_one():
    plants = [plant | {"day": f"March {min(n, 13)}, 2024"} for n, plant in enumerate(LOTS, 1)]
    record = "<dl><dt>Name</dt><dd>{name}</dd><dt>Lot</dt><dd>{lot}</dd></dl>"
    found = extract_page(page(by_day("<h2>{day}</h2>%s", record, plants)))
    assert [(one.fields["group"], one.fields["Name"]) for one in found] == [(one["day"], one["name"]) for one in plants]


def test_captions_over_groups_of_boxes_that_may_lack_a_value():
    def boxes(*texts):
        return "".join(f'<div class="{name}">{text}</div>' for name, text in zip("abc", texts, strict=False))

    rows = [boxes(plant["name"], plant["lot"], *[plant["origin"]] * (n % 3 == 0)) for n, plant in enumerate(LOTS)]
    listed = by_day(
        "<h2>{day}</h2>%s",
        '<div class="row">{row}</div>',
        [one | {"row": row} for one, row in zip(LOTS, rows, strict=True)],
    )
    found = extract_page(
        page(listed.replace("<h2>", f'<div class="row head">{boxes("Name", "Lot", "Land")}</div><h2>', 1))
    )
    assert [one.fields["Name"] for one in found] == [plant["name"] for plant in LOTS]


def test_a_paid_link_among_the_records_is_none_of_them():
    record = f"<li>{LINK}<p>{{about}}</p><span>{{lot}}</span></li>"
    advert = '<li><a href="/offer" rel="sponsored">Spades</a><p>Half price this week.</p></li>'
    found = extract_page(page(f"<ul>{each(record, LOTS[:3])}{advert}{each(record, LOTS[3:])}</ul>"))
    assert_each_has_its_own(found, LOTS, record)


def test_two_levels_of_heading_and_a_link_beside_the_date():
    group = '<div class="when">{day} – <a href="/notes">Notes</a></div><table><caption>Sown</caption>' + HEAD
    found = extract_page(page(by_day(group + "%s</table>", ROW)))
    assert [(one.fields["section"], one.fields["group"]) for one in found] == [(one["day"], "Sown") for one in LOTS]


@pytest.mark.parametrize(("heading", "group"), [("March 5, 2024", "March 5, 2024"), ("As of March 5, 2024", None)])
def test_one_heading_over_the_whole_list_counts_only_if_it_is_a_date(heading, group):
    found = extract_page(page(f"<h2>{heading}</h2><table>{HEAD}{each(ROW, LOTS)}</table>"))
    assert {one.fields.get("group") for one in found} == {group}


def test_a_records_wide_second_row_is_no_heading_among_headings():
    second = '<tr class="more"><td colspan="3">Sown in {year} by {name}</td></tr>'
    days = by_day('<tr><td colspan="3"><b>{day}</b></td></tr>%s', ROW + second)
    found = extract_page(page(f"<table>{days}</table>"))
    assert [one.fields["group"] for one in found] == [plant["day"] for plant in LOTS]
    assert all(plant["year"] in str(one.fields) for plant, one in zip(LOTS, found, strict=True))


def test_a_bold_last_line_of_some_records_is_no_heading():
    def item(plant):
        last = f"<p><b>Only {plant['year'][2:]} left</b></p>" * (int(plant["id"]) % 2 == 0)
        return f"<h3>{LINK}</h3><p>{{about}}</p>{last}".format(**plant)

    found = extract_page(page(f"<div>{''.join(map(item, LOTS))}</div>"))
    assert ["left" in str(one.fields) for one in found] == [int(plant["id"]) % 2 == 0 for plant in LOTS]


ITEM = "<li>" + LINK + " {lot}</li>"
PARTS = {
    "boxes of different names": ('<div class="sown"><ul>%s</ul></div><div class="kept"><ul>%s</ul></div>', ITEM),
    "lists at different depths": ('<div class="all"><ul>%s</ul><div><ul>%s</ul></div></div>', ITEM),
    "tables of different names": (f'<table id="may">{HEAD}%s</table><table id="june">{HEAD}%s</table>', ROW),
    "a header on the first table alone": (f"<table>{HEAD}%s</table><h2>June</h2><table>%s</table>", ROW),
}


@pytest.mark.parametrize("shape", PARTS)
def test_a_list_in_several_parts_is_read_whole(shape):
    around, record = PARTS[shape]
    found = extract_page(page(around % (each(record, LOTS[:8]), each(record, LOTS[8:]))))
    assert_each_has_its_own(found, LOTS, record)


@pytest.mark.parametrize(
    "beside",
    [
        f'<div class="sidebar"><ul>{each(ITEM, LOTS[8:])}</ul></div>',
        f'<div class="more"><h3>You may also like</h3><ul>{each(ITEM, LOTS[8:])}</ul></div>',
        f'<div class="more"><ul>{each(ITEM.replace("/plant/", "/grower/"), LOTS[8:])}</ul></div>',
    ],
    ids=["in the frame", "under a heading that says so", "leading elsewhere"],
)
def test_a_like_list_that_is_no_part_of_it(beside):
    found = extract_page(page(f'<div class="sown"><ul>{each(ITEM, LOTS[:8])}</ul></div>{beside}'))
    assert_each_has_its_own(found, LOTS[:8], ITEM)


SHOWS = "<script>$('#found').fadeIn()</script>"


@pytest.mark.parametrize(
    ("beside", "rendered", "rows"),
    [(SHOWS, False, len(LOTS)), (SHOWS, True, 0), ("", False, 0), (SHOWS + '<a href="#found">Old</a>', False, 0)],
)
def test_a_table_that_waits_for_the_pages_script_to_show_it(beside, rendered, rows):
    html = f'<div id="found" style="display:none"><table>{HEAD}{each(ROW, LOTS)}</table></div>{beside}'
    sent = Page(Request(SITE), SITE, 200, "text/html", html.encode(), rendered=rendered)
    assert len(extract_page(parse(sent))) == rows


def dated(row, wrapper="%s"):
    """Nearly every record has a day of its own."""
    days = [[LOTS[0], LOTS[1]], *([lot] for lot in LOTS[2:])]
    return "".join(f"<h2>March {n}, 2024</h2>{wrapper % each(row, lots)}" for n, lots in enumerate(days, 1))


SPANS = LINK + "<span class=origin>{origin}</span> <span class=lot>{lot}</span>"
CELLS = f"<div class=row><div>{{lot}}</div><div>{LINK}<br><small>{{about}}</small></div><div>{{origin}}</div></div>"
CAPTIONS = "<div class='row head'><div>Lot</div><div>Name</div><div>Origin</div></div>"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(dated(f"<li>{SPANS}</li>", "<ul>%s</ul>"), id="lists"),
        pytest.param(dated(f"<dt>{LINK}</dt><dd>{{lot}}</dd><dd>{{about}}</dd>", "<dl>%s</dl>"), id="definitions"),
        pytest.param(dated(f"<div class=col><div>{SPANS}</div></div>", "<div class=row>%s</div>"), id="grid"),
        pytest.param(CAPTIONS + dated(CELLS), id="rows"),
    ],
)
def test_records_keep_their_own_day_where_most_days_have_one(content):
    records = extract_page(page(f"<div class=results>{content}</div>"))
    assert [record.url for record in records] == [f"{SITE}/plant/{lot['id']}" for lot in LOTS]
    assert [record.fields["group"] for record in records] == [f"March {n or 1}, 2024" for n in range(len(LOTS))]


def test_captions_name_cells_that_hold_two_values():
    records = extract_page(page(f"<div class=results>{CAPTIONS}{each(CELLS, LOTS)}</div>"))
    assert [(one.fields["Lot"], one.fields["Name"]) for one in records] == [(lot["lot"], lot["name"]) for lot in LOTS]


@pytest.mark.parametrize(
    ("caption", "cell"), [("#", "{n}"), ("", "<a href='/plant/{id}'>View</a> <button>Keep</button>")]
)
def test_a_row_of_captions_is_no_record_though_one_has_no_words(caption, cell):
    head = f"<div class='row head'><div>Lot</div><div>Name</div><div>{caption}</div></div>"
    rows = each(f"<div class=row><div>{{lot}}</div><div>{{name}}</div><div>{cell}</div></div>", LOTS)
    records = extract_page(page(f"<div class=results>{head}{rows}</div>"))
    assert [one.fields["Lot"] for one in records] == [lot["lot"] for lot in LOTS]


@pytest.mark.parametrize(
    ("options", "group"),
    [
        ("<option>All<option>Herbs<option>Grasses", "Herbs"),
        ("<option selected>Herbs<option>Grasses", "Herbs"),
        ("<option>All<option selected>Herbs<option>Grasses", None),
    ],
)
def test_one_heading_that_names_an_option_counts_unless_it_may_echo_the_query(options, group):
    found = extract_page(page(f"<select>{options}</select><h2>Herbs</h2><ul>{each(f'<li>{SPANS}</li>', LOTS)}</ul>"))
    assert {one.fields.get("group") for one in found} == {group}


def test_an_advertisement_among_the_rows_is_no_note_on_a_record():
    advert = "<tr><td colspan=3>Offer: <a rel=sponsored href=/offer>Spades at half the price</a></td></tr>"
    records = extract_page(page(f"<table>{HEAD}{each(ROW, LOTS[:3])}{advert}{each(ROW, LOTS[3:])}</table>"))
    assert [list(record.fields) for record in records] == [["Lot", "Name", "Name_url", "Origin"]] * len(LOTS)


def test_a_marked_word_opens_no_record():
    word = "<span class=highlighted>种子</span>"
    quoted = (
        f"<li>{LINK}<p class=context>...{word}产于{{origin}}，已存{{year}}份。{word}库编号{{id}}，向公众开放。</p></li>"
    )
    hits = each(quoted, PLANTS[:20]) + each(f"<li>{LINK}</li>", PLANTS[20:60])
    records = extract_page(page(f"<div id=search-results><ul class=search>{hits}</ul></div>", "种子"))
    assert [record.url for record in records] == [f"{SITE}/plant/{plant['id']}" for plant in PLANTS[:60]]


def test_a_title_with_nothing_under_it_is_no_heading():
    full, bare = "<b>{name}</b><br>Origin: {origin}<br>Year: {year}<hr>", "<b>{name}</b><hr>"
    listed = "".join(each(bare if at % 5 == 0 else full, [plant]) for at, plant in enumerate(PLANTS[:20]))
    records = extract_page(page(f"<div>{listed}</div>"))
    assert [record.fields["title"] for record in records] == [plant["name"] for plant in PLANTS[:20]]


def test_headings_that_each_stand_over_one_record_are_titles():
    full, bare = "<h3>{name}</h3><p>Origin: {origin}</p><p>Year: {year}</p>", "<h3>{name}</h3>"
    listed = "".join(each(bare if at % 4 == 1 else full, [plant]) for at, plant in enumerate(PLANTS[:20]))
    records = extract_page(page(f"<div>{listed}</div>"))
    assert [record.fields["title"] for record in records] == [plant["name"] for plant in PLANTS[:20]]
