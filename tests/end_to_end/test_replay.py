import json
import socket
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from fixtures import script_sites
from fixtures.captures.record import FOLDER, REGISTER
from fixtures.notes import CHINESE, Notes
from fixtures.register import Register
from fixtures.server import serve
from fixtures.stateful import Wells
from formdiver.engine import FormdiverError, crawl


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_):
        raise AssertionError("a replay used the network or started a process")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(subprocess.Popen, "__init__", refuse)


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("pebbles", "Number", REGISTER.numbers),
        ("wells", "Well", [row[0] for row in Wells().rows]),
        ("notes-zh", "Wording", [Notes(CHINESE).text(key) for key in Notes(CHINESE).notes]),
        ("boats", "Name", script_sites.names()),
    ],
)
def test_kept_captures_replay_offline(offline, name, column, expected):
    result = crawl(replay=FOLDER / f"{name}.warc.gz")
    assert sorted(record[column] for record in result.records()) == sorted(expected)


def test_a_form_built_by_a_script_is_harvested_in_chromium_and_its_capture_replays(request):
    with serve(script_sites.site) as server:
        live = crawl(server.url + "loose.html", record="boats.warc.gz", delay=0)
    assert sorted(record["Name"] for record in live.records()) == script_sites.names()
    assert any(hit.path == "/kit.js" for hit in server.hits)
    subprocess.run([Path(sys.executable).with_name("warcio"), "check", "boats.warc.gz"], check=True)
    request.getfixturevalue("offline")
    replayed = crawl(server.url + "loose.html", replay="boats.warc.gz")
    assert list(replayed.records()) == list(live.records())
    assert replayed.summary | {"store": ""} == live.summary | {"store": ""}


def test_replaying_again_doubles_nothing():
    for _ in range(2):
        assert crawl(replay=FOLDER / "pebbles.warc.gz", db="replay.db").summary["records"] == 130


def members(path):
    rest = path.read_bytes()
    while rest:
        text = (reader := zlib.decompressobj(31)).decompress(rest)
        yield text, rest[: len(rest) - len(reader.unused_data)]
        rest = reader.unused_data


@pytest.mark.parametrize("lost", [b"response", b"metadata"])
def test_a_missing_entry_is_an_error_that_names_the_request(lost):
    def is_lost(text):
        head = text.partition(b"\r\n\r\n")[0]
        return b"WARC-Type: " + lost in head and b"colour=Rose" in head

    kept = (member for text, member in members(FOLDER / "pebbles.warc.gz") if not is_lost(text))
    Path("damaged.warc.gz").write_bytes(b"".join(kept))
    with pytest.raises(FormdiverError, match=r"GET http://\S+colour=Rose.* is missing"):
        crawl(replay="damaged.warc.gz")


def test_a_capture_cut_between_entries_is_an_error():
    Path("cut.warc.gz").write_bytes(b"".join(member for _, member in list(members(FOLDER / "pebbles.warc.gz"))[:20]))
    with pytest.raises(FormdiverError, match="cut short: the entries after GET"):
        crawl(replay="cut.warc.gz")


def test_an_address_that_the_capture_lacks_is_an_error():
    with pytest.raises(FormdiverError, match=r"no answer to GET http://127\.0\.0\.1:9/other"):
        crawl("http://127.0.0.1:9/other", replay=FOLDER / "pebbles.warc.gz")


def write_har(pages):
    def entry(url, kind, text):
        answer = {"status": 200, "headers": [], "content": {"mimeType": kind, "text": text, "size": len(text)}}
        return {"request": {"method": "GET", "url": f"http://127.0.0.1:9{url}", "headers": []}, "response": answer}

    Path("saved.har").write_text(json.dumps({"log": {"entries": [entry(*page) for page in pages]}}))


def test_a_har_file_of_result_pages(offline):
    site = Register(size=60)
    results = [site.document(site.results(site.answer({}, page), {"page": page})) for page in (1, 2)]
    write_har(
        [("/", "text/html", site.document("")), *((f"/find?page={n}", "text/html", results[n - 1]) for n in (1, 2))]
    )
    result = crawl(replay="saved.har")
    assert [record["Number"] for record in result.records()] == [record["number"] for record in site.records[:40]]
    assert result.summary["coverage"] is None


def test_a_har_file_of_api_replies(offline):
    kinds = json.dumps([{"code": code, "label": label} for code, label in script_sites.KINDS.items()])
    replies = [(f"/api?start={start}", json.dumps(script_sites.search({"start": start}))) for start in (0, 10, 10)]
    write_har((url, "application/json", text) for url, text in [("/api/kinds", kinds), *replies])
    assert [record["name"] for record in crawl(replay="saved.har").records()] == [
        one["name"] for one in script_sites.BOATS[:20]
    ]
