import json
from base64 import b64encode

import pytest

from fixtures.network import asked, connect, in_turn, redirect
from fixtures.server import Reply, serve
from formdiver.engine.base.errors import UsageError
from formdiver.engine.fetch.access import load_access
from formdiver.forms.model import Request

NETSCAPE = (
    "# Netscape HTTP Cookie File\n\n"
    "#HttpOnly_.example.org\tTRUE\t/\tTRUE\t4102444800\tsid\thunter2 =x\n"
    "www.example.org\tFALSE\t/app\tFALSE\t0\tempty\t\n"
)
COOKIES = [
    {"name": "sid", "value": "hunter2 =x", "domain": ".example.org", "path": "/", "expires": 4102444800}
    | {"httpOnly": True, "secure": True},
    {"name": "empty", "value": "", "domain": "www.example.org", "path": "/app", "expires": -1}
    | {"httpOnly": False, "secure": False},
]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "saved").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "saved"

    return save


@pytest.mark.parametrize(
    "text",
    [
        NETSCAPE,
        "\ufeff" + NETSCAPE.replace("\n", "\r\n"),
        NETSCAPE.partition("\n\n")[2].rstrip(),
        NETSCAPE.replace("\t", "    "),
        NETSCAPE.replace("\t0\t", "\t\t").replace("4102444800", "4102444800.0").replace("FALSE", "false"),
        NETSCAPE.replace("_.example.org", "_example.org:8443"),
        json.dumps(COOKIES),
    ],
)
def test_cookie_files_as_they_are_saved(saved, text):
    assert list(load_access(cookies=saved(text)).cookies) == COOKIES


def test_a_storage_state(saved):
    state = {"cookies": COOKIES, "origins": [{"origin": "https://example.org", "localStorage": []}]}
    assert load_access(storage_state=saved(json.dumps(state))).storage_state == state


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("cookies", "# comment\nsid=hunter2; a=b", "line 2: not a cookie"),
        ("cookies", NETSCAPE.replace("4102444800", "never"), "line 3: not a cookie"),
        ("cookies", "# comment", "no cookies"),
        ("cookies", NETSCAPE.encode("utf-16"), "not UTF-8"),
        ("cookies", '[{"name": "a", "value": "hunter2\\r\\nX: y", "domain": "a"}]', "cookie 1"),
        ("storage_state", NETSCAPE, "goes with --cookies"),
        ("storage_state", '{"cookies": ["hunter2"]}', "cookie 1"),
        ("storage_state", '{"token": "hunter2"}', "not a saved session"),
        ("ca_bundle", "hunter2", "no certificate"),
    ],
)
def test_a_bad_file_is_named_but_not_quoted(saved, option, content, cause):
    with pytest.raises(UsageError, match=cause) as caught:
        load_access(**{option: saved(content)})
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("option", ["cookies", "storage_state", "ca_bundle"])
def test_a_missing_file(tmp_path, option):
    with pytest.raises(UsageError, match=r"cannot read .*absent: No such file"):
        load_access(**{option: tmp_path / "absent"})


@pytest.mark.parametrize(
    "options",
    [
        {"headers": ["hunter2"]},
        {"headers": ["A: hunter2\r\nB: c"]},
        {"headers": ["Content-Length: 5"]},
        {"auth": "hunter2"},
        {"auth": "a:hunter2", "headers": ["Authorization: Bearer hunter2"]},
        {"proxy": "gopher://a:hunter2@127.0.0.1:1"},
    ],
)
def test_a_bad_option_is_not_quoted(options):
    with pytest.raises(UsageError) as caught:
        load_access(**options)
    assert "hunter2" not in str(caught.value)


def test_no_secret_is_in_the_repr(saved):
    access = load_access(saved(NETSCAPE), None, ["X-Key: hunter2"], None, "a:hunter2@127.0.0.1:1", None)
    assert "hunter2" not in repr(access.bound_to(["http://example.org/"]))


def test_headers_follow_an_upgrade_to_https_and_nothing_else():
    access = load_access(headers=["X-Key: 1"]).bound_to(["http://a.example.org/", "https://b.example.org/"])
    urls = ["https://a.example.org/", "http://b.example.org/", "http://a.example.org:81/", "https://example.org/"]
    assert [access.headers_for(url) for url in urls] == [{"X-Key": "1"}, {}, {}, {}]


def test_secrets_do_not_follow_a_redirect_to_another_origin():
    access = load_access(headers=["X-Key: hunter2", "Cookie: own=hunter2"], auth="ann:pä:ss")
    with serve(lambda hit: "ok") as other, serve(in_turn(redirect(other.url))) as server:
        request = Request(server.url, headers=(("X-Page-Token", "hunter2"), ("Referer", f"{server.url}?s=hunter2")))
        with connect(server.url, access=access) as client:
            assert client.run(client.send(request)).body == b"ok"
    first = asked(server)[0]
    assert first.headers["authorization"] == "Basic " + b64encode("ann:pä:ss".encode()).decode()
    assert first.headers["x-key"] == first.cookie("own") == "hunter2"
    assert not any("hunter2" in str(hit.headers) or "authorization" in hit.headers for hit in other.hits)


def test_renewing_keeps_only_the_users_cookies(saved):
    lines = ["127.0.0.1\tFALSE\t/\tFALSE\t0\tlogin\told", "127.0.0.1\tFALSE\t/\tFALSE\t1\texpired\tx"]
    access = load_access(saved("\n".join([*lines, "example.org\tFALSE\t/\tFALSE\t0\tforeign\tx"])))
    site = in_turn(*(Reply(headers={"Set-Cookie": cookie}) for cookie in ("session=1", "login=new")), "ok")
    with serve(site) as server, connect(server.url, access=access) as client:
        client.get()
        client.get()
        client.renew()
        client.get()
    sent = [sorted(hit.headers["cookie"].split("; ")) for hit in asked(server)]
    assert sent == [["login=old"], ["login=old", "session=1"], ["login=new"]]


@pytest.mark.parametrize("value", ["a/b+c==", '"quoted"', '{"a":1,"b":"c d"}', "%E5%8C%97|1", ""])
@pytest.mark.parametrize("domain", ["www.example.test", ".example.test"])
def test_cookies_pass_between_sessions_unchanged(value, domain, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    scope = f"; Domain={domain}" if domain.startswith(".") else ""
    with serve(lambda hit: Reply(headers={"Set-Cookie": f"k[0]={value}; Path=/app/; HttpOnly{scope}"})) as server:
        start = f"http://www.example.test:{server.server_port}/app/"
        with connect(start, ignore_robots=True) as client:
            client.get()
            cookies = client.cookies()
        with connect(start, ignore_robots=True) as client:
            client.adopt_cookies(cookies)
            client.get()
    assert [(item["value"], item["domain"], item["httpOnly"]) for item in cookies] == [(value, domain, True)]
    assert server.hits[-1].headers["cookie"] == f"k[0]={value}"
