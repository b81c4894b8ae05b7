import pytest
from lxml.html import fromstring

from fixtures.generated.crawling import attempt, shrunk
from fixtures.generated.site import GeneratedSite
from fixtures.generated.traits import TRAITS, Traits
from fixtures.server import Hit
from formdiver.forms.analyzer import analyze_forms
from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.model import Page, Query, Request, Step, Verdict
from formdiver.forms.model.purposes import NONSENSE
from formdiver.forms.parser import Document, parse
from formdiver.forms.reading import Reader


def answer(site, target, method="GET"):
    return site(Hit(method, target, {}, b""))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_generated_site_meets_every_mark(seed):
    assert attempt(Traits.drawn(seed)).score.short == []


@pytest.mark.parametrize("layout", TRAITS["layout"])
def test_every_layout_shows_each_value_that_it_is_scored_on(layout):
    site = GeneratedSite(Traits(4, {}).but(layout=layout, fields="many", optional="omitted", pager="none"))
    text = fromstring(answer(site, "/search?x=").body.decode()).text_content()
    assert [value for record in site.truth.records for value in record.values() if value and value not in text] == []


def test_a_seed_always_gives_the_same_site():
    one, other = (GeneratedSite(Traits.drawn(7)) for _ in range(2))
    assert (one.truth, answer(one, "/")) == (other.truth, answer(other, "/"))


def test_a_decoy_that_is_submitted_counts_as_unsafe():
    site = GeneratedSite(Traits(1, {"decoy": "newsletter"}))
    answer(site, fromstring(answer(site, "/").body).forms[-1].action, "POST")
    assert site.unsafe == 1


def test_a_failure_shrinks_to_the_traits_that_cause_it():
    traits = Traits.drawn(5).but(layout="cards", cap="silent")
    assert shrunk(traits, lambda one: one.layout == "cards" and one.cap == "silent").chosen == {
        "layout": "cards",
        "cap": "silent",
    }


def test_the_arrows_of_a_pager_on_the_forms_page_are_no_footer():
    traits = Traits(28, {}).but(
        landing="all_records", keyword="none", category="menu", total="none", language="chinese"
    )
    assert attempt(traits).summary["gaps"] == []


@pytest.mark.parametrize(
    ("seed", "traits"),
    [
        pytest.param(
            1, "keyword=word_start blank=refused cap=silent", id="a common word is not split letter by letter"
        ),
        pytest.param(
            2,
            "status=include_closed category=menu cap=silent total=none",
            id="a box that narrows is no root of its own",
        ),
        pytest.param(
            3,
            "status=include_closed region=menu blank=refused",
            id="a setting that adds records under a menu is not idle",
        ),
        pytest.param(
            4,
            "layout=div_table labels=table_cell pager=buttons pager_place=both",
            id="buttons above the list are no pager of the form",
        ),
        pytest.param(
            700309,
            "subject=cases category=multiple key=title nested=tags links=script one_hit=redirect total=range",
            id="a lone hit's page that lacks a column is the record of its row",
        ),
        pytest.param(
            900330,
            "language=gbk subject=papers landing=all_records category=menu status=narrow_default cap=refusal",
            id="a plea to narrow the search is no empty answer, though the form's page has it too",
        ),
        pytest.param(
            900220,
            "subject=goods size=large category=menu amounts=native total=none cap=announced",
            id="a column of codes does not stand for a price that the list does not show",
        ),
        pytest.param(
            900577,
            "subject=papers category=menu header=none key=title headings=category adverts=between_rows",
            id="an advertisement across a table heads no group",
        ),
    ],
)
def test_sites_that_failures_were_shrunk_to(seed, traits):
    assert attempt(Traits(seed, {}).but(**dict(pair.split("=") for pair in traits.split()))).score.short == []


def test_too_many_is_no_empty_answer_though_the_forms_page_says_it_too():
    site = GeneratedSite(Traits(1, {}).but(landing="all_records", cap="refusal", category="menu"))

    def asked(target):
        return Page(Request(target), f"http://site.test{target}", 200, "text/html", answer(site, target).body)

    reader, blank = Reader(Extractor()), parse(asked("/"))
    reader.meet(analyze_forms(blank)[0], blank)
    reader.learn(Step(Query(), purpose=NONSENSE), asked(f"/search?{site.inputs.keyword.name}=zqxj"))
    assert reader.read(Step(Query()), asked("/search?x=")).verdict is Verdict.TOO_MANY


def test_the_labelled_lines_of_a_footer_are_no_record():
    site, extractor = GeneratedSite(Traits.drawn(400476)), Extractor()
    blank, refusal = (Document(answer(site, to).body.decode(), f"http://site.test{to}") for to in ("/", "/search?lb=1"))
    extractor.add_background(blank)
    assert "电话：" in refusal.root.text_content()
    assert extractor.extract(refusal).records == []


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(900740, id="a form's own bare labels are no record"),
        pytest.param(901084, id="a bracketed tag in a line of values is a column"),
        pytest.param(901184, id="a price after a preposition is a column"),
        pytest.param(901215, id="a bare More leads on where pages are counted from 0"),
        pytest.param(901374, id="a list of ten is no page size where a longer one was shown"),
        pytest.param(901171, id="the facets beside a posted search's refusal are no records"),
    ],
)
def test_sites_that_failed(seed):
    assert attempt(Traits.drawn(seed)).score.short == []


def test_a_fee_that_the_list_does_not_show_splits_it():
    assert attempt(Traits.drawn(900470)).score.requests < 60
