"""Which markup makes a field of its own, and which does not."""

import pytest

from fixtures.result_pages import PLANTS, each, page
from formdiver.forms.extraction.extractor import extract_page

SAMPLE = PLANTS[:12]
SENTENCE = "{name} grows best in plot {id}, where the soil is deep and the wind is low."


def rows_of(item, before=""):
    """`item` gives the markup of the record at a position."""
    items = "".join(f"<article>{item(n).format(**plant, n=n + 1)}</article>" for n, plant in enumerate(SAMPLE))
    rows = [record.fields for record in extract_page(page(before + items))]
    assert [row["title"] for row in rows] == [plant["name"] for plant in SAMPLE]
    return rows


def titled(rest):
    return f'<h3><a href="/plant/{{id}}">{{name}}</a></h3>{rest}'


def posted(n, more=""):
    return titled(f"<div class=post>{f'<p>{SENTENCE}</p>' * (1 + n % 4)}{more}</div>")


def columns(rows):
    return {name for row in rows for name in row} - {"title", "title_url"}


def test_a_table_or_a_list_of_links_in_one_text_makes_no_columns():
    links = "".join(f"<li><p><a href=/seed/{n}>Seed {n}</a></p>" for n in range(5))
    more = f"<table><tr><td>Lime<td>Peat<tr><td>Sand<td>Clay</table><ul>{links}</ul>"
    rows = rows_of(lambda n: posted(n, more * (n == 5)))
    (text,) = columns(rows)
    assert rows[5][text].endswith("Lime Peat Sand Clay Seed 0 Seed 1 Seed 2 Seed 3 Seed 4")


def test_a_table_that_follows_every_text_keeps_its_fields():
    rows = rows_of(lambda n: posted(n, "<table><tr><td>Bed {n}<td>{n}.5 m</table>"))
    assert {"Bed 3", "3.5 m"} < set(rows[2].values())


def test_a_long_table_in_one_result_is_not_the_list():
    cells = "".join(
        f"<tr><td><a href=/m/{n}>Notes on the soil, from a walk, day {n}</a><td>Gardener {n}" for n in range(80)
    )
    table = f"<table><tr><th>Notes<th>Writer{cells}</table>"
    assert len(rows_of(lambda n: posted(n, table * (n == 5)), "<form><input name=q value=soil></form>")) == 12


def test_labels_name_their_values_in_a_card_that_is_one_link():
    card = "<a href=/plant/{id}><p class=title>{name}</p><p>Height: {n} m</p><p>Rating: <span>{n}0%</span></p></a>"
    row = rows_of(lambda n: card)[2]
    assert (row["Height"], row["Rating"]) == ("3 m", "30%")
    assert [name for name in row if name.endswith("_url")] == ["title_url"]


def test_a_date_does_not_join_a_list_that_has_its_markup():
    def item(n):
        growers = "".join(f"<span class=note>Grower {letter}{'abcdefghijkl'[n]}</span> " for letter in "ABCD"[: n % 4])
        return titled(f"<div><span class=note>May {{n}}, 2020</span></div><div>{growers}</div>")

    assert {"May 4, 2020", "Grower Ad; Grower Bd; Grower Cd"} < set(rows_of(item)[3].values())


def test_a_class_that_one_record_adds_makes_no_second_column():
    items = "".join(
        f"<article>{titled(f'<div><p {mark}>{SENTENCE}</p></div>')}</article>".format(**plant)
        for plant, mark in zip(SAMPLE, ("", "", "class=Lead"), strict=False)
    )
    rows = [record.fields for record in extract_page(page(items))]
    assert len(rows) == 3
    assert len(columns(rows)) == 1


def test_the_word_that_opens_a_dates_own_element_makes_no_column():
    line = "<div><span class=score>{n} points</span> <span class=when>submitted <time>May {n}, 2020</time></span></div>"
    row = rows_of(lambda n: titled(line))[2]
    assert {row[name] for name in columns([row])} == {"3 points", "May 3, 2020"}


def test_a_labelled_value_that_a_record_repeats_stands_once():
    rows = rows_of(lambda n: titled("<div><p>Width: {n} in</p><p>Width: {n}0 cm</p></div>" * 2))
    assert rows[2]["Width"] == "3 in; 30 cm"


