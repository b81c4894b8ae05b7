"""What the server lets in and what it touches, in process and with no browser."""

import ast
import sqlite3
import tomllib
from contextlib import closing
from html import unescape
from http.client import HTTPConnection
from pathlib import Path
from queue import Queue
from string import Formatter
from urllib.parse import urlencode, urlsplit

import pytest
from jinja2 import Environment, nodes

from fixtures.server import serve
from fixtures.small_register import firms, register
from formdiver.engine import FormdiverError, crawl, ui
from formdiver.engine.base.loops import LoopThread, blocking
from formdiver.engine.jobs.resuming import prepare_resumption
from formdiver.engine.ui import server

UI = Path(ui.__file__).parent
SECRETS = {"auth": "ann:hunter22", "header": "X-Key: k3y-of-ann", "contact": "ann@example.org"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a part that the command line has begun, a database of another kind, and a link to a store outside."""
    outer = tmp_path_factory.mktemp("outer")
    (folder := outer / "harvests").mkdir()
    with serve(register(firms())) as site:
        options = {"delay": 0, "browser": "never", "set": {"Town": ["North", "South"]}, "max_requests": 4}
        crawl(f"{site.url}?token=abc123def456", db=folder / "企业 #1.db", seed="dyer", **options, **SECRETS)
        crawl(f"{site.url}?session=2023-2024", db=folder / "open.sqlite", seed="dyer", details=True, **options)
    (outer / "outside.db").write_bytes((folder / "企业 #1.db").read_bytes())
    (folder / "link.db").symlink_to(outer / "outside.db")
    with closing(sqlite3.connect(folder / "accounts.db")) as other:
        other.execute("CREATE TABLE account (name)")
    return folder


@pytest.fixture(scope="module")
def address(folder):
    addresses = Queue()
    running = LoopThread(server.serve(folder, 0, addresses.put))
    yield urlsplit(addresses.get(timeout=60))
    running.stop()


@pytest.fixture
def ask(address):
    def send(path="", form=None, *, start=address.path, **headers):
        with closing(HTTPConnection(address.netloc)) as connection:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            connection.request("GET" if form is None else "POST", start + path, urlencode(form or {}), headers)
            reply = connection.getresponse()
            return reply.status, unescape(reply.read().decode(errors="replace")), reply.headers

    return send


OURS = "harvests/%E4%BC%81%E4%B8%9A%20%231.db/"


def test_only_the_token_from_our_own_host_and_origin_is_let_in(ask, address):
    assert address.hostname == "127.0.0.1"
    assert ask()[0] == ask(Origin=f"http://{address.netloc}")[0] == 200
    for start in ("/", f"{address.path[:-2]}/", "/%C3%A9/"):
        assert {ask(path, start=start)[0] for path in ("", "static/ui.js", OURS)} == {403}
    assert ask(Host=f"example.org:{address.port}")[0] == 403
    for origin in ("http://example.org", "null", "http://127.0.0.1:1"):
        assert ask(f"{OURS}delete", {"confirmed": "yes"}, Origin=origin)[0] == 403
    assert ask()[2]["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def test_a_harvest_of_the_command_line_is_listed_with_its_command_and_no_secret(ask, folder):
    page = ask()[1]
    assert "--seed dyer --delay 0 --browser never --set Town=North --set Town=South --max-requests 4" in page
    assert "--db '企业 #1.db'" in page
    kept = page + (folder / "企业 #1.db").read_bytes().decode(errors="replace")
    assert [secret for secret in ("hunter22", "k3y-of-ann", "ann@example.org") if secret in kept] == []
    assert "/?token=HIDDEN' --seed" in page and "--auth HIDDEN --header HIDDEN" in page
    assert "/?session=2023-2024' --seed" in page
    assert "<td>North</td>" in ask(f"{OURS}rows?page=9999&sort=Number")[1]


def test_a_site_that_was_reached_with_credentials_is_never_asked_without_them(ask, folder):
    assert "/resume" not in ask(OURS)[1] and "/refresh" not in ask(OURS)[1]
    assert ask(f"{OURS}resume", {})[0] == ask(f"{OURS}refresh", {})[0] == 303
    assert ask(f"{OURS}live")[0] == 205
    assert not list(folder.rglob("order.json"))


def test_any_other_resumes_by_what_its_store_has_kept(ask, folder):
    assert "/resume" in ask("harvests/open.sqlite/")[1]
    job = prepare_resumption(folder / "open.sqlite", {"seed": "mason"})
    assert job.details
    assert (job.seeds, job.held, job.browser) == (["dyer", "mason"], {"Town": ["North", "South"]}, "never")


def test_nothing_outside_the_folder_and_no_file_of_another_kind_is_read_or_deleted(ask, folder):
    assert "link.db" not in ask()[1] and "accounts.db" not in ask()[1]
    for name in ("link.db", "..%2Foutside.db", "..%5Coutside.db"):
        assert ask(f"harvests/{name}/download.csv")[0] == ask(f"harvests/{name}/delete", {"confirmed": "yes"})[0] == 404
    assert ask("static/..%2Fserver.py")[0] == 404
    assert ask("harvests/accounts.db/delete", {"confirmed": "yes"})[0] == 409
    assert ask(f"{OURS}delete", {})[2]["Location"].endswith("/delete")
    assert {path.name for path in folder.glob("*.db")} == {"accounts.db", "link.db", "企业 #1.db"}


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"url": "two words"}, "不是有效的网址"),
        ({"url": "file:///etc/hosts"}, "不是有效的网址"),
        ({"url": "http://ann:secret@127.0.0.1:9/"}, "用户名和密码"),
        ({"url": "http://127.0.0.1:9/", "delay": "nan"}, "应填写秒数"),
    ],
)
def test_bad_input_is_refused_in_the_language_of_the_browser(ask, form, words):
    status, page, _ = ask("", form, **{"Accept-Language": "zh-CN,zh;q=0.9"})
    assert status == 400 and words in page


def test_a_port_that_is_taken_is_named(address, folder):
    with pytest.raises(FormdiverError, match=f"cannot listen on port {address.port}"):
        blocking(server.serve(folder, address.port, print))


def test_every_phrase_has_its_chinese_with_the_same_fields():
    def fields(phrase):
        return {name for _, name, _, _ in Formatter().parse(phrase) if name}

    def read(path):
        return path.read_text(encoding="utf-8")

    filled = (call for path in UI.rglob("*.html") for call in Environment().parse(read(path)).find_all(nodes.Call))
    said = {call.args[0].value for call in filled if getattr(call.node, "name", "") == "say"}
    calls = (node for path in UI.rglob("*.py") for node in ast.walk(ast.parse(read(path))) if type(node) is ast.Call)
    firsts = (call.args[0] for call in calls if ast.unparse(call.func).rpartition(".")[2] == "say")
    said |= {first.value for first in firsts if isinstance(first, ast.Constant)}
    own = tomllib.loads(read(UI / "chinese.toml"))
    assert said - tomllib.loads(read(UI.parent / "results/explaining/chinese.toml")).keys() <= own.keys() <= said
    assert [phrase for phrase, told in own.items() if fields(phrase) != fields(told)] == []
