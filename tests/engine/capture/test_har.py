import json
from base64 import b64encode

import pytest

from formdiver.engine.base.errors import FormdiverError, UsageError
from formdiver.engine.capture import read_har
from formdiver.forms.parser import parse

GBK_PAGE = '<meta charset="gbk"><p>北京'


def entry(name, media_type="text/html", status=200, request=None, **content):
    return {
        "request": {"method": "GET", "url": f"https://example.org/{name}", "headers": []} | (request or {}),
        "response": {"status": status, "headers": [], "content": {"mimeType": media_type} | content},
    }


@pytest.fixture
def read(tmp_path):
    def read(*entries):
        (tmp_path / "a.har").write_text(json.dumps({"log": {"entries": entries}}), encoding="utf-8-sig")
        return list(read_har(tmp_path / "a.har"))

    return read


def test_only_pages_and_api_replies_are_read_in_order(read):
    found = read(
        entry("form", text="<form>"),
        entry("moved", status=302, text="<p>moved"),
        entry("app.js", "text/javascript", text="let a"),
        entry("logo", "image/png", text="AAAA", encoding="base64"),
        entry("gone.css", status=404, text="<p>gone") | {"_resourceType": "stylesheet"},
        entry("aborted", status=0),
        entry("api", "application/json", text="[]"),
        entry("old-api", "text/plain", text='{"rows": []}'),
    )
    assert [page.url.rpartition("/")[2] for page in found] == ["form", "api", "old-api"]


@pytest.mark.parametrize(
    "content", [{"text": GBK_PAGE}, {"text": b64encode(GBK_PAGE.encode("gbk")).decode(), "encoding": "base64"}]
)
def test_text_reads_the_same_whether_or_not_the_browser_decoded_it(read, content):
    [page] = read(entry("s", "text/html; charset=gbk", **content))
    assert parse(page).selector.css("p::text").get() == "北京"


@pytest.mark.parametrize("posted", [{"text": "q=a+b"}, {"params": [{"name": "q", "value": "a b"}]}])
def test_a_post_keeps_its_body_and_loses_its_cookies(read, posted):
    request = {"method": "POST", "postData": posted, "headers": [{"name": "Cookie", "value": "sid=1"}]}
    [page] = read(entry("s", request=request, text="<p>"))
    assert (page.request.method, page.request.body, page.request.headers) == ("POST", b"q=a+b", ())


def test_a_page_saved_without_content_is_marked(read):
    assert [page.hints for page in read(entry("a", size=900), entry("b", text="<p>"))] == [{"unsaved": True}, {}]
    with pytest.raises(FormdiverError, match="save it with content"):
        read(entry("a", size=900))


def test_a_damaged_entry_is_named(read):
    with pytest.raises(FormdiverError, match=r"entry 1 is damaged \(GET https://example.org/a\)"):
        read(entry("a", text="A", encoding="base64"))


@pytest.mark.parametrize("content", [b"", b"[]", b'{"log": {"entries": [', b"\xff\x00\xfe"])
def test_another_file_is_refused(tmp_path, content):
    (tmp_path / "a.har").write_bytes(content)
    with pytest.raises(UsageError, match="not a HAR file"):
        list(read_har(tmp_path / "a.har"))
