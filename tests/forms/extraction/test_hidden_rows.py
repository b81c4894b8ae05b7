import pytest

from fixtures.result_pages import PLANTS, each, rows_in

SHOWN, REST = PLANTS[:5], PLANTS[5:10]
TABLE = "<table><thead><tr><th>Name<th>Origin<th>Year</thead>%s</table>"
ROW = "<tr><td>{name}<td>{origin}<td>{year}"
HIDDEN_ROW = ROW.replace("<tr>", "<tr hidden>")
ITEM = "<li><a href=/plant/{id}>{name}</a> <span>{origin}</span>"
CARD = "<div class=plant><h3>{name}</h3><p>Origin: {origin}</p></div>"


def names_in(html):
    return [row.get("Name") or row["title"] for row in rows_in(html)]


@pytest.mark.parametrize(
    "html",
    [
        TABLE % (each(ROW, SHOWN) + each(HIDDEN_ROW, REST)),
        TABLE % f"<tbody hidden>{each(ROW, SHOWN)}</tbody><tbody hidden>{each(ROW, REST)}</tbody>",
        f"<main><ul>{each(ITEM, SHOWN)}</ul><ul style='display:none'>{each(ITEM, REST)}</ul></main>",
        f"<main>{each(CARD, SHOWN)}<div hidden>{each(CARD, REST)}</div></main>",
    ],
    ids=["rows", "groups", "pages", "cards"],
)
def test_the_rest_of_a_list_that_waits_for_show_all_is_read(html):
    assert names_in(html) == [plant["name"] for plant in SHOWN + REST]


@pytest.mark.parametrize(
    "rows",
    [
        "".join(ROW.format(**one) + HIDDEN_ROW.format(**decoy) for one, decoy in zip(SHOWN, REST, strict=True)),
        each(ROW, SHOWN) + each(HIDDEN_ROW, SHOWN),
        each(ROW, SHOWN) + each(HIDDEN_ROW, REST[:1]),
    ],
    ids=["decoys", "twins", "model"],
)
def test_other_hidden_rows_are_not(rows):
    assert names_in(TABLE % rows) == [plant["name"] for plant in SHOWN]


@pytest.mark.parametrize(
    "group",
    [
        "<tr><th colspan=2>%s<th>5 records%s",
        "<tr><th colspan=3>%s <span class=badge>5</span>%s",
    ],
)
def test_a_groups_count_is_no_part_of_its_name(group):
    html = TABLE % (group % ("North bed", each(ROW, SHOWN)) + group % ("South bed", each(ROW, REST)))
    assert [row["group"] for row in rows_in(html)] == ["North bed"] * 5 + ["South bed"] * 5
