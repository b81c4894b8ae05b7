"""Several values in one line of text, and one value in several lines."""

import random

import pytest

from fixtures.result_pages import PLANTS, each, harvest, page
from formdiver.forms.extraction.extractor import Extractor, extract_page
from formdiver.forms.extraction.fields.alignment import learn_template
from formdiver.forms.extraction.texts.templates import LineTemplate
from formdiver.forms.extraction.wrapper import Wrapper

LINK = '<a href="/plant/{id}">{name}</a>'
GROWERS = ("Ann Lee", "Bo Chan", "Cy Dorn", "Di Eck-Fry", "Ed Gale", "Flo Hart", "Gus Ives", "Hal Jay", "Ida Kim")
SAMPLE = [
    plant
    | {
        "grower": GROWERS[n % 9],
        "day": f"May {n + 1}, 2020",
        "iso": f"2020-03-{n + 1:02}",
        "lot": f"24-SD-{100 + n * 7}",
    }
    | {"人": "张王李赵钱孙周吴郑"[n % 9] + "小明", "省": ("云南", "甘肃", "青海", "海南")[n % 4], "age": n + 2}
    for n, plant in enumerate(PLANTS[:24])
]


def rows_of(item, plants=SAMPLE):
    """Without the titles and the links."""
    found = extract_page(page(each(f"<article><h3>{LINK}</h3>{item}</article>", plants)))
    assert [record.fields["title"] for record in found] == [plant["name"] for plant in plants]
    return [
        {name: text for name, text in one.fields.items() if name != "title" and "_url" not in name} for one in found
    ]


def filled(fields, plants=SAMPLE):
    return [{name: text.format(**plant) for name, text in fields.items()} for plant in plants]


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("by {origin} team", {"author": "{origin} team"}),
        ("Filed {day}, Lot No. {lot}", {"Filed": "{day}", "Lot No.": "Lot No. {lot}"}),
        ("{grower}, {lot}, {day}", {"text": "{grower}", "code": "{lot}", "date": "{day}"}),
        ("{origin} - {grower} - {iso}", {"category": "{origin}", "text": "{grower}", "date": "{iso}"}),
        ("{grower} ({year})", {"text": "{grower}", "year": "{year}"}),
        ("sown on {day} by {grower} in {origin}", {"sown": "{day}", "author": "{grower}", "category": "{origin}"}),
        ("由{人} 发布于 {iso} [{省}]", {"author": "{人}", "发布于": "{iso}", "category": "{省}"}),
        ("{人}（{iso}）", {"text": "{人}", "date": "{iso}"}),
        ("{origin} &nbsp; {grower}", {"category": "{origin}", "text": "{grower}"}),
        ("Grown by: {grower} - Seed lot: {lot}", {"Grown by": "{grower}", "Seed lot": "{lot}"}),
        ("Grower: {grower} Seed lot: {lot}", {"Grower": "{grower}", "Seed lot": "{lot}"}),
        ("00{id} [{省}]", {"number": "00{id}", "category": "{省}"}),
        ("（{year}）民初{id}号 [{省}] {iso}", {"code": "（{year}）民初{id}号", "category": "{省}", "date": "{iso}"}),
        (
            '<a href="/t/{id}">#{id}</a> opened <time>{day}</time> by <a href="/u/{age}">{grower}</a>',
            {"number": "#{id}", "opened": "{day}", "author": "{grower}"},
        ),
        ("{iso} -", {"date": "{iso}"}),
        ("[{省}]", {"category": "{省}"}),
    ],
)
def test_a_line_is_divided_where_its_records_agree(line, fields):
    assert rows_of(f"<p>{line}</p>") == filled(fields)


