import json

import pytest

from fixtures.result_pages import PLANTS, SITE, each, page
from formdiver.forms.extraction.details.attachments import attachments
from formdiver.forms.extraction.details.reader import DetailReader
from formdiver.forms.model import Record

FACTS = {
    "definitions": ("<dl>%s</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "table": ("<table>%s</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "plain table": ("<table>%s</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "labels": ("<div>%s</div>", '<div><label for="none">{}</label><span>{}</span></div>'),
    "bold": ("<div>%s</div>", "<b>{}:</b> {}<br>"),
    "text": ("<ul>%s</ul>", "<li>{}：{}</li>"),
}


def record(plant):
    return Record(plant["id"], {"title": plant["name"], "Year": plant["year"], "Origin": "abroad"})


def own_page(plant, shape="definitions", **more):
    around, fact = FACTS[shape]
    number = int(plant["id"])
    facts = {"Year": plant["year"], "Keeper": f"K{number}" * (number % 2), "Origin": plant["origin"]} | more
    listed = around % "".join(fact.format(*pair) for pair in facts.items() if pair[1])
    text = f"<p>{plant['about']} It is <a href='/x'>hardy</a>.</p>" * (1 + number % 3)
    return page(f"<h1>{plant['name']}</h1>{listed}<div>{text}</div><p>All seed is free.</p>")


def reader(shape="definitions"):
    learned = DetailReader()
    learned.learn([(record(plant), own_page(plant, shape)) for plant in PLANTS[:90:9]])
    return DetailReader.from_data(json.loads(json.dumps(learned.to_data())))


@pytest.mark.parametrize("shape", FACTS)
def test_fields_are_found_by_comparing_pages(shape):
    plant = PLANTS[3]
    assert reader(shape).read(record(plant), own_page(plant, shape)) == {
        "Keeper": "K1111",
        "detail_Origin": plant["origin"],
        "text": " ".join([f"{plant['about']} It is hardy."] * 2),
    }


def test_another_records_page_is_refused():
    assert reader().read(record(PLANTS[1]), own_page(PLANTS[2])) == "something else"
    assert reader().read(record(PLANTS[1]), page("<h1>Please sign in</h1>")) == "a sign-in page"


def test_a_label_that_no_sample_had_is_kept():
    assert reader().read(record(PLANTS[1]), own_page(PLANTS[1], Hazard="toxic"))["Hazard"] == "toxic"


def test_attachments_are_the_records_files_and_not_the_sites():
    content = (
        '<nav><a href="/terms.pdf">Terms</a></nav><img src="/logo.png"><img src="/dot.png" width="8">'
        '<a href="/big.jpg"><img src="/small.jpg"></a><img src="/leaf.png">'
        '<a href="/plant/2"><img src="/other.jpg"></a>'
        '<a href="/get?id=4">trial.xlsx</a><audio src="/call"></audio><a href="/sheet.PDF?v=1">Sheet</a>'
    )
    listed = Record("1", {"title_url": f"{SITE}/plant/1", "image_url": f"{SITE}/thumb/1"})
    assert [link.url for link in attachments(listed, None)] == [f"{SITE}/thumb/1"]
    found = [link.url.removeprefix(SITE) for link in attachments(listed, page(content))]
    assert found == ["/thumb/1", "/big.jpg", "/leaf.png", "/get?id=4", "/call", "/sheet.PDF?v=1"]


def test_a_line_over_the_text_is_a_byline_and_a_numbered_control_is_nothing():
    def own(plant):
        text = f"<p><i>{plant['origin']} Growers</i></p><p>{plant['about'] * 2}</p>"
        return page(
            f"<h1>{plant['name']}</h1><h5><a href='/n{plant['id']}'>n{plant['id']} (view)</a></h5><div>{text}</div>"
        )

    learned = DetailReader()
    learned.learn([(record(plant), own(plant)) for plant in PLANTS[:90:9]])
    plant = PLANTS[3]
    assert learned.read(record(plant), own(plant)) == {"byline": "Nepal Growers", "text": plant["about"] * 2}


def test_line_items_keep_their_rows_and_so_do_the_items_within_them():
    def own(plant):
        lots = f"<table><tr><th>Lot<th>Price<tr><td>A{plant['id']}<td>$4<tr><td>B{plant['id']}<td>$9</table>"
        rows = f"<tr><td>Seeds<td>{plant['year']}<td>{lots}<tr><td>Bulbs<td>2001<td><ul><li>Few<li>Many</ul>"
        return page(
            f"<h1>{plant['name']}</h1><table><caption>Stock</caption><tr><th>Form<th>Since<th>Lots{rows}</table>"
        )

    learned = DetailReader()
    learned.learn([(record(plant), own(plant)) for plant in PLANTS[:90:9]])
    year, number = PLANTS[3]["year"], PLANTS[3]["id"]
    assert learned.read(record(PLANTS[3]), own(PLANTS[3]))["Stock"].split("; ") == [
        f"Seeds | {year} | A{number} | $4",
        f"Seeds | {year} | B{number} | $9",
        "Bulbs | 2001 | Few",
        "Bulbs | 2001 | Many",
    ]


def test_a_frame_with_the_markup_of_the_text_is_no_part_of_it():
    def own(plant):
        return page(f"<h1>{plant['name']}</h1><p>{plant['about']}</p><p>It was first sown here in {plant['year']}.</p>")

    learned = DetailReader()
    learned.learn([(record(plant), own(plant)) for plant in PLANTS[:90:9]])
    assert learned.read(record(PLANTS[3]), own(PLANTS[3])) == {
        "text": f"{PLANTS[3]['about']} It was first sown here in 1989."
    }


def test_boxes_that_cannot_be_changed_show_values():
    def own(plant):
        rows = (f'<tr><td>{name}</td><td><input readonly value="{plant[name]}"></td></tr>' for name in ("id", "about"))
        return page(f"<h1>{plant['name']}</h1><table>{''.join(rows)}</table>")

    learned = DetailReader()
    learned.learn([(record(plant), own(plant)) for plant in PLANTS[:90:9]])
    assert learned.read(record(PLANTS[3]), own(PLANTS[3])) == {name: PLANTS[3][name] for name in ("id", "about")}


def test_of_a_page_with_many_records_only_the_one_at_the_anchor_is_read():
    box = "<section id=p{id}><h2>{name}</h2><dl><dt>Keeper<dd>K{id}<dt>Origin<dd>{origin}</dl></section>"

    def sample(plant):
        listed = Record(plant["id"], {"title": plant["name"]}, f"{SITE}/all#p{plant['id']}")
        return listed, page(each(box, PLANTS[:20]))

    learned = DetailReader()
    learned.learn(list(map(sample, PLANTS[:10])))
    assert learned.read(*sample(PLANTS[13])) == {"Keeper": f"K{PLANTS[13]['id']}", "Origin": PLANTS[13]["origin"]}


def test_a_name_loses_the_bracket_around_its_address():
    def own(plant):
        mail = f'<a href="mailto:k{plant["id"]}@seeds.test">k{plant["id"]}@seeds.test</a>'
        return page(
            f"<h1>{plant['name']}</h1><ul><li><em>From</em>: K{plant['id']} &lt;{mail}&gt;<li><em>To</em>: all</ul>"
        )

    learned = DetailReader()
    learned.learn([(record(plant), own(plant)) for plant in PLANTS[:90:9]])
    assert learned.read(record(PLANTS[3]), own(PLANTS[3]))["From"] == "K1111"
