"""A page may set some of its results apart, in markup of their own."""

import pytest

from fixtures.result_pages import PLANTS, each, harvest, page
from formdiver.forms.extraction.extractor import Extractor


def table(plants):
    rows = each("<tr><td>S-{id}</td><td>{name}</td><td>{origin}</td><td>{year}</td></tr>", plants)
    return f"<table><tr><th>Accession</th><th>Name</th><th>Origin</th><th>Year</th></tr>{rows}</table>"


def cards(plants):
    card = "<div class=card><h4>{name}</h4><p>Accession: S-{id}</p><p>Origin: {origin}</p><p>Year: {year}</p></div>"
    return f"<div class=picks>{each(card, plants)}</div>"


def accessions(records):
    return sorted(record.fields["Accession"] for record in records)


def wanted(plants):
    return sorted(f"S-{plant['id']}" for plant in plants)


@pytest.mark.parametrize(("first", "second"), [(cards, table), (table, cards)])
def test_featured_results_are_read_into_the_columns_of_the_others(first, second):
    words = ["Barley", "Clover", "Fennel"]
    _, records = harvest(
        lambda plants, _: f"<h2>Featured</h2>{first(plants[:3])}<h2>All</h2>{second(plants[3:])}", words
    )
    assert accessions(records.values()) == wanted(PLANTS[:30])
    assert len({frozenset(record.fields) for record in records.values()}) == 1


def test_so_they_are_for_the_empty_query():
    found = Extractor().extract(page(f"<h2>Featured</h2>{cards(PLANTS[:3])}<h2>All</h2>{table(PLANTS[3:20])}"))
    assert accessions(found.records) == wanted(PLANTS[:20])


def test_a_featured_record_that_the_list_has_too_is_one_record():
    extractor, _ = harvest(lambda plants, _: cards(plants[:3]) + table(plants[3:]), ["Barley", "Clover", "Fennel"])
    found = extractor.reread(page(cards(PLANTS[:3]) + table(PLANTS[1:10])))
    assert accessions(found.records) == wanted(PLANTS[:10])


def test_articles_that_mention_the_word_are_no_results():
    def render(plants, word):
        post = "<div class=post><a href=/blog/{id}>Sowing " + word + " in {origin}</a><time>2020-01-0{n}</time></div>"
        return f"<div><h2>From our blog</h2>{each(post, plants[:5])}</div>{table(plants)}"

    _, records = harvest(render, ["Barley", "Clover", "Fennel"])
    assert accessions(records.values()) == wanted(PLANTS[:30])


def test_sponsored_entries_are_no_results():
    found = Extractor().extract(page(f"<h2>Sponsored</h2>{cards(PLANTS[:3])}<h2>All</h2>{table(PLANTS[3:20])}"))
    assert accessions(found.records) == wanted(PLANTS[3:20])


def test_a_menu_of_records_seen_lately_is_no_answer():
    link = '<a href="/plant/{id}">{name}</a>'
    rows = f"<tr><td>{link}</td><td>{{origin}}</td><td>{{year}}</td></tr>"
    head = "<tr><th>Name</th><th>Origin</th><th>Year</th></tr>"
    extractor, _ = harvest(lambda plants, _: f"<table>{head}{each(rows, plants)}</table>")
    seen = each('<li><a href="/plant/{id}">#{id}: {name}, from {origin}. {about}</a></li>', PLANTS[:10])
    assert not extractor.extract(page(f'<div id="main-navigation"><ul>{seen}</ul></div>', "Oats"), ["Oats"]).records