@pytest.mark.parametrize(
    "line",
    [
        "Department of {origin}",
        "{id} Mill Street, {origin}, 6{id}",
        "{grower}, {origin}",
        "{year} - 2024",
        "{iso} - {iso}",
        "{age} - 40 years",
        "{lot}, {lot}",
        "(617) 557-{id}",
        "Ward {age}",
        "Meeting of {day}",
        "国发（{year}）{age}号",
        "{year}年1月{age}日 (三) 00:00",
        "{year}年1月{age}日（星期三）下午3时05分",
        "Monday, {day} at 10:30 am",
        "It was sown on {day} by {grower} in a cold frame.",
        "Problem: Rust has spread to {name}. Remedy: Burn the stalks at once. Beds: {lot}",
    ],
)
def test_one_value_stays_whole(line):
    assert [list(row.values()) for row in rows_of(f"<p>{line}</p>")] == [[line.format(**plant)] for plant in SAMPLE]


def test_a_line_may_lack_any_of_its_clauses():
    clauses = {"lot": "{}", "day": " sown on {}", "grower": " by {}", "origin": ", {}"}
    chance = random.Random(3)
    plants = [plant | {name: "" for name in clauses if chance.random() < 0.15} for plant in SAMPLE * 3]
    for n, plant in enumerate(plants):
        line = "".join(clause.format(plant[name]) for name, clause in clauses.items() if plant[name])
        plant |= {"line": line.lstrip(", "), "id": n}
    columns = dict(zip(clauses, ("code", "sown", "author", "category"), strict=True))
    wanted = [{columns[name]: plant[name] for name in clauses if plant[name]} for plant in plants]
    assert rows_of("<p>{line}</p>", plants) == wanted


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("24-SD-1:, Peru [Sown] $3", ["24-SD-1", "Peru", "Sown", "$3"]),
        ("24-SD-1: [Sown] $3", ["24-SD-1", "Sown", "$3"]),
        ("24-SD-1:", ["24-SD-1"]),
        ("24-SD-1: Ann Lee, Peru [Sown] N/A", ["24-SD-1", "Ann Lee", "Peru", "Sown", "N/A"]),
    ],
)
def test_a_missing_value_may_leave_its_separator_or_a_stand_in(line, values):
    assert list(LineTemplate("{code}: {text}, {Chile|Peru} [{Kept|Sown}] {price}").divide(line).values()) == values


@pytest.mark.parametrize(("greatest", "template"), [(99_999, "{text} {number}"), (999, "")])
def test_an_amount_is_parted_from_a_choice_and_a_house_number_is_not(greatest, template):
    lines = [f"{plant['origin']} {round(greatest ** (n / 23))}" for n, plant in enumerate(SAMPLE)]
    assert learn_template(lines) == template


def test_a_label_names_no_more_than_the_element_that_it_shares_with_its_value():
    rows = rows_of("<p><span><b>Lot:</b> {lot}</span> <span>{about}</span></p>")
    assert [row["Lot"] for row in rows] == [plant["lot"] for plant in SAMPLE]


def test_a_code_before_a_colon_is_no_label_however_often_its_record_comes():
    plants = [plant | {"id": n} for n, plant in enumerate(SAMPLE[:8] * 2)]
    assert [row["code"] for row in rows_of("<p>SD-2024-{age}: {grower}</p>", plants)] == [
        f"SD-2024-{plant['age']}" for plant in plants
    ]


def test_records_that_come_again_do_not_tie_their_values_together():
    plants = [plant | {"grower": f"{plant['grower']}{'son' * (n // 9)}"} for n, plant in enumerate(SAMPLE)] * 2
    assert rows_of("<p>{grower} [{省}]</p>", plants) == filled({"text": "{grower}", "category": "{省}"}, plants)


def test_a_later_line_that_does_not_fit_is_kept_whole():
    item = f"<article><h3>{LINK}</h3><p>%s</p></article>"
    first = Extractor()
    first.extract(page(each(item % "{grower} - {iso}", SAMPLE)))
    resumed = Extractor(Wrapper.from_data(first.wrapper.to_data()))
    found = resumed.extract(page(each(item % "Withdrawn - ask {grower}", SAMPLE[:3]))).records
    assert [one.fields["text"] for one in found] == [f"Withdrawn - ask {grower}" for grower in GROWERS[:3]]


