"""Markup that common kinds of site have, read over several queries as a crawl would."""

import time

import pytest

from fixtures.result_pages import PLANTS, SITE, WORDS, each, harvest, page
from formdiver.forms.extraction import application
from formdiver.forms.extraction.extractor import Extractor, extract_page
from formdiver.forms.extraction.fields.alignment import learn_template
from formdiver.forms.extraction.learning import examine
from formdiver.forms.extraction.markup.date_blocks import date_of
from formdiver.forms.extraction.paging.lists import Asked
from formdiver.forms.extraction.paging.next_page import find_next
from formdiver.forms.extraction.paging.sections import sections
from formdiver.forms.extraction.texts.citations import parts_of
from formdiver.forms.extraction.wrapper import Wrapper
from formdiver.forms.statements.lines import read_lines
from formdiver.forms.statements.totals import best_total, totals_in

LINK = '<a href="/plant/{id}">{name}</a>'
TITLED = {"title": "{name}", "title_url": SITE + "/plant/{id}"}
PEOPLE = [f"{first} {last}" for first in ("Ann", "Bo", "Cy", "Di", "Ed") for last in ("Lee", "Chan", "Dorn", "Fry")]


def more(plant):
    n = PLANTS.index(plant)
    day = {"day": f"{n % 28 + 1:02}", "month": f"{n % 12 + 1:02}", "count": str(n * 7 % 90)}
    return plant | day | {"grower": PEOPLE[n % 20], "keeper": PEOPLE[n * 3 % 19], "turn": n % 3}


def check(item, fields, around="<div>%s</div>"):
    """Either may be a list, of which the plants take each member in turn."""
    items, wanted = ([one] * 3 if not isinstance(one, list) else one for one in (item, fields))

    def render(plants, _):
        return around % "".join(items[plant["turn"]].format(**plant) for plant in map(more, plants))

    extractor, records = harvest(render, WORDS[:4])
    shown = [more(plant) for plant in PLANTS if any(word in plant["name"] for word in WORDS[:4])]
    expected = [{name: text.format(**plant) for name, text in wanted[plant["turn"]].items()} for plant in shown]
    assert sorted(sorted(one.fields.items()) for one in records.values()) == sorted(
        sorted(one.items()) for one in expected
    )
    assert Wrapper.from_data(extractor.wrapper.to_data()) == extractor.wrapper


def without(fields, name):
    return {key: text for key, text in fields.items() if key != name}


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ('<p class="field field-author">%s</p>', '<p class="field field-editor">%s</p>', ("author", "editor")),
        ('<p class="fact fact--author">%s</p>', '<p class="fact fact--owner">%s</p>', ("author", "owner")),
        ('<p data-label="Grown by">%s</p>', '<p data-label="Keeper">%s</p>', ("Grown by", "Keeper")),
        (
            '<dt class="sr-only">Grower</dt><dd>%s</dd>',
            '<dt class="sr-only">Keeper</dt><dd>%s</dd>',
            ("Grower", "Keeper"),
        ),
        (
            '<p><i class="fa fa-user"></i> %s</p>',
            '<p><i class="fa fa-building"></i> %s</p>',
            ("author", "organization"),
        ),
        ('<p title="Grower">%s</p>', '<p title="Keeper">%s</p>', ("Grower", "Keeper")),
        ('<p class="mt-2 font-bold">%s</p>', '<p class="mt-1">%s</p>', ("text", "text_2")),
    ],
)
def test_like_values_keep_their_columns_by_their_marks(first, second, names):
    first, second = first % "{grower}", second % "{keeper}"
    items = [f"<article><h3>{LINK}</h3><dl>{one}</dl></article>" for one in (first + second, first, second)]
    fields = TITLED | {names[0]: "{grower}", names[1]: "{keeper}"}
    check(items, [fields, without(fields, names[1]), without(fields, names[0])])


def test_a_pager_with_the_markup_of_the_records_is_none():
    pager = '<table><tr><td>页次：1/3 每页10</td><td><a href="/find?p=2">下一页</a></td></tr></table>'
    item = f"<table><tr><td>{{origin}}</td><td>{LINK}</td><td>{{year}}</td></tr></table>"
    check(item, TITLED | {"category": "{origin}", "year": "{year}"}, f"<div>%s{pager}</div>")