def test_teasers_in_a_sidebar_are_no_records_though_they_have_their_markup():
    def listed(plants):
        return f"<div class=posts>{each(f'<article class=post>{posted(0)}</article>', plants)}</div>"

    found = extract_page(page(f"<div class=body>{listed(SAMPLE)}</div><aside>{listed(PLANTS[20:25])}</aside>"))
    assert [record.fields["title"] for record in found] == [plant["name"] for plant in SAMPLE]


def test_links_to_downloads_are_likelier_records_than_links_to_pages():
    def listed(name, address, plants):
        return f"<ul class={name}>{each(f'<li><a href={address}>Report on {{name}}, plot {{id}}</a>', plants)}</ul>"

    html = listed("walks", "/walk/{id}", PLANTS[12:25]) + listed("papers", "/paper/{id}/download", SAMPLE)
    assert sum("/download" in str(record.fields) for record in extract_page(page(html))) == 12


def test_like_elements_with_a_few_values_each_are_fields_though_some_records_lack_them():
    def facts(n):
        shown = (
            [("Peru", "Nepal", "Kenya")[n % 3]] * (n != 5) + [("Stored", "Sown")[n % 2]] + [f"${n}.50"] * (n % 4 == 0)
        )
        return titled("".join(f"<span class=fact>{text}</span> " for text in shown))

    assert {"Nepal", "Sown"} < set(rows_of(facts)[1].values())


def test_a_label_whose_block_is_empty_does_not_take_the_next_field():
    def fields(n):
        origin = f"<div class=origin><span>Origin: </span><div>{'{origin}' * (n != 4)}</div></div>"
        return titled(origin + "<div class=sown>3 May {year}</div>")

    row = rows_of(fields)[4]
    assert "Origin" not in row
    assert row["date"] == f"3 May {SAMPLE[4]['year']}"


def test_a_catalogues_colon_after_a_place_makes_no_label():
    imprint = (
        "<p><span class=label>Imprint: </span><span class=place>{origin} : </span><span class=press>Press {id}</span>"
    )
    assert [row["Imprint"] for row in rows_of(lambda n: titled(imprint))] == [plant["origin"] for plant in SAMPLE]


def test_coloured_tags_that_open_a_link_are_no_part_of_its_title():
    rows = rows_of(
        lambda n: '<h3><a href="/plant/{id}"><font color=red>【{origin}】</font>{name}</a></h3><p>' + SENTENCE
    )
    assert [(row["category"], row["title_url"][-4:]) for row in rows] == [(one["origin"], one["id"]) for one in SAMPLE]


def test_two_lines_under_a_header_of_two_names_are_two_values():
    body = each("<tr><td>{id}<td>{name}<br>{origin}", SAMPLE)
    rows = extract_page(page(f"<table><tr><th>Id<th>Name/Origin{body}</table>"))
    assert [row.fields["Origin"] for row in rows] == [plant["origin"] for plant in SAMPLE]


@pytest.mark.parametrize(
    "line",
    [
        "Origin: {known}<br>Plot {id}",
        "<p><span>Origin: {known}</span><span>Plot {id}</span>",
        "<p>Keeper: {name} Origin: {known} Place: Plot {id}",
    ],
)
def test_a_blank_label_does_not_take_the_value_after_it(line):
    rows = rows_of(lambda n: titled(line.replace("{known}", "{origin}" * (n != 4))))
    assert "Origin" not in rows[4]
    assert f"Plot {SAMPLE[4]['id']}" in rows[4].values()


@pytest.mark.parametrize("imprint", ["{origin}: Press {name}, {year}", "{origin}：{name}出版社，{year}"])
def test_the_place_in_an_imprint_names_no_column(imprint):
    assert columns(rows_of(lambda n: titled(f"<p>{imprint}"))).isdisjoint(plant["origin"] for plant in SAMPLE)


@pytest.mark.parametrize(
    ("cell", "own"), [("Origin: {origin}<br>Year: {year}", "{origin}"), ("{name}<br>020-555{id}", "{name}")]
)
def test_plain_lines_in_a_cell_are_values_where_labels_or_kinds_tell_them_apart(cell, own):
    rows = extract_page(page(f"<table><tr><th>Id<th>More{each('<tr><td>{id}<td>' + cell, SAMPLE)}</table>"))
    assert all(own.format(**plant) in row.fields.values() for row, plant in zip(rows, SAMPLE, strict=True))
