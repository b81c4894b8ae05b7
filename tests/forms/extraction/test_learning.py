import tomllib
from itertools import count

import pytest
import tomli_w

from fixtures.result_pages import PLANTS, SITE, WORDS, each, harvest, matching, page
from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.extraction.markup.abridging import LONG, abridged
from formdiver.forms.extraction.markup.links import Resolver
from formdiver.forms.extraction.wrapper import Wrapper
from formdiver.forms.parser import Document

HEAD = "<tr><th>Name</th><th>Origin</th><th>Year</th></tr>"
ROW = '<tr><td><a href="/plant/{id}">{name}</a></td><td>{origin}</td><td>{year}</td></tr>'
CARD = '<li><h3><a href="/plant/{id}">{name}</a></h3><p>{about}</p></li>'
SHEET = "<h1>{name}</h1><dl><dt>Origin</dt><dd>{origin}</dd><dt>Year</dt><dd>{year}</dd><dt>Lot</dt><dd>{id}</dd></dl>"


def table(plants, word=""):
    return f"<table>{HEAD}{each(ROW, plants)}</table>"


def cards(plants, word=""):
    return f"<ul>{each(CARD, plants)}</ul>"


def ids(extractor, content, **options):
    return [record.id for record in extractor.extract(page(content, **options)).records]


@pytest.mark.parametrize(
    "link",
    [
        "/plant;jsessionid=A{visit}?id={id}",
        "/plant?id={id}&PHPSESSID={visit}",
        "/plant?id={id}&sid=9f8e7d6c5b4a{visit}",
        "/plant/{id}?highlight={word}",
        "/plant/{id}?x={word}&y={n}",
        "/plant/{id}#{word}",
        "/visit{visit}/plant/{id}",
        "/hit?n={n}",
        "/origin/{origin}",
    ],
)
def test_each_record_once_whatever_its_link_carries(link):
    visits = count()

    def render(plants, word):
        address = link.replace("{visit}", str(next(visits))).replace("{word}", word)
        item = f'<li>{{n}}. <a href="{address}">{{name}}</a><p>... {word} grows in {{origin}} ...</p></li>'
        return f"<ul>{each(item, plants)}</ul>"

    extractor, records = harvest(render)
    assert sorted(record.fields["title"] for record in records.values()) == sorted(plant["name"] for plant in PLANTS)
    assert extractor.columns() == ["title", "title_url", "summary"]
    assert set(harvest(render, WORDS[::-1])[1]) == set(records)


def test_the_exported_link_has_no_session_but_the_one_to_fetch_has():
    _, records = harvest(lambda plants, word: cards(plants).replace('">', '?PHPSESSID=abc">'), ["Barley"])
    record = next(iter(records.values()))
    assert (record.fields["title_url"], record.url) == (f"{SITE}/plant/1000", f"{SITE}/plant/1000?PHPSESSID=abc")


def test_no_exported_link_carries_the_query():
    def render(plants, word):
        item = (
            f'<li><a href="/plant/{{id}}?w[]={word}">{{name}}</a> <a href="/find?x={word}+in:{{origin}}">{{origin}}</a>'
        )
        return f"<ul>{each(item + '<p>{about}</p></li>', plants)}</ul>"

    _, records = harvest(render)
    links = {text for record in records.values() for text in record.fields.values() if text.startswith(SITE)}
    assert links == {f"{SITE}/plant/{plant['id']}" for plant in PLANTS}


def test_scores_and_relative_times_do_not_split_a_record():
    visits = count(1)

    def render(plants, word):
        row = (
            f"<tr><td>{{name}}</td><td>{{year}}</td><td>{next(visits)} minutes ago</td><td>{len(word)}{{n}}%</td></tr>"
        )
        return f"<table><tr><th>Name</th><th>Year</th><th>Seen</th><th>Score</th></tr>{each(row, plants)}</table>"

    extractor, records = harvest(render)
    assert (len(records), extractor.columns()) == (100, ["Name", "Year", "Seen"])