def test_no_template_loses_a_word():
    chance = random.Random(5)
    scraps = ["Ann", "Lee", ", ", " - ", "(", ")", " by ", " on ", "2020-01-02", "A-17", "$5", "云南", " ", "[", "]"]
    templates = ["{text} - {date}", "{code}, {name} ({year}) by {text}", "{Peru|Mali} on {date} [{text}] {price}"]
    for template in map(LineTemplate, templates):
        for _ in range(300):
            line = "".join(chance.choices(scraps, k=chance.randrange(1, 9))).strip()
            kept = " ".join(template.divide(line).values())
            assert all(kept.count(word) == line.count(word) for word in ("Ann", "Lee", "2020", "17", "$5", "云南"))
    assert not learn_template(["".join(chance.choices(scraps, k=6)) for _ in range(40)])


def test_a_recipe_with_an_unknown_slot_is_refused():
    with pytest.raises(ValueError, match=r"has a slot \{colour\}"):
        Wrapper.from_data({"patterns": [{"selector": "li", "templates": {"p": "by {colour}"}}]})


@pytest.mark.parametrize(
    ("item", "fields"),
    [
        ('<a href="/p/{id}"><span class="shut">#{id}</span>: {name} (sown)</a>', {"title": "#{id}: {name} (sown)"}),
        ('<a href="/p/{id}">{name} - {iso}</a>', {"title": "{name} - {iso}"}),
        ('<a href="/p/{id}">Lot No. {lot}: <em>{name}</em></a>', {"Lot No.": "Lot No. {lot}", "title": "{name}"}),
        ("{n}. {name}", {"title": "{name}"}),
    ],
)
def test_only_markup_or_its_place_in_the_list_divides_a_title(item, fields):
    found = extract_page(page(each(f"<article><h3>{item}</h3><p>{{about}}</p></article>", SAMPLE)))
    texts = [{name: text for name, text in one.fields.items() if "_url" not in name} for one in found]
    assert texts == filled(fields | {"summary": "{about}"})


@pytest.mark.parametrize(
    ("around", "joint", "name"),
    [("<p><b>Notes:</b> %s</p>", "<br><br>", "Notes"), ("<p>%s</p>", "</p><p>", "summary")],
)
def test_further_paragraphs_join_the_first(around, joint, name):
    plants = [plant | {"all": [one["about"] for one in PLANTS[n : n + 1 + n % 4]]} for n, plant in enumerate(SAMPLE)]
    plants = [plant | {"html": joint.join(plant["all"]), "text": " ".join(plant["all"])} for plant in plants]
    assert rows_of(around % "{html}", plants) == filled({name: "{text}"}, plants)


def test_a_sentence_that_is_broken_by_hand_is_one_value():
    start, end = "{name} was brought down from the hills of {origin} by the", "first settlers, who sowed it."
    assert rows_of(f"<p>{start}<br>{end}</p>") == filled({"summary": f"{start} {end}"})


@pytest.mark.parametrize(
    ("cell", "fields"),
    [
        ("{name} - <font>{origin}</font>", {"Name/Origin": "{name}", "Origin": "{origin}"}),
        ("{name} <span>{lot}</span>", {"Name/Origin": "{name}", "Name/Origin code": "{lot}"}),
        ("{name} <small>{origin}</small>", {"Name/Origin": "{name}", "Origin": "{origin}"}),
        ("<a name={id}>{name}</a> <em>{origin}</em>", {"Name/Origin": "{name}", "Origin": "{origin}"}),
        ("{name} <i>{origin}</i>", {"Name/Origin": "{name} {origin}"}),
        ("{age} <small>{origin}</small>", {"Name/Origin": "{age} {origin}"}),
        ("{name} - {origin}", {"Name/Origin": "{name} - {origin}"}),
        (
            '<time datetime="{iso}">{age} days ago</time>',
            {"Name/Origin": "{age} days ago", "Name/Origin date": "{iso}"},
        ),
    ],
)
def test_a_header_names_one_field_unless_markup_shows_two(cell, fields):
    rows = each(f"<tr><td>{{id}}</td><td>{cell}</td></tr>", SAMPLE)
    found = extract_page(page(f"<table><tr><th>Lot</th><th>Name/Origin</th></tr>{rows}</table>"))
    assert [one.fields for one in found] == filled({"Lot": "{id}"} | fields)


