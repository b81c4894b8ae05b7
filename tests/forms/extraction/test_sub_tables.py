import pytest

from fixtures.result_pages import PLANTS, parsed, rows_in
from formdiver.forms.extraction.extractor import Extractor

SAMPLE = PLANTS[:10]
HEAD = "<tr><th>Name<th>Id<th>Origin<th>Year"
ROW = "<tr><td>{name}<td>{id}<td>{origin}<td>{year}"


def own_fields(plant):
    return {"Name": plant["name"], "Id": str(plant["id"]), "Origin": plant["origin"], "Year": plant["year"]}


def trials_of(number):
    return [(f"{number + 10} beds", ("Grew", "", "Died")[place]) for place in range(number % 4)]


def table_of(trials):
    rows = "".join(f"<tr><td>{plot}<td>{result}" for plot, result in trials)
    return f"<table><tr><th>Plot<th>Result{rows}</table>" if trials else ""


def joined(trials):
    columns = zip(("Plot", "Result"), zip(*trials, strict=True), strict=False)
    return {name: "; ".join(text or "–" for text in texts) for name, texts in columns}


@pytest.mark.parametrize("hiding", ["", " hidden"])
@pytest.mark.parametrize(
    "inner",
    [
        "<tr><td>Origin:<td>{origin}<tr><td>Year:<td>{year}",
        "<tr><th>Origin<td>{origin}<th>Year<td>{year}",
        "<tr><td>Origin<td>{origin}<tr><td>Year<td>{year}",
        "<tr><th>Origin<th>Year<tr><td>{origin}<td>{year}",
    ],
)
def test_a_table_of_fields_under_each_row_gives_columns(inner, hiding):
    row = "<tr><td>{name}<td>{id}<tr%s><td colspan=2><table>%s</table>" % (hiding, inner)  # noqa: UP031
    html = f"<table><tr><th>Name<th>Id{''.join(row.format(**plant) for plant in SAMPLE)}</table>"
    assert rows_in(html) == list(map(own_fields, SAMPLE))


CARD = "<div class=plant><p>Name: {name}<p>Id: {id}<p>Origin: {origin}<p>Year: {year}</p>"


@pytest.mark.parametrize(
    ("frame", "master", "detail"),
    [
        (f"<table>{HEAD}%s</table>", ROW, "<tr><td colspan=4>%s"),
        (f"<table>{HEAD}<th>Trials%s</table>", ROW + "<td>", "%s"),
        ("<main>%s</main>", "</div>" + CARD, "%s"),
    ],
)
def test_the_rows_in_a_records_own_table_are_joined_under_their_headers(frame, master, detail):
    trials = list(map(trials_of, range(len(SAMPLE))))
    pairs = list(zip(SAMPLE, trials, strict=True))
    html = frame % "".join(master.format(**plant) + (detail % table_of(own) if own else "") for plant, own in pairs)
    assert rows_in(html) == [own_fields(plant) | joined(own) for plant, own in pairs]


def test_rows_that_only_head_wider_tables_give_their_cells_to_the_records():
    groups = {("North", "Clay"): SAMPLE[:6], ("South", "Sand"): SAMPLE[6:]}
    html = "<table><tr><th>Garden<th>Soil"
    for (garden, soil), plants in groups.items():
        rows = "".join(ROW.format(**plant) for plant in plants)
        html += f"<tr><td>{garden}<td>{soil}<tr><td colspan=2><table>{HEAD}{rows}</table>"
    assert rows_in(html + "</table>") == [
        {"Garden": garden, "Soil": soil} | own_fields(plant)
        for (garden, soil), plants in groups.items()
        for plant in plants
    ]


def test_sections_with_a_table_each_are_no_records():
    tables = (f"<table>{HEAD}{''.join(ROW.format(**plant) for plant in SAMPLE[at : at + 5])}</table>" for at in (0, 5))
    pager = "".join(f"<a href='?page={number}'>{number}</a> " for number in range(1, 7))
    html = "".join(f"<div class=bed><h2>Bed</h2><p>5 plants</p>{table}<p>{pager}</div>" for table in tables)
    assert [row["Name"] for row in rows_in(html)] == [plant["name"] for plant in SAMPLE]


def test_a_card_that_is_alone_on_its_page_reads_as_the_others_do():
    def listed(plants):
        return parsed("<main>" + "".join(f"{CARD.format(**one)}{table_of(trials_of(3))}</div>" for one in plants))

    extractor = Extractor()
    extractor.extract(listed(SAMPLE))
    assert [one.fields for one in extractor.extract(listed(PLANTS[11:12])).records] == [
        own_fields(PLANTS[11]) | joined(trials_of(3))
    ]


def test_a_list_within_a_table_that_has_no_rows_of_its_own_is_read():
    html = f"<table><caption><table>{HEAD}{''.join(ROW.format(**plant) for plant in SAMPLE)}</table></caption></table>"
    assert rows_in(html) == list(map(own_fields, SAMPLE))
