import os
import shutil
import socket

import pytest

from fixtures.network import asked, connect, redirect
from fixtures.server import Reply, serve
from fixtures.tunnels import Authority, connecting, listening, socks
from formdiver.engine.base.errors import FetchFailed
from formdiver.engine.base.urls import origin_of
from formdiver.engine.fetch.access import load_access
from formdiver.engine.fetch.proxies import Proxies


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def named(server):
    return server.url.replace("127.0.0.1", "gate.site.test")


def test_a_proxy_carries_the_requests():
    def relay(hit):
        return "relayed" if hit.headers.get("proxy-authorization") == "Basic YTpi" else Reply("", 407)

    with serve(lambda hit: "direct") as server, serve(relay) as proxy:
        with connect(server.url, access=load_access(proxy=f"a:b@proxy.test:{proxy.server_port}")) as client:
            assert client.get("s?q=%b1").body == b"relayed"
        with (
            connect(server.url, access=load_access(proxy=proxy.url)) as client,
            pytest.raises(FetchFailed, match="407"),
        ):
            client.get()
    assert (asked(proxy)[0].target, server.hits) == (f"{server.url}s?q=%b1", [])


@pytest.mark.parametrize(
    ("scheme", "host"),
    [("socks5h", "gate.site.test"), ("socks5", "127.0.0.1"), ("socks4a", "gate.site.test"), ("socks4", "127.0.0.1")],
)
def test_socks_from_the_environment(scheme, host, monkeypatch):
    hosts = []
    with serve(lambda hit: "ok") as server, listening(socks(hosts)) as port:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}/")
        with connect(named(server)) as client:
            assert client.get("s?q=1").body == b"ok"
    assert (hosts, asked(server)[0].target) == ([host], "/s?q=1")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificates")
@pytest.mark.parametrize(("scheme", "proxy"), [("socks5h", socks), ("http", connecting)])
def test_tls_is_verified_through_a_proxy(scheme, proxy, tmp_path):
    hosts, authority = [], Authority(tmp_path)
    bundle = authority.certify("site", None, "subjectAltName=DNS:gate.site.test")
    with serve(lambda hit: "ok", tls=authority.serving("site")) as server, listening(proxy(hosts)) as port:
        url = f"{scheme}://127.0.0.1:{port}"
        with connect(named(server), access=load_access(proxy=url, ca_bundle=bundle)) as client:
            assert client.get().body == b"ok"
        with (
            connect(named(server), access=load_access(proxy=url)) as client,
            pytest.raises(FetchFailed, match="not trusted"),
        ):
            client.get()
    assert hosts == ["gate.site.test"] * 2


def test_a_socks_password():
    with serve(lambda hit: "ok") as server, listening(socks([], b"p@ss")) as port:
        with connect(server.url, access=load_access(proxy=f"socks5://ann:p%40ss@127.0.0.1:{port}")) as client:
            assert client.get().body == b"ok"
        with (
            connect(server.url, access=load_access(proxy=f"socks5://ann:hunter2@127.0.0.1:{port}")) as client,
            pytest.raises(FetchFailed, match="valid user name and password"),
        ):
            client.get()


def test_a_socks_proxy_that_is_down_is_not_gone_around():
    with serve(lambda hit: "ok") as server, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        access = load_access(proxy=f"socks5h://127.0.0.1:{closed.getsockname()[1]}")
        with connect(server.url, access=access) as client, pytest.raises(FetchFailed, match="proxy is unreachable"):
            client.get()
    assert not server.hits


def test_only_the_proxys_own_port_may_be_private(monkeypatch):
    with serve(lambda hit: "inner") as inner, serve(lambda hit: redirect(named(inner))) as proxy:
        monkeypatch.setenv("http_proxy", named(proxy))
        monkeypatch.setenv("no_proxy", "gate.site.test")
        with connect("http://www.site.test/") as client, pytest.raises(FetchFailed, match="private address"):
            client.get()
    assert asked(proxy) and not inner.hits


def proxies_of(*urls):
    return [(proxy := Proxies(None).serving(origin_of(url))) and proxy.url for url in urls]


def test_the_environments_proxy_serves_all_but_loopback(monkeypatch):
    monkeypatch.setenv("http_proxy", "127.0.0.1:1")
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:2")
    chosen = proxies_of("http://example.org/", "https://example.org/", "http://localhost/")
    assert chosen == ["http://127.0.0.1:1", "socks5://127.0.0.1:2", None]


@pytest.mark.parametrize(
    ("listed", "exempt", "others"),
    [
        ("*", "example.org 10.0.0.1", ""),
        ("a.test, .Example.org.", "example.org www.example.org. a.test", "myexample.org"),
        ("10.0.0.0/8 192.168.1.7", "10.2.3.4 192.168.1.7", "11.0.0.1 192.168.1.70 a.test"),
        ("fd00::/8,[2001:db8::1],0.1,10.0.0.0/99", "[fd00::5] [2001:db8::1]", "[2001:db8::2] 10.0.0.1"),
    ],
)
def test_no_proxy_as_curl_reads_it(listed, exempt, others, monkeypatch):
    monkeypatch.setenv("all_proxy", "127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", listed)
    assert not any(proxies_of(*(f"http://{host}/" for host in exempt.split())))
    assert all(proxies_of(*(f"http://{host}/" for host in others.split())))