def test_a_snippet_in_a_table_does_not_split_a_record():
    def render(plants, word):
        row = f"<tr><td>{{name}}</td><td>grows near <b>{word}</b> in {{origin}}</td></tr>"
        return f"<table><tr><th>Name</th><th>Context</th></tr>{each(row, plants)}</table>"

    assert len(harvest(render)[1]) == 100


def test_a_heading_that_depends_on_the_query_is_left_out():
    extractor, records = harvest(
        lambda plants, word: f"<h2>Title matches</h2>{cards(plants[:4])}<h2>Text matches</h2>{cards(plants[4:])}"
    )
    assert (len(records), extractor.columns()) == (100, ["title", "title_url", "summary"])


def test_rows_that_differ_only_in_the_order_of_their_values_stay_apart():
    extractor = Extractor()
    assert extractor.identify({"from": "Lima", "to": "Cusco"}) != extractor.identify({"from": "Cusco", "to": "Lima"})


@pytest.mark.parametrize("words", [["Jade Vetch", "Hardy Thyme", "Vetch"], ["Vetch", "Hardy Thyme", "Jade Vetch"]])
def test_a_redirect_to_the_only_hit_gives_the_same_record(words):
    def render(plants, word):
        return table(plants) if len(plants) > 1 else page(each(SHEET, plants), path=f"/plant/{plants[0]['id']}")

    _, records = harvest(render, words)
    _, listed = harvest(table)
    assert len(records) == 11
    assert all(record.fields == listed[identity].fields for identity, record in records.items())


def test_a_record_page_is_known_by_its_labels_though_most_values_are_blank():
    item = "<p>Lot: L-{id}<br>Name: {name}<br>Origin: {origin}<br>Year: {year}<br>Habit: {about}</p>"
    extractor, _ = harvest(lambda plants, word: each(item, plants))
    pairs = {"Lot": "L-7", "Name": "Odd Moss", "Origin": "", "Year": "", "Habit": "", "Shelf": "C4"}
    sheet = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in pairs.items())
    [record] = extractor.extract(page(f"<table>{sheet}</table>", path="/one"), ["moss"]).records
    assert record.fields == {"Lot": "L-7", "Name": "Odd Moss"}


def test_the_regions_of_a_page_are_no_records():
    def framed(second, remark):
        top = '<h1>Seed bank</h1><input name="user"> <a href="/">Home</a> <a href="/about">About us</a>'
        main = f'<a href="/ad/{second}">Offer {second}: two spades for the price of one</a><input name="q">{remark}'
        foot = f'<a href="/terms">Terms</a> <a href="/map">Map</a><p>Drawn on 1 May 2024 at 09:00:{second}</p>'
        rows = "".join(f"<tr><td>{region}</td></tr>" for region in (top, main, foot))
        return Document(f"<table>{rows}</table>", f"{SITE}/find")

    extractor = Extractor()
    extractor.add_background(framed(10, ""))
    assert extractor.extract(framed(11, "<p>Please fill in one or more of the boxes above.</p>")).records == []


def test_a_record_page_fills_columns_that_the_list_does_not_name():
    def render(plants, word):
        if len(plants) == 1:
            sheet = SHEET.replace("{id}", "L-{id}")
            return page(each(sheet, plants), path=f"/plant/{plants[0]['id']}")
        return each('<p><a href="/plant/{id}">{name}</a> <span>{origin}</span> <span>{year}</span></p>', plants)

    _, records = harvest(render, ["Hardy Thyme", "Vetch", "Barley"])
    _, listed = harvest(render)
    assert len(records) == 21
    assert all(record.fields == listed[identity].fields for identity, record in records.items())


