"""Each value in a column of its own, and in the same one for every record."""

import pytest

from fixtures.result_pages import PLANTS, each, harvest, page
from formdiver.forms.extraction.extractor import Extractor, extract_page
from formdiver.forms.extraction.wrapper import Wrapper

LINK = '<a href="/plant/{id}">{name}</a>'
SOILS = ("Sandy loam", "Clay loam", "Peaty loam")
HABITS = ("Annual", "Perennial", "Biennial", "Shrub")
CHINESE = {"Peru": "云南省", "Nepal": "甘肃省", "Kenya": "青海省", "Chile": "海南省"}


def columns_of(records):
    """Each column as the values that it holds, by plant."""
    rows = {record.fields["title"]: record.fields for record in records}
    names = {name for fields in rows.values() for name in fields if not name.endswith("_url")}
    return [{title: fields[name] for title, fields in rows.items() if name in fields} for name in names]


def assert_aligned(records, truth):
    """`truth` gives each plant's values in order, with "" for one that it lacks."""
    wanted = [{name: name for name in truth}]
    for place in range(len(next(iter(truth.values())))):
        wanted.append({name: values[place] for name, values in truth.items() if values[place]})
    found = columns_of(records)
    assert sorted(sorted(column.items()) for column in found) == sorted(sorted(column.items()) for column in wanted)


@pytest.mark.parametrize(
    "item",
    [
        f"<div><h3>{LINK}</h3><p>Stored</p><p>Vault East</p><p>{{year}}</p></div>",
        f"<div>{LINK} <span>Stored</span> <span>Vault East</span> <span>{{year}}</span></div>",
        f'<div>{LINK}<p><span class="label label-success">Stored</span> <a href="/v">Vault East</a></p>{{year}}</div>',
        f"<div>{LINK}<p>Stored · Vault East · {{year}}</p></div>",
        f"<div>{LINK}<br>Stored<br>Vault East<br>{{year}}</div>",
        f'<div>{LINK}<p>Stored</p><p>Vault East</p><p>Gathered in <span>{{year}}</span></p><a href="#">Ask for it</a>'
        '<a href="/order/{id}">Order seed</a><span class="btn">Watch</span><label><input type="checkbox"> Pick</label>'
        "</div>",
    ],
)
def test_constant_values_are_kept_and_controls_and_labels_are_not(item):
    _, records = harvest(lambda plants, word: f"<div>{each(item, plants)}</div>")
    assert_aligned(records.values(), {plant["name"]: ("Stored", "Vault East", plant["year"]) for plant in PLANTS})


FACTS = {
    "boxes": ("<div>%s</div>", "<div>{}</div>", ""),
    "items": ("<ul>%s</ul>", "<li>{}</li>", ""),
    "one class": ("<p>%s</p>", '<span class="fact">{}</span>', " "),
    "nested": ("<div>%s</div>", "<div><i></i><span>{}</span></div>", ""),
    "lines": ("<p>%s</p>", "{}", "<br>"),
    "dots": ("<p>%s</p>", "{}", " · "),
}


def facts(truth, shape):
    around, one, joint = FACTS[shape]

    def render(plants, word=""):
        listed = (joint.join(one.format(text) for text in truth[plant["name"]] if text) for plant in plants)
        items = (f"<h3>{LINK.format(**plant)}</h3>{around % text}" for plant, text in zip(plants, listed, strict=True))
        return "".join(f"<article>{item}</article>" for item in items)

    return render


