import pytest

from fixtures.result_pages import PLANTS, SITE, each, page
from formdiver.forms.extraction.extractor import extract_page
from formdiver.forms.extraction.markup.links import address_in


@pytest.mark.parametrize(
    ("script", "address"),
    [
        ("window.open('sheet?id=4','_blank')", "sheet?id=4"),
        ('viewSheet("https://seeds.test/s/4"); return false', "https://seeds.test/s/4"),
        ("javascript:showDoc(4, 'Oca (red)', 'sheets/4.pdf')", "sheets/4.pdf"),
        ("count('/hits/4'); goTo('show.jsp?id=4')", "show.jsp?id=4"),
        ("openSheet('/s/' + id)", ""),
        ("showTab('notes')", ""),
        ("__doPostBack('grid','Select$4')", ""),
        ("addToBasket('/basket/4')", ""),
        ("trackPageView('/s/4')", ""),
        ("openDeleteDialog('/s/4')", ""),
    ],
)
def test_the_address_that_a_handler_opens(script, address):
    assert address_in(script) == address


@pytest.mark.parametrize(
    "record",
    [
        """<span class="name" onclick="viewSheet('/plant/{id}')">{name}</span><p>{about}</p>""",
        """<h3>{name}</h3><p>{about}</p><button onclick="window.open('/plant/{id}')">View</button>""",
        """<h3>{name}</h3><p>{about}</p><input type="button" value="Go" onclick="location='/plant/{id}'">""",
        """<div onclick="showDetail('/plant/{id}')"><h3>{name}</h3><p>{about}</p></div>""",
    ],
)
def test_a_link_within_a_script_is_the_records_own(record):
    found = extract_page(page(f"<ul>{each(f'<li>{record}</li>', PLANTS[:6])}</ul>"))
    assert [one.url for one in found] == [f"{SITE}/plant/{plant['id']}" for plant in PLANTS[:6]]


def test_records_that_wrap_their_fields_and_those_that_do_not_are_one_list():
    fields = '<span class="name">{name}</span> <span class="origin">{origin}</span><br><i class="about">{about}</i>'
    wrapped = each(f'<tr><td><span class="star">{fields}</span></td></tr>', PLANTS[:7])
    found = extract_page(page(f"<table>{wrapped}{each(f'<tr><td>{fields}</td></tr>', PLANTS[7:11])}</table>"))
    assert [one.fields["name"] for one in found] == [plant["name"] for plant in PLANTS[:11]]
