"""Of two lists on every page, the site's answers decide which holds the records."""

import random

import pytest

from fixtures.result_pages import PLANTS, each, matching, page
from formdiver.forms.extraction.extractor import Extractor, extract_page

HEAD = "<tr><th>Offer</th><th>About</th><th>Year</th><th>Origin</th></tr>"
OFFER = '<tr><td><a href="/offer/{id}">Offer {id}</a></td><td>{about}</td><td>{year}</td><td>{origin}</td></tr>'
HIT = '<li><a href="/plant/{id}">{name}</a> <span>{origin}</span></li>'
WORDS = ["Barley", "Amber", "Clover"]


def offers(plants):
    return f"<table>{HEAD}{each(OFFER, plants)}</table>"


def titles_after(pages):
    """As read once all the pages have been seen, with no blank page to show what the frame is."""
    extractor = Extractor()
    for document, typed in pages:
        extractor.extract(document, typed)
    return [[one.fields.get("title") for one in extractor.reread(*shown).records] for shown in pages]


def names(plants):
    return [plant["name"] for plant in plants]


def test_a_list_that_stays_the_same_loses_however_rich_it_is():
    pages = [(page(f"<ul>{each(HIT, matching(word)[:3])}</ul>{offers(PLANTS)}", word), [word]) for word in WORDS]
    assert titles_after(pages) == [names(matching(word)[:3]) for word in WORDS]


def test_a_list_that_answers_two_queries_alike_does_not_lose_to_a_clock():
    def shown(second, typed, hits):
        clock = f"<div><p>Since 2024</p><p>Drawn on 1 May 2024 at 09:00:{second}</p></div>"
        return page(f"<ul>{each(HIT, hits)}</ul>{clock}", typed[0]), typed

    barley = matching("Barley")
    pages = [shown(10, ["Barley"], barley), shown(11, ["2024"], []), shown(12, ["Barley", "2024"], barley)]
    pages += [shown(13, ["2024", "May"], []), shown(14, ["Barle"], barley)]
    assert titles_after(pages)[0][:10] == names(barley)


def test_a_list_that_stays_the_same_through_the_pages_of_one_query_loses():
    def shown(start):
        hits = each(HIT, PLANTS[start : start + 5])
        return page(f"<p>Results {start + 1}-{start + 5} of 100</p><ul>{hits}</ul>{offers(PLANTS[:40])}"), []

    assert titles_after([shown(0), shown(5)]) == [names(PLANTS[:5]), names(PLANTS[5:10])]


def test_a_list_that_is_not_as_long_as_stated_loses_though_it_changes():
    def shown(n, word):
        hits, others = each(HIT, matching(word)[:4]), offers(PLANTS[30 * n : 30 * n + 30])
        return page(f"<p>Results 1-4 of 10</p><ul>{hits}</ul>{others}", word), [word]

    assert titles_after([shown(*pair) for pair in enumerate(WORDS)]) == [names(matching(word)[:4]) for word in WORDS]


def test_a_list_that_ignores_the_query_does_not_lose_to_related_searches():
    def shown(word):
        related = each(f'<li><a href="/find?q={word}{{n}}">{word} for {{origin}} in {{year}}</a></li>', PLANTS[:9])
        return page(f"<ol>{related}</ol><ul>{each(HIT, PLANTS[40:70])}</ul>", word), [word]

    assert titles_after(list(map(shown, WORDS)))[0] == names(PLANTS[40:70])


@pytest.mark.parametrize("statement", ["Results 11-16 of 16", "6 results"])
def test_on_one_page_the_statement_decides_between_lists_that_look_as_good(statement):
    lists = f"<ol>{each(HIT, PLANTS[20:28])}</ol><p>{statement}</p><ul>{each(HIT, PLANTS[:6])}</ul>"
    assert [one.fields["title"] for one in extract_page(page(lists))] == names(PLANTS[:6])


def test_a_script_that_pages_a_whole_list_hides_none_of_it():
    parts = f'<ul class="part">{each(HIT, PLANTS[:5])}</ul><ul class="part hidden">{each(HIT, PLANTS[5:12])}</ul>'
    assert len(extract_page(page(f"{parts}<p>Results 1-5 of 12</p>"))) == 12


def test_rows_with_a_highlighted_word_do_not_win_over_the_same_rows_without():
    def shown(word):
        dice, prose = random.Random(word), "harbour lantern meadow copper thistle orchard granite willow ember".split()

        def row(at):
            text = f"{' '.join(dice.sample(prose, 8))} <strong>{word}</strong> {' '.join(dice.sample(prose, 8))}"
            snippet = f"<dd class='text'>{text}</dd>" if word and at < 10 else ""
            link = f"<a href='/page/{word}{at}'>{' '.join(dice.sample(prose, 2))} {at}</a>"
            return f"<div class='hit'><dt>{link}</dt><dd class='meta'>Changed: {at + 1} May 2014</dd>{snippet}</div>"

        return page(f"<dl class='found'>{''.join(map(row, range(30)))}</dl>", word), [word] if word else []

    assert list(map(len, titles_after([shown(word) for word in ("otter", "", "badger", "stoat")]))) == [30] * 4
