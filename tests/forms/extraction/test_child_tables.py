import json

import pytest

from formdiver.forms.extraction.details.reader import DetailReader
from formdiver.forms.model import Record
from formdiver.forms.model.children import CHILD_TABLES
from formdiver.forms.parser import Document

FIRMS = "Alder Birch Cedar Elder Hazel Larch Maple Rowan".split()


def table(n, head=("Name", "Role"), more=""):
    rows = "".join(f"<tr><td>Person {n}{at}<td>Role {at}" for at in range(2))
    return f"<table><tr>{''.join(f'<th>{name}' for name in head)}{rows}{more}</table>"


def read(markup):
    """The rows of each child table, by the column that has them as text."""

    def own_page(n):
        page = f"<title>Register</title><h1>CASE-{1000 + n}</h1><dl><dt>Fee<dd>{7 * n}</dl>{markup(n)}"
        return Record(str(n), {"No": f"CASE-{1000 + n}"}), Document(page, "http://site.test/case")

    reader = DetailReader()
    reader.learn(list(map(own_page, range(6))))
    fields = reader.read(*own_page(7))
    children = {reader.table.names[source]: rows for source, rows in json.loads(fields[CHILD_TABLES]).items()}
    assert all("Person" in fields[name] for name in children)
    return children


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        (lambda n: f"<h2>Owners ({n})</h2>{table(n)}<h2>Officers:</h2>{table(n + 9)}", ["Owners", "Officers"]),
        (lambda n: f"<h3>Hearings</h3><p>All times are local.</p>{table(n)}", ["Hearings"]),
        (lambda n: f"<div><div class='card-header'>Officers</div><div><div>{table(n)}</div></div></div>", ["Officers"]),
        (lambda n: table(n).replace("<tr>", f"<caption>Officers ({n})</caption><tr>", 1), ["Officers"]),
        (lambda n: f"<table><tr><th>State<td>Open {n}<tr><th>Officers<td>{table(n)}</table>", ["Officers"]),
        (lambda n: f"<a href='#a'>股东信息</a><hr><div class='tab-pane' id='a' hidden>{table(n)}</div>", ["股东信息"]),
        (
            lambda n: f"<div><p>一、号：{n}</p><p>二、中标信息</p>{table(n, ('供应商', '地址'))}</div>",
            ["中标信息"],
        ),
        (lambda n: f"<h2>{FIRMS[n]} Holdings</h2>{table(n)}", ["items"]),
        (lambda n: table(n) + table(n + 9, ("Item", "Price")), ["items", "items_2"]),
    ],
    ids=["headings", "introduced", "card", "caption", "label", "tab", "numbered", "the record's name", "untitled"],
)
def test_a_table_is_named_by_what_stands_before_it(markup, names):
    children = read(markup)
    assert list(children) == names
    assert all(len(rows) == 2 for rows in children.values())


def test_items_keep_links_lines_and_notes_and_a_total_is_none():
    more = "<tr><td colspan=2>resigned in May<tr><td><a href='/p/9'>Ann Ash</a><td>Chair<br>Treasurer<tr><td>Total<td>3"
    assert read(lambda n: table(n, more=more))["items"] == [
        {"Name": "Person 70", "Role": "Role 0"},
        {"Name": "Person 71", "Role": "Role 1", "note": "resigned in May"},
        {"Name": "Ann Ash", "Name_url": "http://site.test/p/9", "Role": "Chair\nTreasurer"},
    ]


@pytest.mark.parametrize(
    ("title", "most", "columns"),
    [("Hearings", 3, {"Hearings"}), ("Hearings", 1, {"Judge", "Cost"}), ("{} Holdings", 1, {"Judge", "Cost", "items"})],
)
def test_a_lone_row_gives_columns_only_where_no_page_has_more(title, most, columns):
    def own_page(n):
        rows = "".join(f"<tr><td>Person {n}{at}<td>{n + at}.50" for at in range(n % most + 1))
        page = f"<h1>CASE-{1000 + n}</h1><h3>{title.format(FIRMS[n])}</h3><table><tr><th>Judge<th>Cost{rows}</table>"
        return Record(str(n), {"No": f"CASE-{1000 + n}"}), Document(page, "http://site.test/case")

    reader = DetailReader()
    reader.learn(list(map(own_page, range(6))))
    assert reader.read(*own_page(6)).keys() & {"Hearings", "Judge", "Cost", "items"} == columns
