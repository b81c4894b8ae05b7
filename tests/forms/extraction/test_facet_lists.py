import pytest

from fixtures.result_pages import page
from formdiver.forms.extraction.extractor import Extractor, extract_page
from formdiver.forms.parser import Document

WARDS = "Ashby Brook Castle Dale Eastgate Fen Grange Holme Ings Kirk".split()


@pytest.mark.parametrize(
    ("target", "figure", "rows"),
    [("/find?q=&amp;ward=", 40, 0), ("/find?id=", 40, 10), ("/find?q=&amp;id=", 1990, 10)],
    ids=["facets", "records' own pages", "years"],
)
def test_facets_beside_a_refusal_are_no_records(target, figure, rows):
    values = "".join(f'<li><a href="{target}{n}">{ward} Ward</a> ({figure + n})</li>' for n, ward in enumerate(WARDS))
    document = Document(f"<div><ul>{values}</ul></div><p>Too many results.</p>", "http://wards.test/find")
    assert len(extract_page(document)) == rows


def test_facets_under_their_headings_are_no_records():
    def facet(name):
        values = (f'<li><a href="/find?q=moss&{name}={n}">{name} bed {n}</a> ({7 * n})</li>' for n in (1, 2, 3))
        return f"<h4>{name}</h4><ul>{''.join(values)}</ul>"

    extractor = Extractor()
    extractor.add_background(page(""))
    assert extractor.extract(page("".join(map(facet, ("North", "South", "East"))), "moss"), ["moss"]).records == []
