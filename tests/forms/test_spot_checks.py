from itertools import islice

from formdiver.forms.analyzer import analyze_forms
from formdiver.forms.model import Outcome, Page, Query, Request, Response, Step, Verdict, with_values
from formdiver.forms.parser import parse
from formdiver.forms.spot_checks import SpotChecks

BOX = '<label>Name <input name="q"></label>'
MENU = '<label>Kind <select name="k"><option value="">Any<option>a<option>b</select></label>'
YEARS = '<label>Year from <input type="number" name="lo"></label><label>Year to <input type="number" name="hi"></label>'


def steps(inputs, made, rows=(), more=False):
    body = f"<form>{inputs}<button>Search</button></form>".encode()
    (form,) = analyze_forms(parse(Page(Request("http://site.test/"), "http://site.test/", 200, "text/html", body)))
    queries = (Query(with_values((), filters), (("size", "50"),)) for filters in made)
    answers = [(Outcome(Step(query), Response(Verdict.RESULTS), more=more), 10) for query in queries]
    return list(islice(SpotChecks(form, (), answers, rows, 0).steps(), 100))


def filters(found):
    return [dict(step.query.filters) for step in found]


def test_only_unasked_options_are_left_and_they_keep_the_view():
    assert [step.query.values for step in steps(MENU, [{}, {"k": "a"}])] == [{"k": "b", "size": "50"}]


def test_a_list_that_was_left_open_goes_on():
    assert [step.page for step in steps("<input type=search name=q>", [{}], more=True)] == [2]


def test_a_box_that_took_whole_cells_is_given_other_cells_of_those_columns():
    rows = [{"出发": "北京", "到达": "乌鲁木齐", "类型": "特快"}, {"出发": "上海", "到达": "北京", "类型": "快速"}]
    assert {one["q"] for one in filters(steps(BOX, [{"q": "北京"}], rows))} == {"上海", "乌鲁木齐"}


def test_terms_come_from_the_column_that_the_box_searches():
    titles = ("river song", "love river", "with love", "man alone")
    rows = [{"Code": f"FR-{n}", "Title": title, "Genre": "Drama"} for n, title in enumerate(titles * 2)]
    found = steps(BOX, [{"q": word} for word in ("fr", "love", "with", "man")], rows)
    assert {one["q"] for one in filters(found)} == {"river", "song", "alone"}


def test_the_edge_of_a_range_is_asked_alone():
    assert filters(steps(YEARS, [{"lo": "1990", "hi": "1999"}])) == [{"lo": "1999", "hi": "1999"}]


def test_a_term_goes_alone_unless_another_input_is_required():
    made, rows = [{"k": "a"}, {"k": "b"}], [{"Title": "river"}]
    assert filters(steps(BOX + MENU, made, rows)) == [{"q": "river"}]
    required = MENU.replace("<select", "<select required")
    assert {tuple(one) for one in filters(steps(BOX + required, made, rows))} == {("k", "q")}


def test_common_terms_are_asked_beside_rare_ones():
    rows = [{"Title": f"the {word}"} for word in ("river", "stone") * 3] + [{"Title": "the"}] * 20
    kinds = {step.query.values["q"]: step.purpose for step in steps(BOX, [{}], rows)}
    assert kinds["the"] == "common term"
    assert kinds.keys() == {"the", "river", "stone"}