def test_a_lone_record_does_not_take_in_the_count_below_it():
    item = f"<h3>{LINK}</h3><div>{{about}}</div>"
    extractor, _ = harvest(lambda plants, _: f"<div>{each(item, plants)}</div>", WORDS[:4])
    (record,) = extractor.extract(page(f"<div>{each(item, PLANTS[:1])}<p>11 results</p></div>")).records
    assert "11 results" not in record.fields.values()


@pytest.mark.parametrize("frame", ["%s", "<table><tr><td>Menu</td><td>%s</td></tr></table>"])
def test_the_rows_of_a_table_within_a_record_are_no_records(frame):
    inner = "<tr><td>Grower:</td><td>{grower}</td></tr><tr><td>Origin:</td><td>{origin}</td></tr>"
    item = f"<tr><td></td><td><div>{LINK}</div><table>{inner}</table></td></tr>"
    check(item, TITLED | {"Grower": "{grower}", "Origin": "{origin}"}, frame % "<table>%s</table>")


def test_a_card_with_only_a_title_is_no_heading():
    card = '<div class="result"><h3>{name}</h3><div>%s</div></div>'
    full, bare = card % "Sown: {year}", card % ""
    fields = {"title": "{name}", "Sown": "{year}"}
    check([full, bare, full], [fields, without(fields, "Sown"), fields])


def test_cards_with_only_titles_keep_their_headings():
    cards = [each("<article><h3>{name}</h3></article>", PLANTS[start : start + 6]) for start in (0, 6)]
    found = extract_page(page(f'<div class="results"><h2>Peru</h2>{cards[0]}<h2>Chile</h2>{cards[1]}</div>'))
    assert [record.fields["group"] for record in found] == ["Peru"] * 6 + ["Chile"] * 6


def test_a_button_gives_the_link_where_the_title_has_none():
    item = '<article><h3>{name}</h3><a href="mailto:p{id}@a.test">p{id}@a.test</a>'
    item += '<p><a href="/plant/{id}">View</a></article>'
    mail = {"email": "p{id}@a.test", "email_url": "mailto:p{id}@a.test"}
    check(item, {"title": "{name}", "link_url": SITE + "/plant/{id}"} | mail)


def test_the_place_in_an_imprint_is_no_label():
    item = f"<article><h3>{LINK}</h3><dl><dt>Grower:</dt><dd>{{grower}}</dd>%s</dl></article>"
    imprint, fields = "{origin} : Oak Press, {year}", TITLED | {"Grower": "{grower}"}
    check(
        [item % f"<dt>Published:</dt><dd>{imprint}</dd>", item % "", item % ""],
        [fields | {"Published": imprint}, fields, fields],
    )


def test_a_word_before_a_title_is_no_label():
    item = f'<dt><span class="project">{{origin}}</span> {LINK}</dt><dd>{{about}}</dd>'
    check(item, TITLED | {"project": "{origin}", "summary": "{about}"}, "<dl>%s</dl>")


def test_a_prefix_of_some_titles_does_not_take_them():
    item, fields = f"<tr><td><div>%s{LINK}</div></td><td>{{year}}</td></tr>", {"Name": "{name}", "Year": "{year}"}
    fields["Name_url"] = TITLED["title_url"]
    table = "<table><tr><th>Name</th><th>Year</th></tr>%s</table>"
    check([item % "Rare: ", item % "", item % ""], [fields | {"Name category": "Rare:"}, fields, fields], table)


def test_an_optional_tag_is_parted_from_its_title():
    item = '<li><a href="/plant/{id}">%s{name}</a> <span>{year}</span></li>'
    fields = TITLED | {"year": "{year}"}
    check(
        [item % "<font>[新]</font>", item % "", item % ""],
        [fields | {"category": "[新]"}, fields, fields],
        "<ul>%s</ul>",
    )


def test_the_wording_of_an_optional_value_gets_no_column():
    item = f"<article><h3>{LINK}</h3><p>{{about}}</p>%s</article>"
    sown, fields = item % "<div>Sown on <time>{year}-{month}-{day}</time></div>", TITLED | {"summary": "{about}"}
    check([sown, item % "", item % ""], [fields | {"Sown": "{year}-{month}-{day}"}, fields, fields])


