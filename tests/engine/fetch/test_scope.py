"""Addresses other than loopback go only to the functions that decide. Nothing here can connect to one."""

import asyncio

import pytest

from fixtures.network import asked, connect, in_turn, redirect
from fixtures.server import serve
from formdiver.engine.base.errors import UsageError
from formdiver.engine.base.urls import check_start_url
from formdiver.engine.fetch.access import Access
from formdiver.engine.fetch.budget import Budget
from formdiver.engine.fetch.gate import Gate
from formdiver.engine.fetch.politeness import Politeness
from formdiver.engine.fetch.scope import OutOfScope, Scope, is_logout

PUBLIC = "93.184.216.34"
PRIVATE_HOSTS = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 2130706433 0x7f.1 127.1 127.0.0.1."
PRIVATE_HOSTS += " １２７.０.０.１ localhost a.localhost. [::1] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1]"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def allows(start, url, asset=False):
    try:
        return bool(Scope([start]).check(url, asset=asset))
    except OutOfScope:
        return False


@pytest.mark.parametrize(
    ("start", "url", "allowed"),
    [
        ("http://www.example.org/", "https://data.EXAMPLE.org:8443/s", True),
        ("http://www.example.org/", "http://example.org.example.net/", False),
        ("http://www.example.org/", "http://www.example.org@example.net/", False),
        ("http://www.example.org/", "http://example.net\\@www.example.org/", False),
        ("http://www.example.org/", "ftp://www.example.org/", False),
        ("http://www.example.org/", "http://www.example.org:99999/", False),
        ("http://one.gov.cn/", "http://data.one.gov.cn/", True),
        ("http://one.gov.cn/", "http://two.gov.cn/", False),
        ("http://one.github.io/", "http://two.github.io/", False),
        ("http://10.0.0.1/", "http://10.0.0.1:8080/", True),
        ("http://1.2.3.4/", "http://9.9.3.4/", False),
        ("http://wiki/", "http://mail/", False),
        ("http://[::1]:8000/", "http://[::1]:8000/s", True),
    ],
)
def test_sites(start, url, allowed):
    assert allows(start, url) == allowed


@pytest.mark.parametrize("host", PRIVATE_HOSTS.split())
def test_not_even_an_asset_may_name_a_private_address(host):
    assert not allows("http://example.org/", f"http://{host}/a.js", asset=True)


def test_only_a_site_that_began_private_may_resolve_to_private_addresses():
    scope = Scope(["http://www.example.org/", "http://wiki.example.net/"])
    scope.check_addresses("www.example.org", [PUBLIC])
    scope.check_addresses("wiki.example.net", ["10.0.0.1"])
    scope.check_addresses("files.example.net", ["10.0.0.2"])
    for host, address in [("www.example.org", "10.0.0.1"), ("a.example.org", "::1"), ("a.example.net", "169.254.1.1")]:
        with pytest.raises(OutOfScope, match="private address"):
            scope.check_addresses(host, [PUBLIC, address])


def test_the_gate_lets_assets_through_uncounted_unless_their_name_is_private():
    async def lookup(host):
        return [PUBLIC if host == "cdn.example.net" else "10.0.0.1"]

    gate = Gate(Scope(["http://example.org/"]), Politeness(), Access(), Budget(0), lookup)
    asyncio.run(gate.admit("http://cdn.example.net/a.js", None, asset=True))
    with pytest.raises(OutOfScope, match="private address"):
        asyncio.run(gate.admit("http://inner.example.net/a.js", None, asset=True))


def test_a_name_that_turns_private_is_refused_when_connecting():
    answers = [[], ["127.0.0.1"]]  # nothing private when the gate looks, then loopback for the connection

    async def lookup(host):
        return answers.pop(0)

    with serve(lambda hit: "ok") as server:
        start = f"http://example.test:{server.server_port}/"
        with connect(start, lookup=lookup) as client, pytest.raises(OutOfScope, match="private address"):
            client.get()
    assert (server.hits, answers) == ([], [])


