import pytest

from formdiver.forms.extraction.markup.links import Resolver, canonical
from formdiver.forms.parser import Document

SITE = "http://site.test/"
LINKS = [  # as written, the page's encoding, and where it leads
    (r"\a\b.html?c=\d", "utf-8", r"a/b.html?c=\d"),
    (r"..\a", "utf-8", "a"),
    ("%2e%2E/a", "utf-8", "a"),
    ("a//b", "utf-8", "list/a//b"),
    ("/a/b.html?c=d/../%20", "utf-8", "a/b.html?c=d/../%20"),
    ("/a/./b/../c/..", "utf-8", "a/"),
    ("/a/%2e%2e/b", "utf-8", "b"),
    ("//SITE.test/a", "utf-8", "a"),
    ("http:a", "utf-8", "list/a"),
    ("///SITE.test:80/a", "utf-8", "a"),
    (" /a\n b?c d'{e}\t", "utf-8", "a%20b?c%20d%27{e}"),
    ("/a|b?c|d", "utf-8", "a%7Cb?c|d"),
    ("/?q=䶮", "gbk", "?q=%FE%9F"),
    ("/?q=Å\x81", "cp1252", "?q=%C5%81"),
    ("?", "utf-8", "list/page?"),
    ("/é?q=éŁ€#é", "cp1252", "%C3%A9?q=%E9%26%23321%3B%80#%C3%A9"),
    ("/?q=北€丂😀", "gbk", "?q=%B1%B1%80%81@%26%23128512%3B"),
    ("/?q=功", "big5hkscs", "?q=%A5\\"),
    ("/?q=あ", "iso2022_jp", "?q=%1B$B$%22%1B(B"),
    ("/?q=é", "utf-16-le", "?q=%C3%A9"),
    ("/a#b?é", "cp1252", "a#b?%C3%A9"),
]


@pytest.mark.parametrize(("written", "encoding", "target"), LINKS)
def test_a_link_leads_where_a_browser_goes(written, encoding, target):
    document = Document("", f"{SITE}list/page?old=1", encoding)
    assert document.resolve(written) == Resolver(document)(written) == SITE + target


@pytest.mark.parametrize("written", ["http://[bad", "//a b/", "https://a:b/"])
def test_a_malformed_link_leads_nowhere(written):
    assert Document("", SITE).resolve(written) is None


def test_what_leads_to_no_page_stays_as_written():
    assert Document("", SITE).resolve(" mailto:张@site.test?subject=a b") == "mailto:张@site.test?subject=a b"


def test_a_record_keeps_its_id_however_its_link_is_escaped():
    assert canonical(f"{SITE}a?id={{1|2}}") == canonical(f"{SITE}a?id=%7B1%7C2%7D") == "site.test/a?id=%7B1%7C2%7D"