def test_a_record_page_keeps_values_that_fit_one_unnamed_column_equally_well():
    item = '<p><a href="/plant/{id}">{name}</a> <span>{origin}</span> <span>{id}</span></p>'
    extractor, _ = harvest(lambda plants, word: each(item, plants))
    own = page(each(SHEET, PLANTS[7:8]), path=f"/plant/{PLANTS[7]['id']}")
    [record] = extractor.extract(own).records
    assert (record.fields["Year"], record.fields["Lot"]) == (PLANTS[7]["year"], PLANTS[7]["id"])
    assert set(record.fields) <= set(extractor.columns())


def test_a_list_of_the_frame_with_the_same_markup_is_left_out():
    def render(plants, word):
        return f"<div>{cards(plants) if plants else ''}</div><div>{picks}</div>"

    picks = cards([plant | {"name": f"Tip {plant['id']}", "about": "Sow early."} for plant in PLANTS[:2]])
    extractor = Extractor()
    extractor.add_background(page(render([], ""), path="/"))
    assert len(harvest(render, extractor=extractor)[1]) == 100


def test_ids_in_order_are_not_taken_for_row_numbers():
    rows = each("<tr><td>{n}</td><td>{origin}</td></tr>", PLANTS[:12])
    found = Extractor().extract(page(f"<table><tr><th>ID</th><th>Origin</th></tr>{rows}</table>")).records
    assert len({record.id for record in found}) == 12
    assert found[0].fields == {"ID": "1", "Origin": "Peru"}


def test_a_site_that_only_ever_shows_one_record():
    words = [plant["name"] for plant in PLANTS[:30:3]]
    _, records = harvest(lambda plants, word: each(SHEET, plants), words + words[:2])
    assert len(records) == 10
    assert next(iter(records.values())).fields == {
        "title": "Amber Barley",
        "Origin": "Peru",
        "Year": "1950",
        "Lot": "1000",
    }


@pytest.mark.parametrize("render", [table, cards])
@pytest.mark.parametrize(
    "message",
    [
        "<p>Nothing was found for moss.</p>",
        f'<table>{HEAD}<tr><td colspan="3">No plants match.</td></tr></table>',
        f"<table>{HEAD}<tr><td>No plants match.</td></tr></table>",
        f"<table>{HEAD}<tr><td>No results.</td><td></td><td></td></tr></table>",
        "<ul><li><h3>Sorry</h3><p>No results were found.</p></li></ul>",
        '<ul><li>No plants match. <a href="/">Search again</a></li></ul>',
        "<h1>No luck</h1><ul><li>Check the spelling of your words.</li><li>Try fewer words, or more general ones.</li>"
        "<li>Ask at the desk if you are looking for a rare plant.</li></ul>",
        '<div class="error"><h2>Server error</h2><p>Code: 500</p><p>Time: 12:01</p><p>Request: a81f</p></div>',
    ],
)
def test_a_message_is_never_a_record(render, message):
    before, _ = harvest(render, [])
    after, _ = harvest(render)
    for extractor in (before, after):
        assert extractor.extract(page(message, "moss"), ["moss"]).records == []


def test_a_record_with_only_its_title_is_kept():
    extractor, _ = harvest(cards)
    bare = "<ul><li><h3><a>Wild Oat</a></h3></li></ul>"
    named = cards([PLANTS[0] | {"name": "Nothing Found Here", "about": ""}])
    titles = [extractor.extract(page(content)).records[0].fields["title"] for content in (bare, named)]
    assert titles == ["Wild Oat", "Nothing Found Here"]


@pytest.mark.parametrize(
    ("row", "url"),
    [
        ("<tr onclick=\"location.href='/plant/{id}'\"><td>{name}</td><td>{year}</td></tr>", f"{SITE}/plant/1000"),
        ("<tr><td><a href=\"javascript:open('/p?n={id}')\">{name}</a></td><td>{year}</td></tr>", f"{SITE}/p?n=1000"),
        ('<tr><td>{name}</td><td><a href="/do?n={id}">Delete</a></td></tr>', None),
        ('<tr><td>{name}</td><td><a href="/cart/add/{id}"><img src="/plus.png"></a></td></tr>', None),
    ],
)
def test_a_records_own_page_is_never_a_link_that_acts(row, url):
    _, records = harvest(lambda plants, word: f"<table><tr><th>A</th><th>B</th></tr>{each(row, plants)}</table>")
    assert (len(records), next(iter(records.values())).url) == (100, url)


