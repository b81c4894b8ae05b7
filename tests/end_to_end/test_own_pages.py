import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from fixtures.server import Reply, serve
from formdiver.engine import crawl
from formdiver.engine.cli.closing import closing_lines

TRADES = "baker cooper dyer farrier glazier hatter joiner mason potter saddler tanner weaver".split()
FORM = '<form action="/find"><label>Name <input name="q"></label><button>Search</button></form>'
BAR = '<div><a href="/">Home</a> <a href="/help/handbook.pdf">Handbook</a></div>'
SIGN_IN = '<h1>Sign in</h1><form method="post"><input name="user"><input type="password" name="word"></form>'


def licences(other, link=lambda n: f'<a href="/scan/{n}.pdf">Scan</a>'):
    """`other` answers first, with None for what it leaves to the register."""

    def site(hit):
        if reply := other(hit):
            return reply
        if hit.path == "/":
            return BAR + FORM
        if hit.path.startswith("/licence/"):
            n = int(hit.path.rpartition("/")[2])
            facts = f"<dl><dt>Number<dd>L-{700 + n}<dt>Fee<dd>{31 * n + 5} crowns</dl>"
            return f"{BAR}<h1>Licence of the {TRADES[n]}</h1>{facts}<p>{link(n)}</p>"
        if hit.path.endswith(".pdf"):
            return Reply(f"%PDF {hit.path}", content_type="application/pdf")
        found = [n for n, trade in enumerate(TRADES) if hit.values().get("q", "") in trade]
        rows = "".join(f'<tr><td>L-{700 + n}<td><a href="/licence/{n}">Licence of the {TRADES[n]}</a>' for n in found)
        listed = f"<p>{len(found)} results found.</p><table><tr><th>Number<th>Name{rows}</table>"
        return BAR + FORM + (listed if found else "<p>No results found.</p>")

    return site


def saved(result):
    return {record["Number"]: record.get("_files", "").partition("/")[2] for record in result.records()}


def test_a_file_is_named_by_its_header_and_the_name_is_made_safe(harvest):
    names = {
        'attachment; filename="plan one.pdf"': "1-plan_one.pdf",
        f"attachment; filename=x.pdf; filename*=UTF-8''{quote('招标文件.pdf')}": "1-招标文件.pdf",
        f"attachment;filename={quote('图纸.docx')}": "1-图纸.docx",
        'attachment; filename="{}"'.format("工程量清单.xls".encode("gbk").decode("latin-1")): "1-工程量清单.xls",
        'inline; filename="{}"'.format("Straße.pdf".encode().decode("latin-1")): "1-Straße.pdf",
        'attachment; filename="=?UTF-8?B?5ZCI5ZCMLnBkZg==?="': "1-合同.pdf",
        'attachment; filename="../../.profile"': "1-profile",
        r'attachment; filename="C:\\data\\deed.PDF"': "1-deed.pdf",
        "attachment; filename*=UTF-8''%1B%5B2Ja%0Ab.pdf": "1-2Ja_b.pdf",
        "filename=bare.zip": "1-bare.zip",
        "attachment; filename*=nonsense''odd.pdf": "1-odd.pdf",
        "attachment": "1-fetch.pdf",
    }

    def files(hit):
        if hit.path == "/fetch.do":
            headers = {"Content-Disposition": list(names)[int(hit.values()["fileId"])]}
            return Reply(f"%PDF {hit.target}", content_type="application/pdf", headers=headers)
        return None

    with serve(licences(files, lambda n: f'<a href="/fetch.do?fileId={n}">Open</a>')) as server:
        result = harvest(server, details=True, attachments="files")
    assert list(saved(result).values()) == list(names.values())
    assert (
        len([path for path in Path().rglob("*") if path.is_file() and path.suffix != ".db" and path.parent != Path()])
        == 12
    )
    assert not any("handbook" in hit.path for hit in server.hits)
    assert closing_lines(result.summary)[0].startswith("Complete")


