import pytest

from formdiver.engine.frontier.bounds import Bounds
from formdiver.engine.frontier.canonical import canonical
from formdiver.engine.frontier.url_list import UrlList
from formdiver.engine.store.addresses import Addresses

A, B = "http://a.test/", "http://b.test/"


def drained(urls):
    return [waiting.spelling for waiting in iter(urls.pop, None)]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("HTTP://A.Test:80", A),
        (f"{A}x/../%7ey/./#part", f"{A}~y/"),
        (f"{A}p;jsessionid=9F?utm_source=x&b=2&a=1&PHPSESSID=7&b=1", f"{A}p?a=1&b=2&b=1"),
        (f"{A}?q=%b1%b1&r=a%2fb", f"{A}?q=%B1%B1&r=a%2Fb"),
        (f"{A}#/search", f"{A}#/search"),
        ("ftp://a.test/", None),
    ],
)
def test_canonical(spelling, name):
    assert canonical(spelling) == name


def test_an_address_waits_once_and_is_sent_as_first_spelled():
    urls = UrlList(5)
    urls.add([f"{A}?y=1&x=2", f"{A}?x=2&y=1#top", f"{A}z"], 1, priority=0)
    urls.add([f"{A}unranked"], 1)
    urls.rank({f"{A}z": 1, f"{A}unknown": 9})
    assert drained(urls) == [f"{A}z", f"{A}?y=1&x=2"]


def test_a_shorter_way_brings_an_address_within_the_depth():
    urls = UrlList(2)
    urls.add([A], 3, priority=0)
    assert urls.pop() is None
    urls.add([A], 2, priority=0)
    assert urls.pop().depth == 2


def test_each_host_has_its_queue():
    urls = UrlList(5)
    urls.add([f"{A}1", f"{A}2"], 1, priority=2)
    urls.add([f"{B}1"], 1, priority=1)
    assert urls.pop(lambda host: host != "a.test").url == f"{B}1"
    assert drained(urls) == [f"{A}1", f"{A}2"]


def test_what_was_handed_out_and_not_closed_waits_for_the_next_run():
    urls = UrlList(5, rows := Addresses.in_memory())
    urls.add([f"{A}1", f"{A}2", f"{A}3"], 1, priority=0)
    urls.close(urls.pop().url)
    urls.pop()
    urls.add([f"{A}1"], 0, priority=5)
    (later := UrlList(5, rows)).open()
    assert drained(later) == [f"{A}2", f"{A}3"]


@pytest.mark.parametrize(
    ("settings", "url", "objection"),
    [
        ({}, "http://data.example.org/a", None),
        ({}, "http://example.com/a", "out of scope"),
        ({"within": "host"}, "http://data.example.org/a", "out of scope"),
        ({"within": "host"}, "http://www.example.org/a", None),
        ({"include": ["/鸟/"]}, "http://example.org/%E9%B8%9F/1", None),
        ({"include": ["/birds/"]}, "http://example.org/trees/1", "out of scope"),
        ({"exclude": [r"\?print"]}, "http://example.org/a?print=1", "out of scope"),
        ({}, "http://example.org/a.PDF?x=1", "not a page"),
        ({}, "http://example.org/logout", "would change the site"),
        ({}, "http://example.org/a/b/a/b/a/b/", "trap"),
    ],
)
def test_bounds(settings, url, objection):
    assert Bounds(["http://example.org/"], **settings).objection(url) == objection