def test_the_search_page_is_not_taken_for_a_record_with_a_like_address():
    extractor, _ = harvest(lambda plants, word: cards(plants).replace("/plant/", "/p"))
    assert extractor.extract(page("<h1>No luck with moss</h1>", path="/pfind?q=moss"), ["moss"]).records == []


def test_the_form_page_may_itself_list_results():
    extractor = Extractor()
    extractor.add_background(page(table(PLANTS[:20]), path="/"))
    assert len(ids(extractor, table(PLANTS[:20]))) == 20


def test_elements_hold_the_records_and_not_the_pager():
    pager = '<tr><td colspan="3"><a href="?p=2">Next</a></td></tr></table>'
    found = Extractor().extract(page(table(PLANTS[:5]).replace("</table>", pager)))
    assert [element.findtext("td/a") for element in found.elements] == [plant["name"] for plant in PLANTS[:5]]


def test_after_learning_a_column_or_a_pattern_is_added_and_no_id_changes():
    extractor, records = harvest(cards)
    revision = extractor.revision
    marked = cards(PLANTS[:3]).replace("</li>", "<p>Warning: toxic</p></li>", 2)
    assert extractor.extract(page(marked)).records[0].fields["Warning"] == "toxic"
    redesigned = each('<div class="hit"><a href="/plant/{id}">{name}</a><div>{about}</div></div>', matching("Lupin"))
    found = extractor.extract(page(redesigned, "Lupin"), ["Lupin"]).records
    assert [record.fields for record in found] == [records[record.id].fields for record in found]
    assert (len(found), extractor.revision) == (10, revision)


def test_a_control_that_starts_to_vary_becomes_a_column():
    def render(plants, word, state="Order seed"):
        return cards(plants).replace("</li>", f'<button class="status">{state}</button></li>')

    extractor, _ = harvest(render)
    assert "status" not in extractor.columns()
    assert extractor.extract(page(render(PLANTS[:2], "", "Sold out"))).records[0].fields["status"] == "Sold out"
    assert extractor.wrapper.implied() == {"status": "Order seed"}


def test_a_constant_that_varies_during_learning_reaches_the_earlier_records():
    def render(plants, word):
        return cards(plants).replace("</li>", f'<p class="status">{"Gone" if word == "Blue" else "Here"}</p></li>')

    _, records = harvest(render, ["Barley", "Clover", "Fennel", "Lupin", "Millet", "Blue"])
    assert all("status" in record.fields for record in records.values())


def test_a_list_that_moves_keeps_its_columns_and_ids():
    def render(plants, word=""):
        return each("<div><div>{name}</div><div>{origin}</div><div>{year}</div></div>", plants)

    extractor, records = harvest(lambda plants, word: f"<div>{render(plants)}</div>")
    found = extractor.extract(page(f"<main><section>{render(PLANTS[:4])}</section></main>", "Barley"), ["Barley"])
    assert [record.fields for record in found.records] == [records[record.id].fields for record in found.records]
    assert len(found.records) == 4


def test_an_unrepaired_page_gives_the_same_records():
    def render(plants, word=""):
        return f"<table><tr><td>{table(plants)}</td></tr></table>"

    extractor, _ = harvest(render)
    repaired, quick = (extractor.reread(page(render(PLANTS[:9]), repair=repair)).records for repair in (True, False))
    assert (len(quick), quick) == (9, repaired)