def test_a_reduced_price_shares_the_column_of_the_others():
    item, price = f'<li>{LINK}<div class="price">%s</div></li>', '<span class="price">$%s.50</span>'
    reduced, fields = f"<del>{price % '{id}'}</del> <ins>{price % '{count}'}</ins>", TITLED | {"price": "${count}.50"}
    check(
        [item % reduced, *[item % (price % "{count}")] * 2],
        [fields | {"old_price": "${id}.50"}, fields, fields],
        "<ul>%s</ul>",
    )


def test_a_row_of_captions_is_known_by_its_cells():
    row = '<ul><li class="a">%s</li><li class="b">%s</li><li class="c">%s</li></ul>'
    fields = {"名称": "{name}", "名称_url": TITLED["title_url"], "产地": "{origin}", "年份": "{year}"}
    around = f"<div>{(row % ('名称', '产地', '年份')).replace('<ul', '<ul class=tit')}%s</div>"
    check((row % (LINK, "{origin}", "{year}")).replace("<ul", "<ul class=con"), fields, around)


@pytest.mark.parametrize("gap", ["&nbsp;&nbsp;", " "])
def test_a_date_is_parted_from_the_labelled_value_before_it(gap):
    item = f"<article><h3>{LINK}</h3><p>来源：{{origin}}局{gap}{{year}}-{{month}}-{{day}}</p></article>"
    check(item, TITLED | {"来源": "{origin}局", "date": "{year}-{month}-{day}"})


def test_a_date_in_pieces_is_one_value():
    item = f"<article><div><b>{{day}}</b><span>{{year}}-{{month}}</span></div><h3>{LINK}</h3></article>"
    check(item, TITLED | {"date": "{year}-{month}-{day}"})


@pytest.mark.parametrize(
    ("pieces", "date"),
    [
        ("Jul|9|2020", "9 Jul 2020"),
        ("07-09|2020", "2020-07-09"),
        ("9日|2020年7月", "2020-07-09"),
        ("07/09|2020", ""),
        ("7|9|2020", ""),
    ],
)
def test_the_pieces_of_a_date(pieces, date):
    assert date_of(pieces.split("|")) == date


def test_fixed_width_text_is_a_table():
    def line(plant):
        origin = plant["origin"] * bool(plant["turn"])
        name = LINK.format(**plant) + " " * (17 - len(plant["name"]))
        return f"{name}{plant['grower']:11}{origin:8}{plant['count']:>5}\n"

    plants = list(map(more, PLANTS[:12]))
    header = f"Our seeds\n\n{'Name':17}{'Grown by':11}Origin  Count\n{'-' * 41}\n"
    found = extract_page(page(f"<pre>{header}{''.join(map(line, plants))}\n12 rows</pre>"))
    names = {"Name": "name", "Grown by": "grower", "Origin": "origin", "Count": "count"}
    assert [without(record.fields, "Name_url") for record in found] == [
        {name: one[key] for name, key in names.items() if one["turn"] or key != "origin"} for one in plants
    ]
    assert found[0].url == f"{SITE}/plant/1000"


@pytest.mark.parametrize(
    ("line", "template"),
    [
        ("阅读({count})", "阅读({number})"),
        ("Cited by {count}", "Cited by {number}"),
        ("Route {count}", ""),
        ("#{id} opened", "{number} opened"),
        ("Sown {day} May {year}; picked {day} June {year}.", "Sown {date}; picked {date}."),
        ("{grower} ({year})", "{text} ({year})"),
    ],
)
def test_templates(line, template):
    assert learn_template([line.format(**more(plant)) for plant in PLANTS[:20]]) == template


def test_other_words_in_one_place_each_have_a_column():
    item = f"<article><h3>{LINK}</h3><p>00{{id}} - %s on {{day}} May {{year}}</p></article>"
    verbs, fields = ("Planted", "Picked", "Stored"), TITLED | {"number": "00{id}"}
    check([item % verb for verb in verbs], [fields | {verb: "{day} May {year}"} for verb in verbs])


