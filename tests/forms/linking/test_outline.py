import gzip
from random import Random

import pytest

from formdiver.forms.linking.fingerprints import Fingerprints, fingerprint
from formdiver.forms.linking.outline import outline_of
from formdiver.forms.linking.sitemaps import read_sitemap
from formdiver.forms.model import Page, Request
from formdiver.forms.parser import Document

SITE = "http://site.test/"


def outline(html, robots=""):
    return outline_of(Document(html, SITE), robots)


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/posts/3/delete">x</a>',
        '<a href="/deleteItem.do?id=3">x</a>',
        '<a href="/index.php?title=A&action=watch">x</a>',
        '<a href="/shop?add-to-cart=7">x</a>',
        '<a href="/x?id=3&_wpnonce=ab12">x</a>',
        '<a href="/vote.php?up=1">▲</a>',
        '<a href="/posts/3" data-method="delete">x</a>',
        '<a href="/p?n=3" onclick="return confirm(\'Sure?\')">x</a>',
        '<a href="/bye">Log out</a>',
        '<a href="/bye.html">退出</a>',
        '<a href="/u/abc">Unsubscribe</a>',
        '<a href="/x.asp?n=3">删除</a>',
        '<a href="/x?n=3">Remove this entry</a>',
        '<a href="/x?n=3">Delete</a><a href="/x?n=3"><img alt="bin"></a>',
    ],
)
def test_links_that_would_change_a_site_are_barred(link):
    found = outline(link)
    assert (found.anchors, found.barred) == ([], {"would change the site": 1})


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/sql-delete.html">DELETE</a>',
        '<a href="/blog/how-to-add-water">How to add water to a boiler</a>',
        '<a href="/import-statistics">Import statistics</a>',
        '<a href="/list?order=name&page=2">2</a>',
        '<a href="/find?q=delete">Results</a>',
        '<a href="/companies/register">Company register</a>',
        '<a href="/news?id=3">注册会计师名单公布</a>',
    ],
)
def test_pages_about_such_acts_are_not(link):
    assert len(outline(link).anchors) == 1


@pytest.mark.parametrize(
    ("html", "header"),
    [
        ('<a href="/a" rel="ugc NoFollow">a</a>', ""),
        ('<meta name="ROBOTS" content="noindex, nofollow"><a href="/a">a</a>', ""),
        ('<meta name="robots" content="none"><a href="/a">a</a>', ""),
        ('<a href="/a">a</a>', "nofollow"),
    ],
)
def test_nofollow(html, header):
    found = outline(html, header)
    assert (found.anchors, found.barred) == ([], {"nofollow": 1})


def test_a_link_has_its_text_its_surroundings_and_its_place():
    found = outline(
        '<meta http-equiv="refresh" content="0; URL=/moved"><nav><a href="/a#top">Home</a> kestrel</nav>'
        '<ul><li>Wrens<ul><li>See <a href="/a">the <b>list</b></a> of nests</ul></ul>'
        '<iframe src="/f"></iframe><a href="/i"><img alt="Map"></a><a href="mailto:a@site.test">m</a>'
    )
    assert [(one.url.removeprefix(SITE), one.text) for one in found.anchors] == [
        ("a", "Home the list"),
        ("f", ""),
        ("i", "Map"),
        ("moved", ""),
    ]
    assert "Wrens See of nests" in found.anchors[0].context
    assert found.anchors[0].place == "2 li ul li"
    assert ("wren" in found.terms, "kestrel" in found.terms) == (True, False)


def test_a_link_takes_its_place_in_a_list_and_knows_the_heading_over_it():
    found = outline(
        '<p><a href="/b">Next</a><h2>Waders</h2><ul><li><a href="/a">Knot</a><li><a href="/b">Ruff</a></ul>'
    )
    assert [(one.text, one.place[0], one.context.partition("\n")[2]) for one in found.anchors] == [
        ("Knot", "1", "Waders"),
        ("Next Ruff", "1", "Waders"),
    ]


@pytest.mark.parametrize(
    "entry",
    [
        '<li><a href="/{0}">{0}</a>: {1}',
        '<dt><a href="/{0}">{0}</a><dd><p>{1}',
        '<h4>1. <a href="/{0}">{0}</a></h4><p>{1}</p>',
        '<div><b>Wader</b><p>{1}</p><a href="/{0}">Read more</a></div>',
        '<table><tr><td>2020-01-02<td><a href="/{0}">{0}</a><td>{1}</table>',
    ],
)
def test_a_link_s_context_is_its_own_entry(entry):
    said = {"knot": "probes the mudflats", "ruff": "dances in meadows", "stint": "runs along tidelines"}
    found = outline("".join(entry.format(*pair) for pair in said.items()))
    assert [[text for text in said.values() if text in one.context] for one in found.anchors] == [
        [text] for text in said.values()
    ]


def test_near_duplicates_are_told_from_different_texts():
    words = [f"w{number}" for number in range(500)]
    texts = [" ".join(Random(seed).choices(words, k=2000)) for seed in range(20)]
    seen = Fingerprints()
    assert all(seen.add(fingerprint(text)) for text in texts)
    assert not any(seen.add(fingerprint(f"{text} printed today")) for text in texts)
    assert fingerprint("Too short") is None


def test_a_sitemap_may_be_zipped_and_reads_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    xml = (
        f'<!DOCTYPE u [<!ENTITY e SYSTEM "{secret.as_uri()}">]><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
        f"<url><loc> {SITE}a?x=1&amp;y=2 </loc></url><url><loc>{SITE}&e;</loc></url></urlset>"
    )
    page = Page(Request(SITE), f"{SITE}map.xml.gz", 200, "application/gzip", gzip.compress(xml.encode()))
    assert read_sitemap(page) == ([f"{SITE}a?x=1&y=2", SITE], False)