@pytest.mark.parametrize(
    ("item", "fields"),
    [
        ('<div class="email"><div title="{iso}">{age} years</div></div>', {"age": "{age} years", "date": "{iso}"}),
        ('<p class="email">{grower}</p>', {"text": "{grower}"}),
        ('<p class="xq-Highlight">{grower}</p>', {"text": "{grower}"}),
        ('<p class="grower"><span class="xq-Highlight">{grower}</span></p>', {"grower": "{grower}"}),
        ('<p class="srch-rslt">{id} views</p>', {"views": "{id} views"}),
        ('<p class="x"><span>{id}</span> seeds</p>', {"seeds": "{id}"}),
        ('<p aria-label="Seed keeper">{grower}</p>', {"Seed keeper": "{grower}"}),
        ('<p><i class="fa fa-map-marker"></i> {origin}</p>', {"location": "{origin}"}),
        ('<p class="bln">Posted by <a href="/u/{id}">{grower}</a></p>', {"author": "{grower}"}),
        ("<p><s>${id}</s> <span>${age}</span></p>", {"old_price": "${id}", "price": "${age}"}),
        ("<p>$<strong>{age}</strong><sup>.99</sup> <abbr>–</abbr></p>", {"price": "${age}.99"}),
        ('<p class="a">{about}</p><div class="b">{about}</div>', {"summary": "{about}"}),
    ],
)
def test_a_name_fits_its_values(item, fields):
    assert rows_of(item) == filled(fields)


def test_a_state_that_is_also_a_label_is_kept():
    item = "<div><span>{iso}</span> <span>Published</span></div><p>{about}</p>"
    assert rows_of(item) == filled({"date": "{iso}", "category": "Published", "summary": "{about}"})


def test_each_named_link_to_read_has_a_column():
    cells = '<td>{name}</td><td><a href="/p/{id}">View</a></td><td><a href="/get?f={id}">View</a></td>'
    rows = each(f"<tr>{cells}</tr>", SAMPLE)
    found = extract_page(page(f"<table><tr><th>Name</th><th>Entry</th><th>Permit</th></tr>{rows}</table>"))
    assert found[0].fields["Permit_url"].endswith("/get?f=1000")


@pytest.mark.parametrize(("first", "is_heading"), [("{name}", True), ("<b>{name}</b>", False)])
def test_a_row_of_one_bold_cell_heads_rows_that_are_not_bold(first, is_heading):
    rows = each(f"<tr><td>{first}</td><td>{{lot}}</td><td>{{year}}</td></tr>", SAMPLE)
    lone = "<tr><td><b>Grasses</b></td><td></td><td></td></tr>"
    found = extract_page(page(f"<table><tr><th>Name</th><th>Lot</th><th>Year</th></tr>{lone}{rows}</table>"))
    assert (len(found), found[-1].fields.get("group")) == ((24, "Grasses") if is_heading else (25, None))


@pytest.mark.parametrize("aside", ["<br><small>{origin}</small>", ' <span class="badge">{origin}</span>'])
def test_what_is_set_off_after_a_labelled_value_has_its_own_column(aside):
    item = f"<dl><dt>Grower</dt><dd>{{grower}}{aside}</dd><dt>Lot</dt><dd>{{lot}}</dd></dl>"
    assert rows_of(item) == filled({"Grower": "{grower}", "Grower category": "{origin}", "Lot": "{lot}"})


def test_a_wide_row_under_each_record_is_divided_too():
    below = '<tr><td colspan="3"><span>种植人：{人}</span> <span>省份：{省}</span> <span>{about}</span></td></tr>'
    rows = each("<tr><td>{name}</td><td>{lot}</td><td>{year}</td></tr>" + below, SAMPLE)
    table = page(f"<table><tr><th>名称</th><th>批号</th><th>年份</th></tr>{rows}</table>")
    found = Extractor(selector="table tr").extract(table).records
    wanted = {"名称": "{name}", "批号": "{lot}", "年份": "{year}"}
    wanted |= {"种植人": "{人}", "省份": "{省}", "summary": "{about}"}
    assert [one.fields for one in found] == filled(wanted)