@pytest.mark.parametrize(
    "line",
    [
        "Lee, A. B. (2020). Dry soil: a review. J Soil, 3(2), 1-5.",
        "Lee, A. B. Dry soil: a review. J Soil. 2020 Jul;3(2):1-5.",
        'Lee, A. B. "Dry soil: a review." J Soil 3, no. 2 (2020): 1-5.',
        'Lee, A. B., "Dry soil: a review," J Soil, vol. 3, no. 2, pp. 1-5, 2020.',
        'Lee, A. B. "Dry soil: a review." J Soil, Volume 3, Issue 2 (Jul., 2020), Pages 1-5',
        "[1] Lee, A. B. Dry soil: a review[J]. J Soil，2020，3（2）：1-5.",
    ],
)
def test_the_styles_of_a_reference(line):
    parts = parts_of(line)
    assert parts.pop("authors").rstrip(".") == "Lee, A. B"
    assert parts.pop("month", "Jul").rstrip(".") == "Jul"
    place = {"journal": "J Soil", "year": "2020", "volume": "3", "issue": "2", "pages": "1-5"}
    assert parts == {"title": "Dry soil: a review"} | place


@pytest.mark.parametrize("line", ["Ages 3, 10-12", "Genesis 1:1-5", "May 3, 2020", "Lee v. Fry, 12 F.3d 45 (2020)"])
def test_other_figures_are_no_reference(line):
    assert not parts_of(line)


def test_a_reference_around_its_link():
    item = f"<p>{{grower}}, {{keeper}} ({{year}}). {LINK}. Soil of {{origin}}, {{count}}({{day}}), {{id}}-2000.</p>"
    place = {"journal": "Soil of {origin}", "volume": "{count}", "issue": "{day}", "pages": "{id}-2000"}
    check(item, TITLED | {"authors": "{grower}, {keeper}", "year": "{year}"} | place)


def test_a_title_that_only_a_script_follows_stays_whole():
    item = '<li><a href="javascript:go({id})">{name} | Seed bank</a><div>{about}</div></li>'
    check(item, {"title": "{name} | Seed bank", "summary": "{about}"}, "<ol>%s</ol>")


def test_sections_with_fewer_values_are_part_of_the_list():
    full = f'<tr class="result"><td>{LINK} <span>{{year}}</span> <i>{{origin}}</i><p>{{about}}</p></td></tr>'
    tables = each(full, PLANTS[:7]), each(f'<tr class="result"><td>{LINK}</td></tr>', PLANTS[7:10])
    sections = "".join(f'<div class="section"><table class="found">{rows}</table></div>' for rows in tables)
    assert len(extract_page(page(sections, "barley"))) == 10


def test_records_of_another_kind_are_no_headings():
    news = f'<article class="news"><span class="type">{{origin}}</span><h3>{LINK}</h3><p>{{about}}</p></article>'
    person = '<div class="person"><h3><a href="/people/{id}">{name}</a></h3><address>{grower}</address></div>'

    def render(plants, _):
        return f"<div>{''.join((news, news, person)[one['turn']].format(**one) for one in map(more, plants))}</div>"

    _, records = harvest(render, WORDS[:4])
    assert len(records) == 36
    assert all("group" not in record.fields and "title" in record.fields for record in records.values())


def test_a_card_with_a_picture_wraps_the_same_values():
    values = f"<h3>{LINK}</h3><p>{{about}}</p><span>{{year}}-{{month}}-{{day}}</span>"
    fields = TITLED | {"summary": "{about}", "date": "{year}-{month}-{day}"}
    pictured, image = (
        f'<li><img src="/{{id}}.jpg"><div class="words">{values}</div></li>',
        {"image_url": SITE + "/{id}.jpg"},
    )
    check([pictured, f"<li>{values}</li>", pictured], [fields | image, fields, fields | image], "<ul>%s</ul>")


def test_labels_in_italics_need_no_colon():
    origin, grower = "<p><em>产地</em>{origin}</p>", "<p><em>种植者</em>{grower}</p>"
    item, fields = (
        f"<li><h3>{LINK}</h3>%s<p><em>年份</em>{{year}}</p></li>",
        TITLED | {"产地": "{origin}", "年份": "{year}"},
    )
    check(
        [item % (origin + grower), item % origin, item % origin],
        [fields | {"种植者": "{grower}"}, fields, fields],
        "<ul>%s</ul>",
    )


def test_rows_that_a_growing_list_shows_again_do_not_make_a_category():
    extractor = Extractor()
    for end in range(10, 80, 10):
        extractor.extract(page(each('<div class="hit"><div>{name}</div><div>{year}</div></div>', PLANTS[:end])))
    assert extractor.columns() == ["title", "year"]


