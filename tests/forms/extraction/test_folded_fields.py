"""Fields that a record keeps in further rows, tooltips, pictures, or behind "Read more"."""

import pytest

from fixtures.result_pages import PLANTS, each, rows_in

SAMPLE = PLANTS[:10]
TABLE = "<table><thead><tr><th>Name<th>Id<th></thead>{}</table>"
ROW = "<tr><td>{name}<td>{id}<td>"
CARD = "<div class=plant><h3><a href=/plant/{id}>{name}</a></h3>%s</div>"
FIELDS = "<p>Origin: {origin}</p><p>Year: {year}</p>"
NOTE = "{name} was first sown in plot {id}, where it has come up again in every spring since {year}."


@pytest.mark.parametrize("count", [2, 10])
@pytest.mark.parametrize(
    "item",
    [
        ROW + "<tr><td><td>Origin: {origin}<td>Year: {year}",
        ROW + "<tr><td colspan=3>Origin: {origin}<tr><td colspan=3>Year: {year}",
        ROW + "<tr hidden><td colspan=3>Origin: {origin}<tr hidden><td colspan=3>Year: {year}",
        ROW + "<tr><th>Origin<td colspan=2>{origin}<tr><td><b>Year</b><td colspan=2>{year}",
        f"<tbody>{ROW}</tbody><tbody hidden><tr><td colspan=3>{FIELDS}</tbody>",
        f"{ROW}<tr><td colspan=3><div hidden>{FIELDS}</div>",
        f"{ROW}<div hidden><p>Name: {{name}}</p>{FIELDS}</div>",
        f"{ROW}<template>{FIELDS}</template>",
        ROW + "<i title='Origin: {origin}&#10;Year: {year}'></i>",
        ROW + "<i data-bs-content='<b>Origin:</b> {origin}<br><b>Year:</b> {year}'></i>",
    ],
)
def test_a_rows_labelled_fields_are_read_wherever_it_keeps_them(item, count):
    assert rows_in(TABLE.format(each(item, SAMPLE[:count]))) == [
        {"Name": plant["name"], "Id": plant["id"], "Origin": plant["origin"], "Year": plant["year"]}
        for plant in SAMPLE[:count]
    ]


@pytest.mark.parametrize(
    "item",
    [
        f"<h3 class=name>{{name}}</h3><div class=more hidden>{FIELDS}</div>",
        CARD % "<span hidden>Origin: {origin}<br>Year: {year}</span>",
        CARD % "<table hidden><tr><th>Origin<td>{origin}<tr><th>Year<td>{year}</table>",
        CARD % "<ul hidden><li><b>Origin</b>{origin}<li><b>Year</b>{year}</ul>",
        CARD % "<p>Origin: <img src=/flag.png alt={origin}></p><p>Year: {year}</p>",
        "<div class=p><a href=/{id} title='Name：{name}&#13;Origin：{origin}&#13;Year：{year}'>{name}</a></div>",
    ],
)
def test_so_are_a_cards(item):
    rows = rows_in(f"<main>{each(item, SAMPLE)}</main>")
    assert [(row["Origin"], row["Year"]) for row in rows] == [(plant["origin"], plant["year"]) for plant in SAMPLE]


def test_labelled_rows_that_head_groups_join_no_record():
    groups = (f"<tr><td>Bed: {bed}<td>Soil: clay<td>{each(ROW, [plant])}" for bed, plant in enumerate(SAMPLE))
    rows = [row for row in rows_in(TABLE.format("".join(groups))) if row.get("Name") == SAMPLE[0]["name"]]
    assert [row.get("Bed") for row in rows] == [None]


@pytest.mark.parametrize(
    "text",
    [
        f"<a href=#note{{id}}>Abstract</a><div id=note{{id}} hidden>{NOTE}</div>",
        f"<button>Abstract</button><div hidden>{NOTE}</div>",
        f"<p>{NOTE[:25]}... <a href=#>Read more</a></p><p hidden>{NOTE} <a href=#>Less</a></p>",
        f"<p>{NOTE[:20]}<span>…</span><span hidden>{NOTE[20:]}</span></p>",
    ],
)
def test_a_text_that_waits_for_a_press_is_read_whole(text):
    rows = rows_in(f"<main>{each(CARD % text, SAMPLE)}</main>")
    assert [[value for value in row.values() if "sown" in value] for row in rows] == [
        [NOTE.format(**plant)] for plant in SAMPLE
    ]


def test_a_message_that_every_card_hides_is_no_field():
    text = "<button>Save</button><div hidden>Sorry, this could not be saved. Please try again in a while.</div>"
    assert all(row.keys() == {"title", "title_url"} for row in rows_in(f"<main>{each(CARD % text, SAMPLE)}</main>"))


@pytest.mark.parametrize(
    "picture",
    [
        "<span class=dot title={origin}></span>",
        "<svg aria-label={origin}></svg>",
        "<svg><title>{origin}</title></svg>",
        "<i class='fa fa-flag'></i><span class=sr-only>{origin}</span>",
        "<progress value={origin}></progress>",
    ],
)
def test_a_picture_gives_its_meaning_unless_it_is_a_control(picture):
    item = f"<tr><td>{{name}}<td>{picture}<td><i class='fa fa-check'></i><td><button><i title=Pin></i></button>"
    assert rows_in(f"<table><tr><th>Name<th>Origin<th>Hardy<th>Mine{each(item, SAMPLE)}</table>") == [
        {"Name": plant["name"], "Origin": plant["origin"], "Hardy": "check"} for plant in SAMPLE
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "<td title='{name}'><a href=/plant/{id}>{name:.6}…</a>",
        "<td><span data-original-title='{name}'>{name:.6}...</span>",
        "<td><a href=/plant/{id} title='{name}'>{name:.9}</a>",
        "<td><a href=/plant/{id} title='{name} (PDF)'>{name}</a>",
        "<td><ruby>{name}<rt>said so</rt></ruby>",
    ],
)
def test_a_name_is_read_whole_and_no_more(cell):
    rows = rows_in(TABLE.format(each(f"<tr>{cell}<td>{{id}}<td>", SAMPLE)))
    assert [row["Name"] for row in rows] == [plant["name"] for plant in SAMPLE]


def test_a_gallerys_titles_may_be_those_of_its_pictures():
    rows = rows_in(each("<a class=tile href=/plant/{id}><img src=/{id}.jpg alt='{name} in flower'></a>", SAMPLE))
    assert [row["title"] for row in rows] == [f"{plant['name']} in flower" for plant in SAMPLE]
