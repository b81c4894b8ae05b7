import pytest

from fixtures.network import asked, connect
from fixtures.server import serve
from formdiver.engine.fetch.robots import Disallowed, Robots

ALL = "User-agent: *\n"
CASES = [  # the file, what it forbids, and what it allows
    ("User-agent: form\nAllow: /\n\n" + ALL + "Disallow: /a", "a", "b"),
    ("User-agent: formdiver-images\nDisallow: /b\n" + ALL + "Disallow: /a", "a", "b"),
    ("User-agent: formdiver\nClean-param: x\nCrawl-delay: 0\nUser-agent: other\nDisallow: /a", "a", "b"),
    ("User-agent: FormDiver/1\rDisallow: /a\r" + ALL + "Disallow: /\nuser-agent: formdiver\ndisallow: /c", "a c", "b"),
    ("User-agent: formdiver\nDisallow:\n" + ALL + "Disallow: /", "", "a"),
    ("Disallow: /b\nUser agent *\nDisalow /a # not /b", "a", "b"),
    (ALL + "Disallow: /\nAllow: /a/index.html", "a/", "a/index.html robots.txt"),
    (ALL + "Disallow: /\nAllow: /%b9%ab/", "%B1%A3/", "%B9%AB/"),
    (ALL + "Disallow: /公\nDisallow: /%7Ea\nDisallow: /b:c", "%e5%85%ac ~a b%3Ac", "%E5%85%AD"),
    (ALL + "Disallow: /a\nAllow: /a\nDisallow: /a/b\nAllow: /a/b$", "a/bc", "a a/b"),
    (ALL + "Disallow: /a", "b/../a b/%2E%2e/a", "a/../b"),
    (ALL + "Disallow: /*.pdf$\nDisallow: /*a*a$\nDisallow: /x$y", "b.pdf b.pdf.pdf aa x$y", "b.pdf?x a x"),
    (ALL + "Disallow: /*?\nDisallow: /a/b\nDisallow: /c%2A", "s? s?q a/b c*", "s%3F a%2Fb cd"),
    (ALL + "Disallow: /s?to=http://a/\nDisallow: /*%2Fb", "s?to=http%3A%2F%2Fa%2F s?x=%2fb", "s?to=b x/b"),
    (ALL + "Disallow: /" + "*a" * 50 + "*b", "", "a" * 500),
]


@pytest.mark.parametrize(("rules", "forbidden", "allowed"), CASES)
def test_only_what_the_rules_allow_is_asked_for(rules, forbidden, allowed):
    with serve(lambda hit: "ok", rules) as server, connect(server.url) as client:
        for target in forbidden.split():
            with pytest.raises(Disallowed):
                client.get(target)
        assert not asked(server)
        assert all(client.get(target).status == 200 for target in allowed.split())


def test_rules_in_a_legacy_encoding_match_its_bytes():
    robots = Robots("", 200, (ALL + "Disallow: /保管").encode("gbk"))
    robots.check("http://example.org/%B9%AB%B8%E6")
    with pytest.raises(Disallowed):
        robots.check("http://example.org/%B1%A3%B9%DC/1")


@pytest.mark.parametrize(
    ("rules", "delay"),
    [
        ("User-agent: other\nCrawl-delay: 90\n" + ALL + "Crawl-delay: .5", 0.5),
        (ALL + "Crawl-delay: 2\nUser-agent: other\nCrawl-delay: 90", 2),
        (ALL + "User-agent: other\nDisallow: /a\nCrawl-delay: 3", 3),
        (ALL + "Crawl-delay: nan", 0),
    ],
)
def test_a_delay_is_for_the_robots_that_it_follows(rules, delay):
    assert Robots("", 200, rules.encode()).crawl_delay == delay