def test_a_row_that_is_only_counted_is_not_sought_for_ever(monkeypatch):
    item = f"<article><h3>{LINK}</h3><p>{{about}}</p></article>"
    extractor, _ = harvest(lambda plants, _: each(item, plants))
    looks = []
    monkeypatch.setattr(application, "examine", lambda *page: looks.append(page) or examine(*page))
    for _ in range(5):
        assert len(extractor.extract_again(page(each(item, PLANTS[:10])), rows=11).records) == 10
    assert len(looks) == 2


@pytest.mark.parametrize(
    ("markup", "total"),
    [
        ("<table><tr><td>Records found:</td><td>57</td></tr></table>", 57),
        ("<div>57</div><div>results found</div>", 57),
        ("<ul><li>共</li><li>57</li><li>条</li></ul>", 57),
        ('<div class="pages"><a href="javascript:;">共57条记录</a></div>', 57),
        ('<div><a title="总数"><b>57</b></a></div>', 57),
        ('<a href="?f=1">食品安全</a> <span>57</span>', None),
        ("<p>记录共57</p>", 57),
        ("<ul><li>Results:</li><li>1</li><li>2</li></ul>", None),
        ('<div><a href="#">57 items</a></div>', None),
    ],
)
def test_a_total_in_an_element_of_its_own(markup, total):
    found = best_total(
        one for line in read_lines(page(markup).root).before for one in totals_in(line, 10) if one.strength > 1
    )
    assert (found and found.value) == total


def test_next_does_not_lead_where_first_does():
    pager = '<div class="pages"><a href="/find?p=1">首页</a> <a href="/find?p=%d">下一页</a></div>'
    assert find_next(page(pager % 1, "a"), 1) is None
    assert find_next(page(pager % 2, "a"), 1)


def test_figures_keep_their_columns_by_the_words_after_them():
    pods, seeds = "<li><b>{day}</b> <abbr>pods</abbr></li>", "<li><b>{count}</b> <abbr>seeds</abbr></li>"
    items = [f"<article><h3>{LINK}</h3><ul>{one}</ul></article>" for one in (pods + seeds, pods, seeds)]
    fields = TITLED | {"pods": "{day}", "seeds": "{count}"}
    check(items, [fields, without(fields, "seeds"), without(fields, "pods")])


def test_headers_that_are_icons_or_wrap():
    head = '<tr><th>植物<br>名称</th><th>Origin</th><th><i class="fa" title="Year sown"></i></th></tr>'
    fields = {"植物名称": "{name}", "Origin": "{origin}", "Year sown": "{year}"}
    check("<tr><td>{name}</td><td>{origin}</td><td>{year}</td></tr>", fields, f"<table>{head}%s</table>")


def test_a_recommendation_above_the_list_is_no_record():
    item = f'<div class="result"><h3>{LINK}</h3><p>{{about}}</p></div>'
    advice = '<div class="result"><h3><a href="/guide">All about barley</a></h3><p>Our guide to sowing it.</p></div>'
    content = f'<section><h2>Recommended</h2>{advice}</section><div class="list">{each(item, PLANTS[:10])}</div>'
    assert len(extract_page(page(content, "barley"))) == 10


def test_suggestions_do_not_take_the_pager_below_them():
    item = f'<div class="card"><h4>{LINK}</h4><p>{{about}}</p></div>'
    others = f"<div><h3>You might also like</h3>{each(item, PLANTS[50:56])}</div>"
    document = page(f'<div id="hits">{each(item, PLANTS[:10])}</div>{others}<a href="/find?q=a&p=2">Next</a>', "a")
    assert not sections(document, list(document.root.get_element_by_id("hits")), Asked(["a"], set(), "", set()))


def test_dates_keep_their_columns_by_the_words_before_them():
    sown, picked = "<span>Sown {day} May {year}</span> ", "<span>Picked {day} June {year}</span>"
    items = [f"<article><h3>{LINK}</h3><p>{one}</p></article>" for one in (sown + picked, sown, picked)]
    fields = TITLED | {"Sown": "{day} May {year}", "Picked": "{day} June {year}"}
    check(items, [fields, without(fields, "Picked"), without(fields, "Sown")])


