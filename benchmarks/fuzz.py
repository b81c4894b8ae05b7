"""Feeds mangled input to one of our parsers, and prints each kind of crash once. A clear refusal is no crash.

python -m benchmarks.fuzz html|json|tables|recipe|cookies|har|capture [SECONDS]
"""

import gzip
import json
import random
import sys
import time
import tomllib
import traceback
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli_w

from fixtures import script_sites
from fixtures.captures.record import FOLDER
from formdiver.engine.base.errors import FormdiverError
from formdiver.engine.capture import read_capture, read_har
from formdiver.engine.crawling.inspection import describe_page
from formdiver.engine.fetch.cookie_files import read_cookies, read_storage_state
from formdiver.engine.store.database import to_json
from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.model import Page, Query, Request, Step
from formdiver.forms.reading import Reader, reader_for
from formdiver.forms.recipe import Mismatch, Recipe
from formdiver.lvs.files import InputFileError, read_lvs, read_seeds

URL = "http://127.0.0.1/find?page=2"
SPLINTERS = [
    *b"< > </ = \" ' & , ; : [ ] { } null -1 1e999 \\ud800 \\u0000 \t \r\n \x00 \xff \xef\xbb\xbf".split(b" "),
    *b"<table> <tr> <td> </form> <form> <select> <option> <li> <dl> <dt> <br> <!-- http://[ javascript:".split(),
    *(b" colspan=99999 ", b" rowspan=0 ", b" maxlength=x ", b"9" * 5000, "²٣城".encode(), b"<base href=//[>"),
]


def pages():
    captures = (
        islice(read_capture(FOLDER / f"{name}.warc.gz"), 0, 130, 13) for name in ("pebbles", "wells", "notes-zh")
    )
    return [entry.page for capture in captures for entry in capture if entry.page]


def read_page(body, content_type):
    page, reader = Page(Request(URL), URL, 200, content_type, body), Reader(Extractor())
    if "html" in content_type:
        describe_page("page", page, None)
    outcome = reader.learn(Step(Query((("q", "water"),))), page)
    to_json([outcome.response.message, *(record.fields for record in outcome.records)])


RECIPE = {
    "pager": "a.next",
    "total": {"css": "p", "regex": r"(\d+) results"},
    "steps": [{"click": "text=More"}],
    "inputs": {"from": {"date_format": "DD/MM/YYYY"}},
    "records": {"selector": "tr", "columns": {"id": "td", "name": {"label": "Name"}, "year": {"xpath": "td[6]"}}},
}


def recipes():
    reader = Reader(Extractor())
    for page in pages()[:3]:
        reader.learn(Step(Query()), page)
    learned = {"records": reader.extractor.wrapper.to_data()}
    return [tomli_w.dumps(Recipe.from_data(RECIPE | {"learned": learned}).to_data()).encode()]


def read_recipe(data, _):
    try:
        settings = tomllib.loads(data.decode())
    except ValueError:  # which a crawl reports as such
        return
    recipe = Recipe.from_data(settings)
    reader_for(recipe, {}).learn(
        Step(Query()), Page(Request(URL), URL, 200, "text/html", script_sites.table_html(BOATS).encode())
    )


def from_files(*readers, suffixes=(".txt",), pack=bytes):
    def read(data, folder):
        for reader, suffix in ((reader, suffix) for reader in readers for suffix in suffixes):
            (path := Path(folder, f"sample{suffix}")).write_bytes(pack(data))
            with suppress(FormdiverError, InputFileError):
                reader(path)

    return read


def in_members(data):
    return b"".join(gzip.compress(b"WARC/1.1" + record, 1) for record in data.split(b"WARC/1.1")[1:])


def har():
    content = {"mimeType": "text/html", "text": "PHA+", "encoding": "base64", "size": 3}
    asked = {"method": "POST", "url": URL, "headers": [{"name": "Accept", "value": "*/*"}], "postData": {"text": "q=a"}}
    entry = {"request": asked, "response": {"status": 200, "headers": [], "content": content}}
    return [json.dumps({"log": {"entries": [entry]}}).encode()]


BOATS = script_sites.BOATS[:6]
TABLES = [
    "label,value,weight\n城市,北京,0.5\n".encode(),
    b'{"City": ["Ely", 2]}',
    b'City = ["Ely"]\n[Town]\nLooe = 0.5\n',
]
COOKIES = [
    b"#HttpOnly_.a.test\tTRUE\t/\tFALSE\t0\tid\t1\n",
    b'{"cookies": [{"name": "a", "value": "1", "domain": "a.test"}]}',
]
TARGETS = {
    "html": (lambda: [page.body for page in pages()], lambda data, _: read_page(data, "text/html")),
    "json": (
        lambda: [
            json.dumps(reply).encode()
            for reply in ({"total": 9, "boats": BOATS}, {"html": script_sites.table_html(BOATS)}, [[1, "a"], [2, "b"]])
        ],
        lambda data, _: read_page(data, "application/json"),
    ),
    "tables": (lambda: TABLES, from_files(read_lvs, read_seeds, suffixes=(".csv", ".json", ".toml", ".xlsx"))),
    "recipe": (recipes, read_recipe),
    "cookies": (lambda: COOKIES, from_files(read_cookies, read_storage_state)),
    "har": (har, from_files(lambda path: list(read_har(path)))),
    "capture": (
        lambda: [gzip.decompress((FOLDER / "format-1.warc.gz").read_bytes())],
        from_files(lambda path: list(read_capture(path)), pack=in_members),
    ),
}


def mangled(data, dice):
    for _ in range(dice.randint(1, 6)):
        at, other = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
        insert = dice.choice((b"", dice.choice(SPLINTERS), data[other : other + dice.randint(1, 80)]))
        data = data[:at] + insert + data[at + dice.choice((0, 0, 1, dice.randint(1, 60))) :]
    return data


def main(name, seconds="600"):
    make_samples, read = TARGETS[name]
    samples, dice, crashes, runs = make_samples(), random.Random(), set(), 0
    deadline = time.monotonic() + float(seconds)
    with TemporaryDirectory() as folder:
        while time.monotonic() < deadline:
            data, runs = mangled(dice.choice(samples), dice), runs + 1
            try:
                with suppress(FormdiverError, Mismatch):
                    read(data, folder)
            except Exception as error:
                if (place := str(traceback.extract_tb(error.__traceback__)[-1])) not in crashes:
                    crashes.add(place)
                    print(traceback.format_exc(limit=-3), data[:300], flush=True)
    print(f"{name}: {runs:,} inputs, {len(crashes)} kinds of crash")


if __name__ == "__main__":
    main(*sys.argv[1:])