def test_what_stands_in_for_a_page_or_a_file_is_a_gap_until_it_has_been_fetched(harvest):
    faults = {
        "/scan/1.pdf": SIGN_IN,
        "/scan/2.pdf": Reply(f"<html><body>{BAR}<h1>文件不存在</h1></body></html>", content_type="application/pdf"),
        "/scan/3.pdf": Reply('{"code": 401, "msg": "token expired"}', content_type="application/json"),
        "/scan/4.pdf": Reply("", content_type="application/pdf"),
        "/licence/5": SIGN_IN,
        "/licence/11": "<h1>Internal server error</h1><p>Could not load Licence of the weaver.</p>",
    }
    with serve(licences(lambda hit: faults.get(hit.path))) as server:
        result = harvest(server, details=True, attachments="files")
        lacking = [number for number, name in saved(result).items() if not name]
        assert lacking == ["L-701", "L-702", "L-703", "L-704", "L-705", "L-711"]
        assert len(list(Path("files").rglob("*.pdf"))) == 6
        assert [record["Number"] for record in result.records() if "Fee" not in record] == ["L-705", "L-711"]
        assert sum(gap["stated"] for gap in result.summary["gaps"]) == 6
        words = "\n".join(closing_lines(result.summary))
        assert words.startswith("Details or files missing")
        assert "the site shows a sign-in page in place of a file" in words
        result.report("report.html")
        assert "The details or files of 6 records are missing." in Path("report.html").read_text()

        assert not closing_lines(harvest(server).summary)[0].startswith("Complete")
        faults.clear()
        result = harvest(server, details=True, attachments="files")
    assert all(saved(result).values())
    assert closing_lines(result.summary)[0].startswith("Complete")


@pytest.mark.parametrize(
    ("link", "between"),
    [
        ('<a href="/view/{n}">PDF</a>', '<iframe src="/scan/{n}.pdf"></iframe>'),
        ('<a href="/view/{n}">PDF</a>', '<iframe src="/reader.html?file=%2Fscan%2F{n}.pdf"></iframe>'),
        ('<iframe src="/view/reader.html?file=/scan/{n}.pdf"></iframe>', "<div id=viewer></div>"),
        ('<a href="/view/download/{n}">Scan</a>', '<meta http-equiv="Refresh" content="3; URL=/scan/{n}.pdf">'),
    ],
)
def test_a_file_is_fetched_from_behind_a_viewer_or_a_page_that_forwards(harvest, link, between):
    def viewer(hit):
        return hit.path.startswith("/view/") and f"<html>{between}".format(n=hit.path.rpartition("/")[2])

    with serve(licences(viewer, lambda n: link.format(n=n))) as server:
        result = harvest(server, details=True, attachments="files")
    assert saved(result) == {f"L-{700 + n}": f"1-{n}.pdf" for n in range(len(TRADES))}


def test_own_pages_are_asked_for_as_from_the_site(harvest):
    def guard(hit):
        return hit.path.startswith("/licence/") and "referer" not in hit.headers and Reply("No hotlinking", 403)

    with serve(licences(guard)) as server:
        assert all("Fee" in record for record in harvest(server, details=True).records())


@pytest.mark.parametrize("format", ["csv", "sqlite"])
def test_held_values_that_match_nothing_are_named(harvest, format):
    with serve(licences(lambda hit: None)) as server:
        result = harvest(server, set={"Name": "vintner"}, out=f"none.{format}")
    summary = result.summary
    assert (summary["status"], summary["records"], summary["coverage"]) == ("finished", 0, None)
    assert summary["requests"] < 10
    assert "Nothing found" in closing_lines(summary)[0]
    assert "no record matches --set Name=vintner" in summary["reason"]
    assert Path(f"none.{format}").exists()


def test_a_replay_merges_the_own_pages_that_were_recorded(harvest):
    with serve(licences(lambda hit: None)) as server:
        live = list(harvest(server, details=True, record="site.warc.gz").records())
    assert len({record["Fee"] for record in live}) == len(TRADES)
    assert list(crawl(replay="site.warc.gz", db="replay.db").records()) == live


def change_run(statement):
    with closing(sqlite3.connect("crawl.db")) as database, database:
        database.execute(statement)


def test_own_pages_are_harvest_also_where_no_tally_was_kept(harvest):
    with serve(licences(lambda _: None)) as server:
        crawl = harvest(server, details=True)
        spent = crawl.summary["requests_by_purpose"]
        assert (spent["harvest"], sum(spent.values())) == (1 + 12, len(server.hits) - 1)
    change_run("UPDATE run SET settings = json_remove(settings, '$.tally')")
    assert crawl.summary["requests_by_purpose"] == spent
    change_run("UPDATE run SET requests = 0")  # as after a kill
    assert crawl.summary["requests"] == sum(crawl.summary["requests_by_purpose"].values()) > 0
