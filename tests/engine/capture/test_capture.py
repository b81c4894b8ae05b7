import gzip
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

import fixtures
from fixtures.network import connect, in_turn, redirect
from fixtures.server import Reply, serve
from formdiver.engine.base.errors import FormdiverError, UsageError
from formdiver.engine.capture import LogEntry, Recorder, read_capture, reader, recorder
from formdiver.engine.capture.records import read_records
from formdiver.engine.fetch.access import load_access
from formdiver.forms.model import Page, Request


@pytest.fixture
def path(tmp_path):
    return tmp_path / "crawl.warc.gz"


def page_for(number):
    request = Request(f"http://example.org/s?q={number}", "POST", b"a=\xff")
    return Page(request, request.url, 200, "text/html", f"<p>row {number}".encode())


def record(path, *numbers):
    with Recorder(path) as capture:
        for page in map(page_for, numbers):
            capture.exchange(page.request, 200, "OK", {"Content-Type": "text/html"}, page.body)
            capture.log("step", {}, page)


def pages(path):
    return [entry.page for entry in read_capture(path)]


def members(path):
    """The warcinfo record, then a response, a request and a log entry for each page."""
    with path.open("rb") as file:
        return [item.data for item in read_records(file)]


def rewrite(path, records):
    path.write_bytes(b"".join(gzip.compress(data, mtime=0) for data in records))


def test_a_crawl_is_restored_whole_from_a_standard_warc_without_secrets(path):
    body = "<p>北京".encode("gbk")
    headers = {"Content-Encoding": "gzip", "Set-Cookie": "sid=hunter2", "X-Note": "\xb1\xb1"}
    site = in_turn(redirect("/r", **{"Set-Cookie": "a=hunter2"}), Reply(gzip.compress(body), headers=headers))
    access = load_access(headers=["X-Member: hunter2"], auth="ann:hunter2")
    with serve(site) as server, Recorder(path) as capture:
        with connect(server.url, access=access, recorder=capture) as client:
            page = client.run(client.send(Request(server.url, "POST", b"q=%B1", (("Referer", server.url),))))
        hints = {"more": True, "next": Request(server.url).to_data()}
        rendered = Page(page.request, page.url + "#/2", 200, "text/html", b"<p>drawn", True, hints)
        entries = [LogEntry("step", {"词": [1]}, page), LogEntry("step", {}, rendered), LogEntry("end", {}, None)]
        for entry in entries:
            capture.log(*entry)
    assert list(read_capture(path)) == entries
    with path.open("rb") as file:
        contents = [(item.rec_type, item.content_stream().read()) for item in ArchiveIterator(file)]
    assert {("request", b"q=%B1"), ("response", body), ("conversion", b"<p>drawn")} <= set(contents)
    whole = gzip.decompress(path.read_bytes())
    assert (whole.count(body), b"hunter2" in whole, b"Basic" in whole) == (1, False, False)
    check = subprocess.run([sys.executable, "-m", "warcio.cli", "check", "-v", path], capture_output=True, check=True)
    assert check.stdout.count(b"digest pass") == len(contents)


def test_a_web_archive_finds_each_answer_by_its_request_and_nothing_in_its_place(path):
    with serve(lambda hit: hit.body.decode()) as server, Recorder(path) as capture:
        with connect(server.url, recorder=capture, ignore_robots=True) as client:
            sent = [client.run(client.send(Request(server.url, "POST", body))) for body in (b"q=1", b"q=2")]
        for page in (*sent, replace(sent[0], body=b"recoded"), replace(sent[0], body=b"drawn", rendered=True)):
            capture.log("step", {}, page)
    with path.open("rb") as file:
        records = [(item.rec_headers, item.content_stream().read()) for item in ArchiveIterator(file)]
    at_the_address = [record for record in records if record[0]["WARC-Target-URI"] == server.url]
    assert [head["WARC-Type"] for head, _ in at_the_address] == ["response", "request"] * 2
    for (response, answer), (request, body) in zip(at_the_address[::2], at_the_address[1::2], strict=True):
        assert (request["WARC-Concurrent-To"], body) == (response["WARC-Record-ID"], answer)


def test_secrets_in_a_browsers_request_are_left_out(path):
    headers = tuple((name, "hunter2") for name in ("cookie", "Authorization", "X-Auth-Token", "X-JWT", "x-member"))
    request = Request("http://example.org/", headers=headers)
    with Recorder(path) as capture:
        capture.conceal(["X-Member"])
        capture.exchange(request, 200, "", [("set-cookie", "a=1\nb=hunter2"), ("vary", "a\nb")], b"")
        capture.log("step", {}, Page(request, request.url, 200, "", b"", hints={"next": request.to_data()}))
    assert b"hunter2" not in gzip.decompress(path.read_bytes())
    assert pages(path)[0].body == b""