def test_the_words_that_matched_are_no_field():
    def render(plants, word):
        item = f"<li><h3>{LINK}</h3><p>{{about}}</p><p>matching: %s</p></li>"
        lists = ("<i>a</i>, <i>of</i> and <i>%s</i>", "<i>to</i> and <i>%s</i>")
        return f"<ul>{''.join(each(item % lists[n % 2] % word, [one]) for n, one in enumerate(plants))}</ul>"

    assert harvest(render, ["Barley", "Amber", "Clover"])[0].columns() == ["title", "title_url", "summary"]


def test_whatever_recurs_makes_a_template_that_can_be_read_back():
    chance = random.Random(9)
    joints = ["{ ", " }", " | ", ", ", " (", ") ", " by ", "No. ", "#", ": ", " - ", "【", "】", " ", "", "*Filed "]
    values = ["{grower}", "{iso}", "{lot}", "{origin}", "{省}", "{age}"]
    learned = 0
    for _ in range(150):
        parts = [(chance.choice(joints), chance.choice(values)) for _ in range(chance.randrange(1, 4))]
        lines = ["".join(joint + value.format(**plant) for joint, value in parts).strip() for plant in SAMPLE[:12]]
        if template := learn_template(lines):
            learned += 1
            kept = " ".join(LineTemplate(template).divide(lines[5]).values())
            assert all(value.format(**SAMPLE[5]) in kept for _, value in parts), (template, lines[5])
    assert learned > 40


def test_a_line_that_is_worded_in_two_ways_gives_a_state_and_no_column_of_joining_words():
    day, grower = "<time>{day}</time>", '<a href="/people/{age}">{grower}</a>'
    lines = each(f"<li><h3>{LINK}</h3><p>planted {day} by {grower}</p></li>", SAMPLE[:12])
    lines += each(f"<li><h3>{LINK}</h3><p>by {grower} was lifted {day}</p></li>", SAMPLE[12:])
    rows = [record.fields for record in extract_page(page(f"<ul>{lines}</ul>"))]
    assert [row["status"] for row in rows] == ["planted"] * 12 + ["was lifted"] * 12
    assert not any("by" in row.values() for row in rows)


def test_a_number_after_brackets_is_a_value_of_its_own():
    lines = [f"（{plant['name']}） {plant['id']}" for plant in SAMPLE]
    assert list(LineTemplate(learn_template(lines)).divide(lines[0]).values()) == [SAMPLE[0]["name"], SAMPLE[0]["id"]]


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("<span>[{year}-03-01]</span>", {"date": "1950-03-01"}),
        ("<p>【产地】{origin}　【年份】{year}</p>", {"产地": "Peru", "年份": "1950"}),
        ("<p>年份：{year}　　产　地：{origin}</p>", {"年份": "1950", "产地": "Peru"}),
        ("<p>{origin} / {year}-03-01发布</p>", {"category": "Peru", "date": "1950-03-01"}),
        ("<p>第{id}出版社 {year}</p>", {"text": "第1000出版社", "year": "1950"}),
        ('<p><i class="material-icons">person</i>{origin}</p>', {"author": "Peru"}),
        ('<p><span class="sr-only">Country</span> {origin}</p>', {"Country": "Peru"}),
        ('<p>Origin: <input readonly value="{origin}"></p>', {"Origin": "Peru"}),
        ("<p>[产地] {origin}</p><p>[年份] {year}</p>", {"产地": "Peru", "年份": "1950"}),
        ("<p>[产地：{origin}] [年份：{year}]</p>", {"产地": "Peru", "年份": "1950"}),
        ("<p>产地:{origin} 年份:{year}</p>", {"产地": "Peru", "年份": "1950"}),
        ("<p>Origin:{origin}</p><p>hdl:{id}/{n}</p>", {"Origin": "Peru", "text": "hdl:1000/1"}),
        (
            '<p><i class="iconfont">&#xe612;</i>{origin} <i class="fa"></i> {year}</p>',
            {"category": "Peru", "year": "1950"},
        ),
        ("<p><b>Origin:</b> <span>{origin}</span></p><p><span>{year}</span></p>", {"Origin": "Peru", "year": "1950"}),
        ("<p>{n} 个回复 - {id} 次查看</p>", {"回复": "1 个回复", "查看": "1000 次查看"}),
        (
            "<div><div><b>Grower</b></div><div>{origin}</div><div><b>Sown</b></div><div>{year}</div></div>",
            {"Grower": "Peru", "Sown": "1950"},
        ),
        (
            "<div><div><p>{id}</p><p>Seeds</p></div><div><p>{year}</p><p>Sown</p></div></div>",
            {"seeds": "1000", "sown": "1950"},
        ),
    ],
)
def test_the_sites_wording_is_no_part_of_a_value(line, fields):
    records = extract_page(
        page(each(f'<div class=hit><h3><a href="/p/{{id}}">{{name}}</a></h3>{line}</div>', PLANTS[:20]))
    )
    assert {name: text for name, text in records[0].fields.items() if not name.startswith("title")} == fields


