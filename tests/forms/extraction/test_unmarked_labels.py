"""Labels on records' own pages that only a comparison of the pages shows."""

import json

import pytest

from fixtures.result_pages import PLANTS, page
from formdiver.forms.extraction.details.reader import DetailReader
from formdiver.forms.model import Record

PAIRS = {
    "boxes by turns": ("<div>%s</div>", "<div>{label}</div><div>{value}</div>"),
    "headings": ("<div>%s</div>", "<h3>{label}</h3><p>{value}</p>"),
    "under the value": ("<div>%s</div>", "<div><div>{value}</div><small>{label}</small></div>"),
    "legends": ("<div>%s</div>", "<fieldset><legend>{label}</legend>{value}</fieldset>"),
    "folds": ("<div>%s</div>", "<details><summary>{label}</summary>{value}</details>"),
    "accordion": (
        "%s",
        '<h3><button aria-expanded aria-controls="p{n}">{label}</button></h3><p id="p{n}" hidden>{value}',
    ),
    "under a header": ("<table><tr><th>Field<th>Value<th>Language%s</table>", "<tr><td>{label}<td>{value}<td>en"),
    "numbered lines": ("<div>%s</div>", "<p>{n}.{label}：{value}</p>"),
    "numbered headings": ("<div>%s</div>", "<p><b>（{n}）{label}</b></p><p>{value}</p>"),
    "a sidebar": ("<aside><ul>%s</ul></aside>", "<li><span>{label}</span> <span>{value}</span></li>"),
    "a filled form": (
        "<form>%s</form>",
        '<div><label for="f{n}">{label}</label><input id="f{n}" value="{value}"></div>',
    ),
}


def facts(plant):
    return {"Origin": plant["origin"], "Keeper": f"K{plant['id']}", "Shelf": f"{plant['id']}-B"}


def record(plant):
    return Record(plant["id"], {"title": plant["name"], "Year": plant["year"]})


def read(content, plant=PLANTS[3]):
    def own(one):
        return record(one), page(f"<h1>{one['name']}</h1>{content(one)}")

    learned = DetailReader()
    learned.learn(list(map(own, PLANTS[:90:9])))
    return DetailReader.from_data(json.loads(json.dumps(learned.to_data()))).read(*own(plant))


def laid_out(shape, pairs):
    around, pair = PAIRS[shape]
    return around % "".join(pair.format(n=n, label=one[0], value=one[1]) for n, one in enumerate(pairs.items(), 1))


@pytest.mark.parametrize("shape", PAIRS)
def test_a_shared_text_names_the_one_beside_it(shape):
    found = read(lambda plant: laid_out(shape, {"Name": plant["name"], "Year": plant["year"]} | facts(plant)))
    assert facts(PLANTS[3]).items() <= found.items()


def test_a_label_that_no_sample_had_is_known_by_its_place():
    found = read(lambda plant: laid_out("headings", facts(plant) | ({"Hazard": "toxic"} if plant is PLANTS[3] else {})))
    assert found == facts(PLANTS[3]) | {"Hazard": "toxic"}


def test_a_header_names_no_first_cell_and_a_role_no_row_of_several_values():
    def tables(plant):
        rows = "".join(
            f"<tr><td>{role}<td>{role[0]}{plant['id']}<td>{plant['year']}" for role in ("Giver", "Sower", "Taker")
        )
        lots = f"<table><tr><th>Lot<th>Price<tr><td>A{plant['id']}<td>$4<tr><td>B{plant['id']}<td>$9</table>"
        return f"<h3>People</h3><table><tr><th>Role<th>Name<th>Since{rows}</table><h3>Lots</h3>{lots}"

    assert {name for name in read(tables) if name[0].isupper()} == {"People", "Lots"}


@pytest.mark.parametrize(
    "section",
    [
        "<h3>{0}</h3><dl><dt>Name<dd>{1}<dt>Since<dd>{2}</dl>",
        "<table><tr><th colspan=2>{0}<tr><th>Name<td>{1}<tr><th>Since<td>{2}</table>",
        "<p>1.{0}</p><p>Name: {1}</p><p>Since: {2}</p>",
    ],
)
def test_a_label_of_several_sections_takes_their_headings(section):
    def sections(plant):
        giver = section.format("Giver", f"G{plant['id']}", plant["id"]) * (plant is not PLANTS[4])
        return giver + section.format("Keeper", f"K{plant['id']}", f"{plant['id']}1")

    assert {"Giver Name": "G1111", "Keeper Name": "K1111"}.items() <= read(sections).items()
    assert [name for name in read(sections, PLANTS[4]) if "Name" in name] == ["Keeper Name"]


@pytest.mark.parametrize("mark", ["hidden", "class=sidebar"])
def test_a_fold_or_an_aside_that_every_page_has_is_the_sites(mark):
    keys = f"<div {mark}><p>Left: the plant before</p><p>Right: the plant after</p><p>Up: the list</p></div>"
    assert read(lambda plant: keys + laid_out("headings", facts(plant))) == facts(PLANTS[3])


def test_a_section_that_no_sample_had_is_not_the_one_before():
    def sections(plant):
        names = ("Giver", "Keeper", *["Objector"] * (plant is PLANTS[3]))
        return "".join(
            f"<h3>{one}</h3><dl><dt>Name<dd>{one[0]}{plant['id']}<dt>Since<dd>{plant['year']}</dl>" for one in names
        )

    assert {"Keeper Name": "K1111", "other Name": "O1111"}.items() <= read(sections).items()


def test_terms_in_a_part_that_no_sample_had_are_labels():
    more = "<section><dl><dt>Hazard<dd>toxic<dt>Antidote<dd>none</dl></section>"
    found = read(lambda plant: laid_out("headings", facts(plant)) + more * (plant is PLANTS[3]))
    assert found == facts(PLANTS[3]) | {"Hazard": "toxic", "Antidote": "none"}