LACKING = {
    "a third lack one": lambda n, plant: (plant["origin"], SOILS[n % 3] * (n % 7 > 1), HABITS[n // 3 % 4]),
    "few have one": lambda n, plant: (plant["origin"], SOILS[n % 3] * (n % 17 == 3), HABITS[n // 3 % 4]),
    "the first": lambda n, plant: (SOILS[n % 3] * (n % 2), plant["origin"], plant["year"]),
    "two": lambda n, plant: (plant["origin"], SOILS[n % 3] * (n % 2), HABITS[n // 3 % 4] * (n % 5 > 1), plant["year"]),
    "Chinese": lambda n, plant: (
        CHINESE[plant["origin"]],
        f"{'东南西北中'[n % 5]}山区" * (n % 3 > 0),
        "草木藤"[n % 7 % 3] + "本",
    ),
    "the last of two alike": lambda n, plant: (plant["origin"], PLANTS[n * n % 7]["origin"] * (n % 3 > 0)),
}


@pytest.mark.parametrize(
    ("shape", "lacking"), [*(("boxes", name) for name in LACKING), *((shape, "two") for shape in list(FACTS)[1:])]
)
def test_a_missing_value_leaves_its_cell_empty(shape, lacking):
    truth = {plant["name"]: LACKING[lacking](n, plant) for n, plant in enumerate(PLANTS)}
    assert_aligned(harvest(facts(truth, shape))[1].values(), truth)


@pytest.mark.parametrize("at_first", [True, False])
def test_a_value_that_first_comes_or_goes_after_learning_shifts_nothing(at_first):
    def values(n, plant, has_soil):
        return plant["origin"], SOILS[n % 3] * has_soil, HABITS[n // 3 % 4], plant["year"]

    extractor, _ = harvest(facts({one["name"]: values(n, one, at_first) for n, one in enumerate(PLANTS)}, "boxes"))
    resumed = Extractor(Wrapper.from_data(extractor.wrapper.to_data()))
    truth = {plant["name"]: values(n, plant, n % 4 == 1) for n, plant in enumerate(PLANTS[:30])}
    pages = (page(facts(truth, "boxes")(PLANTS[start : start + 10])) for start in (0, 10, 20))
    assert_aligned([record for shown in pages for record in resumed.extract(shown).records], truth)


def test_an_empty_cell_keeps_its_place():
    truth = {one["name"]: (one["year"] * (n % 2), one["id"] * (n % 3 == 0)) for n, one in enumerate(PLANTS[:30])}
    rows = "".join(
        f"<tr><td>{LINK.format(**one)}</td><td>%s</td><td>%s</td></tr>" % truth[one["name"]] for one in PLANTS[:30]
    )
    assert_aligned(extract_page(page(f"<table>{rows}</table>")), truth)


BADGED = [
    (LINK + '<span class="state">Rare</span>', ["Rare"]),
    (LINK + '<span><a href="/t/1">wild</a><a href="/t/2">rare</a></span>', ["wild", "rare"]),
    (LINK + '<font color="red">已绝种</font>', ["已绝种"]),
    (LINK + ' <span class="label label-danger">rare</span>', ["rare"]),
    ('<a href="/plant/{id}">{name}<sup>NEW</sup></a>', ["NEW"]),
    ('<a href="/plant/{id}">{name}<span class="x1">Rare</span></a>', ["Rare"]),
    ('<a href="/plant/{id}"><i class="badge">置顶</i>{name}</a>', ["置顶"]),
    ("<em>[公告]</em>" + LINK, ["[公告]"]),
]


@pytest.mark.parametrize(("title", "badges"), BADGED)
@pytest.mark.parametrize(
    ("around", "item"),
    [
        ("<table><tr><th>title</th><th>Year</th></tr>%s</table>", "<tr><td>%s</td><td>{year}</td></tr>"),
        ("<ul>%s</ul>", "<li><h3>%s</h3><p>{year}</p></li>"),
    ],
    ids=["table", "cards"],
)
def test_a_badge_is_no_part_of_the_title_however_late_it_comes(around, item, title, badges):
    extractor = Extractor()
    extractor.extract(page(around % each(item % LINK, PLANTS[:20])))
    extractor.learning = False
    fields = extractor.extract(page(around % each(item % title, PLANTS[20:22]))).records[0].fields
    assert (fields.pop("title"), fields.pop("title_url")[-5:]) == (PLANTS[20]["name"], "/" + PLANTS[20]["id"])
    texts = (text for name, text in fields.items() if not name.endswith("_url"))
    assert sorted("; ".join(texts).split("; ")) == sorted([*badges, PLANTS[20]["year"]])


@pytest.mark.parametrize(
    "text",
    [
        "CO<sub>2</sub>",
        "12 m<sup>2</sup>",
        'Sun<span class="kw">flower</span>',
        '<span class="kw">Sun</span>flower',
        '高原<span class="red">青稞</span>',
        '<a href="/p">Sun</a><a href="/p"><b>flower</b></a>',
        '<span class="sign">$</span><span class="sum">12</span>',
        'Sown <span class="tag">early</span> in spring',
    ],
)
def test_parts_of_a_word_stay_together(text):
    rows = each(f"<tr><td>{{name}}</td><td>{text}</td></tr>", PLANTS[:5])
    document = page(f"<table><tr><th>Name</th><th>Note</th></tr>{rows}</table>")
    assert extract_page(document)[0].fields["Note"] == document.root.find(".//td[2]").text_content()


@pytest.mark.parametrize("about", ["<p>{about}</p>", ' <span class="about">{about}</span>'])
def test_a_label_with_no_value_does_not_take_the_element_after_it(about):
    plants = [plant | {"origin": plant["origin"] * bool(at % 5)} for at, plant in enumerate(PLANTS)]
    item = f"<div>{LINK}<br><b>Year:</b> {{year}}<br><b>Origin:</b> {{origin}}{about}</div>"
    truth = {plant["name"]: [str(plant["year"]), plant["origin"], plant["about"]] for plant in plants}
    assert_aligned(extract_page(page(each(item, plants))), truth)


def test_titles_that_many_searches_find_again_are_no_labels():
    item = '<dt>{n}. <a href="javascript:show({id})">{name}</a></dt><dd>Year: {year}</dd><dd>Origin: {origin}</dd>'
    extractor = Extractor()
    for start in range(5):
        plants = PLANTS[start : start + 8]
        records = extractor.extract(page(f"<dl>{each(item, plants)}</dl>")).records
    assert all(plant["name"] in record.fields.values() for plant, record in zip(plants, records, strict=True))


def test_a_lone_header_that_sorts_is_not_the_record_above_the_first_heading():
    item = f'<tr><td>{LINK}</td></tr><tr class="more"><td colspan="1">{{about}}</td></tr>'
    days = {f"2024-03-1{day}": PLANTS[day * (day + 1) // 2 :][: day + 1] for day in range(4)}
    rows = "".join(f'<tr class="group"><td><b>{day}</b></td></tr>{each(item, own)}' for day, own in days.items())
    records = extract_page(page(f'<table><thead><tr><th><a href="?by=name">Name</a></th></tr></thead>{rows}</table>'))
    assert_aligned(records, {plant["name"]: [day, plant["about"]] for day, own in days.items() for plant in own})


def test_small_print_under_a_plain_title_is_no_label():
    item = "<dt>{name}<br><small>{origin}</small></dt><dd>{year}</dd>"
    records = extract_page(page(f"<dl>{each(item, PLANTS)}</dl>"))
    assert_aligned(records, {plant["name"]: [plant["origin"], str(plant["year"])] for plant in PLANTS})


def test_an_advertisement_between_records_is_part_of_neither():
    item = f"<dt>{LINK}</dt><dd>{{origin}}</dd><dd>{{about}}</dd>"
    advert = '<div><a href="/offer" rel="sponsored">Cheap compost</a><p>Two sacks for one.</p></div>'
    listed = advert.join(each(item, PLANTS[start : start + 4]) for start in (0, 4, 8))
    records = extract_page(page(f"<dl>{listed}</dl>"))
    assert [len(record.fields) for record in records] == [4] * 12


def test_a_date_whose_numbers_count_up_heads_its_rows():
    days = {"07/02/2024": PLANTS[:3], "08/09/2024": PLANTS[3:6], "11/12/2024": PLANTS[6:9], "12/01/2024": PLANTS[9:12]}
    item = f"<tr><td>{LINK}</td><td>{{origin}}</td></tr>"
    rows = "".join(f'<tr><td colspan="2"><b>{day}</b></td></tr>{each(item, own)}' for day, own in days.items())
    records = extract_page(page(f"<table><tr><th>title</th><th>Origin</th></tr>{rows}</table>"))
    assert_aligned(records, {plant["name"]: [day, plant["origin"]] for day, own in days.items() for plant in own})


def test_a_bold_label_with_no_value_heads_no_group():
    plants = [plant | {"origin": plant["origin"] * bool(at % 4 - 1)} for at, plant in enumerate(PLANTS)]
    item = f'<tr><td>{LINK}</td><td>{{year}}</td></tr><tr><td colspan="2"><b>Origin:</b> {{origin}}</td></tr>'
    beds = {"North bed": plants[:6], "South bed": plants[6:12]}
    rows = "".join(f'<tr><td colspan="2"><b>{bed}</b></td></tr>{each(item, own)}' for bed, own in beds.items())
    records = extract_page(page(f"<table><tr><th>title</th><th>Year</th></tr>{rows}</table>"))
    truth = {plant["name"]: [bed, str(plant["year"]), plant["origin"]] for bed, own in beds.items() for plant in own}
    assert_aligned(records, truth)


@pytest.mark.parametrize("name", ["hitCountry_uIbk", "Card_country__aBxYz", "country"])
def test_the_hash_of_a_css_module_is_no_part_of_a_name(name):
    item = f'<div><h3>{LINK}</h3><p class="{name}">{{origin}}</p><p>{{about}}</p></div>'
    assert extract_page(page(each(item, PLANTS)))[0].fields["country"] == PLANTS[0]["origin"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ('<input readonly value="{origin}">', "Peru"),
        ('<input type="submit" value="{origin}">', "Peru"),
        ('<input type="checkbox" disabled checked>', "yes"),
        ('<input value="{origin}">', None),
        ('<span class="d-none">{year}0301</span>1 March {year}', "1 March 1950"),
        ("<mat-icon>place</mat-icon> {origin}", "Peru"),
        ("<select disabled><option>None<option selected>{origin}</select>", "Peru"),
        ('{year}<sup><a href="#note">1</a></sup> <button>Copy</button>', "1950"),
        ('<i class="iconfont">&#xe612;</i>{origin}', "Peru"),
        ("<mat-icon>check</mat-icon>", "check"),
    ],
)
def test_a_cells_value_is_what_a_reader_sees_in_it(cell, value):
    rows = each(f"<tr><td>{LINK}</td><td>{{year}}</td><td>{cell}</td></tr>", PLANTS[:9])
    records = extract_page(page(f"<table><tr><th>Name</th><th>Year</th><th>Note</th></tr>{rows}</table>"))
    assert records[0].fields.get("Note") == value


def test_a_header_in_a_table_of_its_own_may_reach_over_the_scroll_bar():
    rows = each("<tr><td>{name}</td><td>{origin}</td></tr>", PLANTS[:9])
    records = extract_page(page(f"<table><tr><th>Name</th><th>Origin</th><th></th></tr></table><table>{rows}</table>"))
    assert records[0].fields == {"Name": "Amber Barley", "Origin": "Peru"}


@pytest.mark.parametrize("pair", ["<b>%s</b> %s<br>", "<label>%s</label> <span>%s</span><br>"])
def test_labels_with_no_colon_keep_their_values_where_one_is_left_out(pair):
    plants = [plant | {"origin": plant["origin"] * bool(at % 3)} for at, plant in enumerate(PLANTS[:21])]

    def card(plant):
        values = {"Lot": plant["id"], "Origin": plant["origin"], "Sown": plant["year"]}
        return each(f"<div><h3>{LINK}</h3>{''.join(pair % item for item in values.items() if item[1])}</div>", [plant])

    records = extract_page(page("".join(map(card, plants))))
    assert_aligned(records, {plant["name"]: [plant["id"], plant["origin"], plant["year"]] for plant in plants})


@pytest.mark.parametrize("label", ["b", "strong"])
def test_a_bold_title_over_bold_labels_is_a_title(label):
    pairs = (f"<br>\n<{label}>{name}:</{label}> {{{key}}}" for name, key in (("Lot", "id"), ("Sown", "year")))
    item = f"<div class=entry><b>{{name}}<br><small>{{origin}}</small></b>{''.join(pairs)}</div>"
    records = extract_page(page(each(item, PLANTS[:25])))
    assert_aligned(records, {plant["name"]: [plant["origin"], plant["id"], plant["year"]] for plant in PLANTS[:25]})