def test_an_edited_wrapper_is_kept():
    extractor, records = harvest(table)
    data = tomllib.loads(tomli_w.dumps(extractor.wrapper.to_data()))
    assert Wrapper.from_data(data) == extractor.wrapper
    columns = data["patterns"][0]["columns"]
    columns[2]["name"] = "Country"
    del columns[3]
    edited, again = harvest(table, extractor=Extractor(Wrapper.from_data(data)))
    assert (edited.columns(), edited.revision) == (["Name", "Name_url", "Country"], 0)
    assert set(again) == set(records)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"kye": []}, "no setting 'kye'"),
        ({"key": "Name"}, "'key' must be a list of text"),
        ({"patterns": [{}]}, "needs a selector"),
        ({"patterns": ["li"]}, "must be a list of tables"),
        ({"patterns": [{"selector": "li["}]}, "not a valid selector"),
        ({"patterns": [{"selector": "li", "columns": [{"name": "_id", "from": ["a"]}]}]}, "start with '_'"),
        ({"key": ["b"], "patterns": [{"selector": "li", "columns": [{"name": "a", "from": ["a"]}]}]}, "not a column"),
    ],
)
def test_a_bad_edit_is_explained(data, message):
    with pytest.raises(ValueError, match=message):
        Wrapper.from_data(data)


@pytest.mark.parametrize("selector", ["#page li", "//div[@id='page']//li"])
def test_the_users_selector_and_key_overrule_what_is_learned(selector):
    extractor = Extractor(selector=selector, key=["title"])
    _, records = harvest(lambda plants, word: table(PLANTS) + cards(plants[:2]), ["Barley", "Amber"], extractor)
    assert [record.fields["title"] for record in records.values()] == ["Amber Barley", "Blue Barley", "Amber Clover"]
    assert extractor.identify({"title": "Blue Barley"}) in records


@pytest.mark.parametrize("reference", ["a", "/a/b.html?x=1&y=%2F", "../a", "?p=2", "a b", "//x.test/é", "a/./b", "/a?"])
def test_the_quick_join_agrees_with_the_full_one(reference):
    document = page("", path="/one/two?q=a/b")
    assert Resolver(document)(reference) == document.resolve(reference)


def test_a_count_of_matches_and_an_excerpt_do_not_unseat_the_link_as_key():
    def render(plants, word):
        hit = (
            f'<div><h3><a href="/plant?id={{id}}&s[]={word}">{{name}}</a></h3><p><span>{len(word)} hits</span></p>'
            f'<p class="snippet">{{about}}{" Keeper: " + word if len(word) % 3 else ""}</p></div>'
        )
        return f"<div>{each(hit, plants)}</div>"

    extractor, records = harvest(render)
    assert (len(records), extractor.columns()) == (len(PLANTS), ["title", "title_url", "summary"])


def test_a_very_long_list_is_learned_from_a_sample_and_read_whole():
    plants = [PLANTS[n % 100] | {"id": str(n)} for n in range(LONG + 400)]
    rows = [ROW.format(**plant) for plant in plants]
    rows[100] = rows[100].replace(plants[100]["origin"], '<a href="/land/7">Tonga</a>')  # in no stretch of the sample
    document = page(f"<table>{HEAD}{''.join(rows)}</table>")
    assert "Tonga" not in abridged(document).root.text_content()
    records = Extractor().extract(document).records
    assert [record.url for record in records] == [f"{SITE}/plant/{plant['id']}" for plant in plants]
    assert len({record.id for record in records}) == len(plants)
    assert (records[100].fields["Origin"], records[100].fields["Origin_url"]) == ("Tonga", f"{SITE}/land/7")


def test_a_lone_hits_page_is_a_record_though_the_list_has_no_links_and_no_labels():
    item = "<li>{name} <span class=a>{origin}</span> <span class=b>{year}</span><p>{about}</p></li>"
    extractor, _ = harvest(lambda plants, word: f"<ul>{each(item, plants)}</ul>")
    (record,) = extractor.extract(page(each(SHEET, PLANTS[:1]), path="/plant/1"), ["moss"]).records
    assert {PLANTS[0]["name"], PLANTS[0]["origin"], str(PLANTS[0]["year"])} <= set(record.fields.values())