def test_a_head_tells_the_truth_about_odd_bytes_and_a_cut_body(path):
    with Recorder(path) as capture:
        capture.exchange(page_for(1).request, 302, "", {"Location": "/?q=\udcb1\udcb1"}, b"", is_cut=True)
        capture.log("end", {})
    _, response, _, entry = members(path)
    assert b"Location: /?q=%B1%B1\r\n" in response and b"WARC-Truncated: length\r\n" in response
    assert b"WARC-Payload-Digest" not in entry


def test_a_page_beyond_the_readers_reach_is_stored_again(path, monkeypatch):
    for module in (recorder, reader):
        monkeypatch.setattr(module, "REACH", 3)
    fetched = [page_for(number) for number in range(5)]
    with Recorder(path) as capture:
        for page in fetched:
            capture.exchange(page.request, 200, "OK", (), page.body)
        for page in reversed(fetched):
            capture.log("step", {}, page)
    assert pages(path) == fetched[::-1]


@pytest.mark.parametrize("filler", [b"", bytes(4096)], ids=["kill", "power cut"])
def test_recording_resumes_wherever_the_file_was_torn(path, filler):
    record(path, 1)
    kept = path.stat().st_size
    record(path, 2)
    whole = path.read_bytes()
    for size in [kept, kept + 1, *random.Random(1).sample(range(kept, len(whole) - 4), 40)]:
        path.write_bytes(whole[:size] + filler)
        record(path, 3)
        assert pages(path) == [page_for(1), page_for(3)]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda records: records[:4] + records[5:], "answer to POST http://example.org/s.q=2 is missing"),
        (lambda records: records[:6] + records[7:], "log entry of POST http://example.org/s.q=2 is missing"),
        (
            lambda records: [data.replace(b"row 2", b"row 9") for data in records],
            "POST .*q=2 does not match its digest",
        ),
        (lambda records: [data.replace(b'"number": 2', b'"number": 7') for data in records], "q=2 does not match"),
    ],
)
def test_a_missing_or_altered_record_names_the_request(path, change, problem):
    record(path, 1, 2, 3)
    rewrite(path, change(members(path)))
    entries = read_capture(path)
    assert next(entries).page == page_for(1)
    with pytest.raises(FormdiverError, match=problem):
        next(entries)


def test_a_cut_member_names_the_request(path):
    record(path, 1, 2)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(FormdiverError, match="q=2 is cut short"):
        pages(path)


def test_no_flipped_bit_changes_a_page_in_silence(path):
    record(path, 1, 2)
    whole, chance, noticed = path.read_bytes(), random.Random(1), 0
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        try:
            assert pages(path) == [page_for(1), page_for(2)]
        except FormdiverError:
            noticed += 1
    assert noticed > 130


def test_damage_before_the_tail_is_not_cut_away(path):
    record(path, 1, 2, 3)
    damaged = bytearray(path.read_bytes())
    damaged[len(damaged) // 2 : len(damaged) // 2 + 30] = b"\xff" * 30
    path.write_bytes(damaged)
    with pytest.raises(FormdiverError, match="record to another file"):
        Recorder(path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("content", [b"notes", gzip.compress(b"WARC/1.1\r\nWARC-Type: warcinfo\r\n\r\n", mtime=0)])
@pytest.mark.parametrize("use", [Recorder, pages])
def test_another_file_is_refused_untouched(path, content, use):
    path.write_bytes(content)
    with pytest.raises(UsageError, match="not a capture"):
        use(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("use", [Recorder, pages])
def test_a_newer_format_is_refused(path, use):
    record(path)
    rewrite(path, [members(path)[0].replace(b"formdiver-capture: 2", b"formdiver-capture: 3")])
    with pytest.raises(FormdiverError, match="newer formdiver"):
        use(path)


def test_two_crawls_cannot_share_a_capture(path):
    with Recorder(path), pytest.raises(FormdiverError, match="another crawl"):
        Recorder(path)


def test_a_capture_of_format_1_still_opens_whole():
    first = page_for(1)
    assert list(read_capture(Path(fixtures.__file__).parent / "captures" / "format-1.warc.gz")) == [
        ("step", {"page": 1}, first),
        ("step", {"page": 2}, replace(first, body=b"<p>drawn", rendered=True, hints={"more": False})),
        ("end", {}, None),
    ]
