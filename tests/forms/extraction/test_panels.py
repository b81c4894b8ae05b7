import pytest

from fixtures.result_pages import PLANTS, each, rows_in

SAMPLE = PLANTS[:10]
TABLE = "<table><tr><th>Name<th>Id</tr>{}</table>"


def rows_of(frame, item, plants=SAMPLE):
    return rows_in(frame.format(each(item, plants)))


@pytest.mark.parametrize(
    ("frame", "item"),
    [
        (
            TABLE,
            "<tr><td>{name}<td>{id}<tr style='display:none'><td colspan=2><b>Origin:</b> {origin}<br>Year: {year}",
        ),
        (
            "<main>{}</main>",
            "<div class=item><h3><button aria-controls=p{id}>{name}</button></h3>"
            "<dl id=p{id} hidden><dt>Origin<dd>{origin}<dt>Year<dd>{year}</dl></div>",
        ),
        (
            "<main>{}</main>",
            "<div class=item><h3>{name}</h3><div role=tabpanel hidden><p>Origin: {origin}<p>Year: {year}</div></div>",
        ),
        (
            "<ul>{}</ul>",
            "<li><a href=/plant/{id}>{name}</a><div style='display:none'><p>Origin：{origin}<p>Year：{year}</div>",
        ),
    ],
)
def test_fields_that_are_folded_away_are_read(frame, item):
    assert [(row["Origin"], row["Year"]) for row in rows_of(frame, item)] == [
        (plant["origin"], plant["year"]) for plant in SAMPLE
    ]


def test_a_pop_up_that_opens_with_the_records_name_adds_no_columns():
    item = "<tr><td>{name}<td>{id}<tr hidden><td colspan=2><p>{name}<p>Origin: {origin}<p>Year: {year}"
    assert rows_of(TABLE, item) == [{"Name": plant["name"], "Id": plant["id"]} for plant in SAMPLE]


@pytest.mark.parametrize("tag", ["button", "label"])
def test_a_record_may_be_a_control_that_picks_it(tag):
    item = f"<{tag} class=item><b>{{name}}</b> <span class=origin>{{origin}}</span> <small>{{year}}</small></{tag}>"
    assert [set(row.values()) for row in rows_of("<main>{}</main>", item)] == [
        {plant["name"], plant["origin"], plant["year"]} for plant in SAMPLE
    ]


def test_rows_of_labels_name_the_values_under_them():
    item = "<div class=item><table><tr><th>Name<th>Id<tr><td>{name}<td>{id}<tr><th>Origin<tr><td>{origin}</table></div>"
    assert rows_of("<main>{}</main>", item) == [
        {"Name": plant["name"], "Id": plant["id"], "Origin": plant["origin"]} for plant in SAMPLE
    ]


DIALOG = (
    "<div class='modal fade' id=m{id} role=dialog hidden><h5>{name}</h5>"
    "<dl><dt>Name<dd>{name}<dt>Origin<dd>{origin}<dt>Year<dd>{year}</dl><button>Close</button></div>"
)
OPENER = "<button data-bs-target=#m{id}>View</button>"


@pytest.mark.parametrize("count", [1, 10])
@pytest.mark.parametrize("is_within", [True, False])
def test_a_rows_dialog_adds_the_fields_that_the_row_lacks(is_within, count):
    plants, item = SAMPLE[:count], "<tr><td>{name}<td>{id}<td>" + OPENER + DIALOG * is_within
    assert rows_of(TABLE + each(DIALOG, plants) * (not is_within), item, plants) == [
        {"Name": plant["name"], "Id": plant["id"], "Origin": plant["origin"], "Year": plant["year"]} for plant in plants
    ]


def test_a_cards_dialog_is_part_of_it_and_the_pages_own_are_not():
    own = "".join(
        f"<li><a href=#{name}>{name}</a><div class=modal id={name} hidden>Phone: 555<br>Town: Leeds</div>"
        for name in ("contact", "about")
    )
    item = "<div class=card><p>Name: {name}</p>" + OPENER + "</div>"
    assert rows_of(f"<ul>{own}</ul><main>{{}}</main>" + each(DIALOG, SAMPLE), item) == [
        {"Name": plant["name"], "Origin": plant["origin"], "Year": plant["year"]} for plant in SAMPLE
    ]


def two_boxes(frame, label, value, labels=("Name", "Origin", "Year")):
    return frame % ("".join(label % one for one in labels), value % "{name}" + value % "{origin}" + value % "{year}")


@pytest.mark.parametrize(
    "item",
    [
        two_boxes("<table><tr><td>%s<td>%s</table>", "%s:<br>", "%s<br>"),
        two_boxes("<div class=card><div class=row>%s</div><div class=row>%s</div></div>", "<b>%s</b>", "<p>%s</p>"),
        two_boxes("<div class=item><ul>%s</ul><ul>%s</ul></div>", "<li>%s", "<li>%s"),
    ],
)
def test_a_box_of_labels_names_the_values_in_the_next_box(item):
    assert rows_of("<main>{}</main>", item) == [
        {"Name": plant["name"], "Origin": plant["origin"], "Year": plant["year"]} for plant in SAMPLE
    ]


def test_tags_that_all_records_have_name_nothing():
    frame, tags = "<div class=card><div>%s</div><div>%s</div></div>", ("Hardy", "Annual", "Edible")
    rows = rows_of("<main>{}</main>", two_boxes(frame, "<span class=tag>%s</span> ", "<p>%s</p>", tags))
    assert len(rows) == len(SAMPLE)
    assert rows[0].keys().isdisjoint(tags)


def test_a_dialog_keeps_its_fields_before_a_control_character():
    row = '<tr><td>{name}</td><td>{origin}</td><td><button data-target="#d{id}">View</button></td></tr>'
    dialog = '<div id="d{id}" role="dialog"><p>Keeper: K{id}</p><p>Sown: {year}</p></div>\x0b'
    table = f"<table><tr><th>Name</th><th>Origin</th><th></th></tr>{each(row, PLANTS[:6])}</table>"
    found = rows_in(table + each(dialog, PLANTS[:6]))
    assert [one["Keeper"] for one in found] == [f"K{plant['id']}" for plant in PLANTS[:6]]