def test_a_category_in_brackets_is_no_label():
    plants = [plant | {"kind": ("通知", "公告")[at % 2]} for at, plant in enumerate(PLANTS[:20])]
    records = extract_page(page("<ul>" + each("<li><p>【{kind}】{name}</p><p>{year}-03-01</p></li>", plants) + "</ul>"))
    assert len({tuple(record.fields) for record in records}) == 1


def test_three_unlike_values_between_dashes_are_three():
    lines = [f"{plant['name']} - Bed {chr(65 + at)} - Row {chr(97 + at)}" for at, plant in enumerate(PLANTS[:24])]
    assert len(LineTemplate(learn_template(lines)).divide(lines[0])) == 3


def test_a_date_does_not_fill_the_place_of_a_missing_code():
    assert LineTemplate("{text} / {code} / {date}发布").divide("Peru / 2017-09-13发布") == {
        "text": "Peru",
        "date": "2017-09-13",
    }


@pytest.mark.parametrize("line", ["%s - %s", "%s = %s", "%s ...... %s", "%s :- %s", "%s:-%s", "<b>%s -</b> %s"])
def test_a_label_may_end_in_another_sign_than_a_colon(line):
    item = "".join(f"<p>{line % pair}</p>" for pair in (("Country", "{origin}"), ("Grower", "{grower}")))
    assert rows_of(item) == [{"Country": plant["origin"], "Grower": plant["grower"]} for plant in SAMPLE]


def test_a_value_before_a_dash_is_no_label_though_all_records_have_it():
    rows = rows_of("<p>Hardy - {origin}</p><p>Annual - {grower}</p>")
    assert rows[0].keys().isdisjoint({"Hardy", "Annual"})


def test_a_terms_value_keeps_its_separators():
    rows = rows_of("<dl><dt>Grown<dd>{origin} | {grower}<dt>Sown<dd>{year} | {origin}</dl>")
    assert [row["Grown"] for row in rows] == [f"{plant['origin']} | {plant['grower']}" for plant in SAMPLE]


def test_the_number_before_a_hit_takes_no_column_of_the_index():
    index = f"{LINK}\n {{year}}-03-01 10:30 UTC \n\n"
    hit = f"  {{n}}. <b>{LINK}</b>\n     - by {{origin}} @ {{year}}-03-01 10:30 UTC [1%]\n\n"
    extractor = Extractor()
    extractor.extract(page(f"<pre>{each(index, PLANTS)}</pre>"))
    found = extractor.extract(page(f"<pre>{each(hit, PLANTS[10:40])}</pre>", "seed"), ["seed"])
    assert found.records[0].fields["title"] == PLANTS[10]["name"]
    assert [name for name, text in found.records[0].fields.items() if text == "1."] == ["number"]