def test_the_stand_ins_of_a_proxy_that_answers_dns_are_not_private():
    answers = {"www.example.org": ["198.18.0.7"], "cdn.example.net": ["fc00::8", "198.19.0.8"]}

    async def lookup(host):
        return answers.get(host, ["10.0.0.1"])

    gate = Gate(Scope(["http://www.example.org/"]), Politeness(), Access(), Budget(), lookup)
    assert [asyncio.run(gate.resolve(host)) for host in answers] == [["198.18.0.7"], ["198.19.0.8"]]
    for url in ("http://inner.example.org/", "http://198.18.0.7/"):  # nor has the site begun private
        with pytest.raises(OutOfScope, match="private address"):
            asyncio.run(gate.admit_asset(url))


def test_a_private_name_that_the_user_typed_is_allowed():
    with serve(lambda hit: "ok") as server, connect(f"http://wiki.example.test:{server.server_port}/") as client:
        assert client.get().body == b"ok"


@pytest.mark.parametrize("location", ["http://localhost:{}/", "http://other.test:{}/", "/logout", "file:///nothing"])
def test_a_redirect_stays_in_scope(location):
    with serve(lambda hit: "inner") as inner, serve(in_turn(redirect(location.format(inner.server_port)))) as server:
        with connect(server.url) as client, pytest.raises(OutOfScope):
            client.get()
        assert (len(asked(server)), inner.hits) == (1, [])


@pytest.mark.parametrize(
    "target",
    "logout/ a/Sign-Out.aspx users/sign_out?x=1 ?action=logout ?@action=logout ?logout=1 user!loginOut.do "
    "?title=Special:UserLogout ?r=site/logout logoff.do;jsessionid=1".split(),
)
def test_logout_links(target):
    assert is_logout(f"http://example.org/{target}")


def test_a_script_may_be_named_after_logging_out():
    assert allows("http://example.org/", "http://example.org/js/logout.js?v=2", asset=True)
    assert not allows("http://example.org/", "http://example.org/logout.php", asset=True)


@pytest.mark.parametrize(
    "target", "s?q=logout ?title=logout bugs/logout-button-is-broken catalogout design-out".split()
)
def test_addresses_that_only_mention_logging_out(target):
    assert not is_logout(f"http://example.org/{target}")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Example.ORG ", "https://example.org/"),
        ("example.org/s?from=http://a/", "https://example.org/s?from=http://a/"),
        ("example.org:80/s", "http://example.org/s"),
        ("localhost:8000/s", "http://localhost:8000/s"),
        ("192.168.1.5?a=%b1", "http://192.168.1.5/?a=%b1"),
        ("<HTTP://[::1]:80/a b#/search>", "http://[::1]/a%20b#/search"),
        ('https://example.org\\a\\s?q="a\\b"', 'https://example.org/a\\s?q="a\\b"'),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("http://例子。中国/搜?by=a@b", "http://xn--fsqu00a.xn--fiqs8s/%E6%90%9C?by=a@b"),
    ],
)
def test_what_users_type(typed, url):
    assert check_start_url(typed) == url


@pytest.mark.parametrize(
    "typed",
    ["", "not a url", "ftp://example.org", "http:/example.org", "http://", "http://a:b/", "http://[::1", "./page.html"],
)
def test_what_is_no_address(typed):
    with pytest.raises(UsageError, match="not a web address"):
        check_start_url(typed)


@pytest.mark.parametrize(
    "typed", ["http://ann:hunter2@example.org/", "ann:hunter2@example.org", "http://ann:hunter2/@a"]
)
def test_a_password_in_the_address_is_not_repeated(typed):
    with pytest.raises(UsageError) as caught:
        check_start_url(typed)
    assert "hunter2" not in str(caught.value)