def test_a_record_that_has_only_its_title_is_one_of_its_list():
    item = '<li><a href="/plant/{id}">{name}</a><span>{origin}</span></li>'
    extractor, _ = harvest(lambda plants, word: f"<ul>{each(item, plants)}</ul>")
    data = extractor.wrapper.to_data()
    data["patterns"][0]["selector"] = "li:has(> span)"
    bare = each(item.replace("<span>{origin}</span>", ""), PLANTS[5:7])
    assert len(ids(Extractor(Wrapper.from_data(data)), f"<ul>{each(item, PLANTS[:5])}{bare}</ul>")) == 7


def test_a_hit_on_the_title_and_one_on_the_text_are_one_record():
    item = '<article><h3><a href="/plant/{id}">{name}</a></h3><p class=trail>%s</p><p>{about}</p></article>'
    _, records = harvest(lambda plants, word: each(item % "Herbs", plants) + each(item % "Herbs › {name}", plants[:2]))
    assert len(records) == len(PLANTS)


def test_the_menu_beside_a_hits_own_page_is_no_list_of_results():
    menu = each('<li><a href="/plant/{id}">{name}</a></li>', PLANTS)
    document = page(
        f"<nav><ul>{menu}</ul></nav>{each('<h1>{name}</h1>', PLANTS[:1])}", path=f"/plant/{PLANTS[0]['id']}"
    )
    extractor = Extractor()
    extractor.add_background(page(""))
    assert extractor.extract(document, ["moss"]).records == []


def test_the_labelled_rows_of_a_records_table_are_no_records():
    tags = '<a href="/tag/{origin}">{origin}</a> <a href="/tag/{year}">{year}</a>'
    rows = {"No.": "{id}", "Plant": '<a href="/plant/{id}">{name}</a>', "Sown": "{year}-03-01", "Tags": tags}
    item = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in rows.items())
    assert len(ids(Extractor(), each(f"<table class=record>{item}</table>", PLANTS[:10]))) == 10


def test_a_standing_box_in_the_place_of_the_list_gives_no_rows():
    item = '<li><a href="/plant/{id}">{name}</a> <i>{origin}</i> <tt>{year}</tt><p>{about}</p></li>'
    latest = "<div><ul>{}</ul></div>".format(each('<li><a href="/plant/{id}">{name}</a></li>', PLANTS[-4:]))
    extractor, _ = harvest(lambda plants, word: f"<div><ul>{each(item, plants)}</ul></div>")
    data = extractor.wrapper.to_data()
    data["patterns"][0]["selector"] = "div:nth-of-type(1) > ul > li"
    extractor = Extractor(Wrapper.from_data(data))
    extractor.add_background(page(f"<section>{latest}</section>"))
    found = extractor.extract(page(f"<section>{latest}<div><ul>{each(item, PLANTS[:6])}</ul></div></section>")).records
    assert [record.fields["title"] for record in found] == [plant["name"] for plant in PLANTS[:6]]


def test_a_snippet_that_was_only_seen_under_a_wildcard_tells_no_records_apart():
    hit = (
        "<div class=hit><h3>{name}</h3><i>{origin}</i><p>... {about} Its keeper wrote of it in the spring ...</p></div>"
    )
    extractor = Extractor()
    for start in range(0, 20, 5):
        extractor.extract(page(f"<div>{each(hit, PLANTS[start : start + 20])}</div>", "*"), ["*", f"{start}x"])
    assert extractor.wrapper.open_key and not extractor.wrapper.witness


def test_a_menu_of_records_is_no_further_list_under_a_wildcard():
    card = '<div class="card"><h3><a href="/plant/{id}">{name}</a></h3><p>Origin: {origin}</p><p>Year: {year}</p></div>'
    extractor, _ = harvest(lambda plants, word: f'<div class="list">{each(card, plants)}</div>')
    menu = each('<li><a href="/plant/{id}">#{id}: {name}, {about}</a></li>', PLANTS[40:50])
    assert not extractor.extract(page(f"<nav><ul>{menu}</ul></nav>", "*"), ["*"]).records
