"""Labels that only their markup pairs with a value."""

import pytest

from fixtures.result_pages import PLANTS, page
from formdiver.forms.extraction.extractor import Extractor

FIELDS = {"Plant": "name", "Found in": "origin", "Named": "year"}


def fields_of(frame, pair):
    records = (frame % "".join(pair % (label, plant[key]) for label, key in FIELDS.items()) for plant in PLANTS[:20])
    return [record.fields for record in Extractor().extract(page("".join(records))).records]


@pytest.mark.parametrize(
    ("frame", "pair"),
    [
        ("<div class=r>%s</div>", "<div><span class=a>%s<span>:</span></span><span class=b>%s</span></div>"),
        ("<div class=r>%s</div>", "<p><span>%s</span><span>：</span><span>%s</span></p>"),
        (
            "<div class=r>%s</div>",
            "<div class=row><div class=a>%s</div><div class=b>:</div><div class=c>%s</div></div>",
        ),
        ("<div class=r>%s</div>", "<b>%s</b> <b>:</b> %s<br>"),
        ("<dl>%s</dl>", "<dt>%s<span>:</span></dt><dd>%s</dd>"),
        ("<table>%s</table>", "<tr><td>%s<td>:<td>%s"),
        ("<table>%s</table>", "<tr><th>%s<td>:<td>%s"),
        ("<table>%s</table>", "<tr><td>%s<td>: %s"),
    ],
)
def test_a_colon_that_stands_apart_belongs_to_its_label(frame, pair):
    assert fields_of(frame, pair) == [{label: str(one[key]) for label, key in FIELDS.items()} for one in PLANTS[:20]]


def test_what_stands_before_an_element_marked_as_a_value_is_its_label():
    pair = '<div class="field field-{1}"><span class=title>{0}</span><span class=field-value>{2}</span></div>'
    records = ("".join(pair.format(label, key, one[key]) for label, key in FIELDS.items()) for one in PLANTS[:20])
    found = Extractor().extract(page("".join(f"<div class=r>{record}</div>" for record in records))).records
    assert [record.fields for record in found] == [
        {label: str(one[key]) for label, key in FIELDS.items()} for one in PLANTS[:20]
    ]
