import pytest
from lxml.html import fragment_fromstring

from formdiver.forms.html.lines import breaks_in
from formdiver.forms.html.text import text_of
from formdiver.forms.model import Record


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("12 Oak Road<br>\n  Elmton <br/>", "12 Oak Road\nElmton"),
        ("原告：张三<br>被告：李四", "原告：张三\n被告：李四"),
        ("<ul><li><b>Ash</b> Ltd</li><li><div>Elm Ltd<br></div></li></ul>", "Ash Ltd\nElm Ltd"),
        ("<h3>Facts</h3><p>One\ntwo.</p><p></p><p>Three.</p>", "Facts\n\nOne two.\n\nThree."),
        ("One.<br>&nbsp;<br>Two.", "One.\n\nTwo."),
        ("<pre>One\n  two\n\nthree</pre>", "One\ntwo\n\nthree"),
        ("<span style='white-space: pre-line'>One\ntwo</span> and\nthree", "One\ntwo and three"),
        ("<span data-fd-lines>One\ntwo</span>", "One\ntwo"),
        ("One <!-- remark --><span hidden><br></span>\nline", "One line"),
    ],
)
def test_a_value_gets_its_breaks_back(markup, shown):
    cell = fragment_fromstring(f"<td>{markup}</td>")
    record = Record("", {"value": text_of(cell)}, None, breaks_in([text_of(cell)], [cell]))
    assert record.shown == {"value": shown}
    assert Record.showing("", record.shown) == record


def test_a_long_text_that_was_pieced_together_keeps_its_paragraphs():
    first, last = "The council has bought these, after a tender of six weeks.", "They were delivered in May."
    body = fragment_fromstring(f"<div><p>{first}</p><table><tr><td>Desks<td>12</table><p>{last}</p></div>")
    assert list(breaks_in([f"{first} Desks | 12 {last}"], [body]).values()) == [f"{first}\n\nDesks | 12\n\n{last}"]
