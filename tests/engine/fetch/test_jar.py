import pytest

from formdiver.engine.base.urls import origin_of, target_of
from formdiver.engine.fetch.jar import Jar

HOME = "https://www.one.gov.cn/app/search"


def sent_to(url, *set_cookies, source=HOME):
    jar = Jar(())
    jar.receive(origin_of(source), target_of(source), set_cookies)
    return jar.header_for(origin_of(url), target_of(url))


@pytest.mark.parametrize(
    ("attributes", "url", "is_sent"),
    [
        ("", "https://www.one.gov.cn/app", True),
        ("", "https://www.one.gov.cn/application", False),
        ("Path=/app/", "https://www.one.gov.cn/app", False),
        ("path=/", "http://www.one.gov.cn:81/x", True),
        ("Path=/", "https://a.www.one.gov.cn/", False),
        ("Path=/; Domain=.ONE.gov.cn", "https://data.one.gov.cn/", True),
        ("Path=/; Domain=one.gov.cn", "https://none.gov.cn/", False),
        ("Path=/; Domain=gov.cn", "https://two.gov.cn/", False),
        ("Path=/; Domain=two.gov.cn", "https://two.gov.cn/", False),
        ("Secure", "http://www.one.gov.cn/app", False),
        ("Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT", HOME, True),
        ("Expires=Fri, 31-Dec-9999 23:59:59 GMT", HOME, True),
        ("Expires=1999 Jan 3rd 1:2:3", HOME, False),
        ("Expires=Sat, 01-Jan-69 00:00:00 GMT", HOME, True),
        ("Expires=Tue, 30 Feb 1999 00:00:00 GMT", HOME, True),
        ("Expires=some day; Max-Age=" + "9" * 400, HOME, True),
    ],
)
def test_where_a_cookie_goes(attributes, url, is_sent):
    assert sent_to(url, f"a=1; {attributes}") == ("a=1" if is_sent else "")


@pytest.mark.parametrize(
    "ending",
    ["Max-Age=0", "Max-Age=-1", "expires=Thu, 01-Jan-1970 00:00:00 GMT", "expires=Mon, 01-Jan-0001 00:00:00 GMT"],
)
def test_a_site_deletes_a_cookie(ending):
    assert sent_to(HOME, "a=1", f"a=gone; {ending}") == ""


def test_cookies_are_sent_as_a_browser_sends_them():
    assert sent_to(HOME, "a=1; Path=/", "城市=北京", "a=2", "bare", "b=\x01") == "城市=北京; a=2; bare; a=1"


def test_cookies_that_do_not_displace_another():
    assert sent_to(HOME, "a=1", "a=; Domain=www.one.gov.cn; Max-Age=0") == "a=1"
    assert sent_to("http://one.gov.cn/", "a=1", "a=2; Secure", source="http://one.gov.cn/") == "a=1"


def test_a_cookie_of_a_public_suffix_stays_there():
    urls = ("https://gov.cn/", "https://one.gov.cn/")
    assert [sent_to(url, "a=1; Domain=gov.cn", source=urls[0]) for url in urls] == ["a=1", ""]


def test_a_cookie_of_an_address_stays_there():
    assert sent_to("http://10.0.0.1/", "a=1; Domain=0.0.1", "b=2; Domain=10.0.0.1", source="http://10.0.0.1/") == "b=2"