def test_the_menu_of_the_site_is_no_row_of_captions():
    menu = "".join(f'<a href="/{name}">{name}</a>' for name in ("Home", "Shop", "Help"))
    item = f"<article><h3>{LINK}</h3><p>{{about}}</p><b>{{year}}</b></article>"
    check(item, TITLED | {"summary": "{about}", "year": "{year}"}, f'<div id="header">{menu}</div><div>%s</div>')


def test_every_file_of_a_cell_has_its_link():
    item = '<tr><td>{name}</td><td><a href="/{id}.pdf">Report</a> | <a href="/{id}.csv">Data</a></td></tr>'
    fields = {"Name": "{name}", "Files": "Report | Data", "Files_url": SITE + "/{id}.pdf"}
    check(
        item, fields | {"Files file 2_url": SITE + "/{id}.csv"}, "<table><tr><th>Name</th><th>Files</th></tr>%s</table>"
    )


def test_records_are_not_found_by_a_summary_that_some_lack():
    title, summary = f"<p><b>{{year}}</b> {LINK}</p>", "<blockquote>{about} {about}</blockquote>"
    runs = "".join((title + summary * bool(one["turn"])).format(**one) for one in map(more, PLANTS[:12]))
    assert [record.fields["title"] for record in extract_page(page(f"<div>{runs}</div>"))] == [
        one["name"] for one in PLANTS[:12]
    ]


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ("{grower} Seeds Ltd", "organization"),
        ("{count} {origin} Road", "address"),
        ("{origin}路{count}号", "address"),
        ('<a href="/users/{count}">{grower}</a>', "user"),
    ],
)
def test_names_from_the_wording_or_the_link_of_a_value(value, name):
    found = extract_page(page(each(f"<article><h3>{LINK}</h3><p>{value}</p></article>", list(map(more, PLANTS[:12])))))
    assert list(found[0].fields)[2] == name


def test_a_title_that_some_records_do_not_link():
    item, fields = "<tr><td>%s<br>{grower}</td><td>{year}</td></tr>", TITLED | {"text": "{grower}", "year": "{year}"}
    check(
        [item % LINK, item % "{name}", item % LINK], [fields, without(fields, "title_url"), fields], "<table>%s</table>"
    )


def test_the_colours_of_a_state_do_not_part_its_column():
    item = f'<article><h3>{LINK}</h3><p><span class="px-2 bg-%s-100">{{origin}}</span> %s</p></article>'
    grower, fields = '<span class="mt-1">{grower}</span>', TITLED | {"category": "{origin}"}
    items = [item % ("green", grower), item % ("green", ""), item % ("red", "")]
    check(items, [fields | {"text": "{grower}"}, fields, fields])


def test_the_colons_of_a_quoted_document_name_no_fields():
    texts = [
        "各有关单位：{name}的种子已经入库，请于{year}年前到种子库领取并登记造册。",
        "一、项目编号：{id} 二、项目名称：{name}种子采购 三、中标信息...",
    ]
    items = [f"<article><h3>{LINK}</h3><p>{text}</p></article>" for text in texts]
    check([*items, items[1]], [TITLED | {"summary": text} for text in (*texts, texts[1])])


def test_a_price_has_one_column_and_its_decimal_point():
    item, price = f'<li>{LINK}<p class="price">%s</p></li>', "${count}<sup>50</sup>"
    reduced = f'<span class="price-old">${{id}}</span> <span class="price">{price}</span>'
    fields = TITLED | {"price": "${count}.50"}
    check(
        [item % reduced, item % price, item % price], [fields | {"old_price": "${id}"}, fields, fields], "<ul>%s</ul>"
    )


def test_aligned_lines_that_records_quote_are_no_table():
    log = "".join(f"{{year}}-01-{n:02}   sown    bed{n:02}   {{name}}\n" for n in range(1, 13))
    assert len(extract_page(page(each(f"<div>{LINK} <i>{{origin}}</i><pre>{log}</pre></div>", PLANTS[:3])))) == 3


def test_references_take_no_time_by_their_length():
    start = time.process_time()
    for line in (
        "Aa Bb " * 99,
        "A. " * 190,
        "1-" * 290 + "x",
        "张三，" * 190 + "1",
        "A.B-C'" * 95 + "!",
        "Aa. " * 140 + "b (1",
    ):
        parts_of(line)
        parts_of(f"Lee, A. (2020). {line[:560]}. x. y")
    assert time.process_time() - start < 1
