"""A wiki's search, which shows the best hundred hits on one page and has no pager."""

import hashlib
import json
from datetime import datetime

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "MoinMoin 2.0.0b5",
    "server",
    "en",
    seeds=("language", "network", "memory"),
    flags=("--ignore-robots",),  # the stock robots.txt forbids the search, and the wiki is our own
    changes=r"(POST|PUT|PATCH|DELETE) (?!/\+(search|login))",
)
COUNT = 380


def _pages():
    home = {"title": "Home", "text": "Welcome to our glossary of computing. Search for a term.", "day": "2020-01-06"}
    return [home, *contents.articles(COUNT)]


def build(home):
    installing.pip(home, "moin==2.0.0b5")
    installing.emptied(home / "wiki")
    folder = installing.emptied(home / "pages/glossary")
    for number, page in enumerate(_pages()):
        (folder / f"{number}.data").write_bytes(page["text"].encode())
        (folder / f"{number}.meta").write_text(json.dumps(_revision(page)))
    for words in (["create-instance"], ["index-create"], ["load-help", "-n", "glossary", "-p", folder.parent]):
        installing.run("venv/bin/moin", *words, cwd=home)


def _revision(page):
    text = page["text"].encode()
    return {
        **{kind: hashlib.md5(f"{kind} {page['title']}".encode()).hexdigest() for kind in ("itemid", "revid", "dataid")},
        "action": "SAVE",
        "address": serving.HOST,
        "contenttype": "text/x.moin.wiki;charset=utf-8",
        "itemtype": "default",
        "mtime": int(datetime.fromisoformat(f"{page['day']}T10:30Z").timestamp()),
        "name": [page["title"]],
        "namespace": "",
        "rev_number": 1,
        "sha1": hashlib.sha1(text).hexdigest(),
        "size": len(text),
        "comment": "",
        "summary": "",
        "tags": [],
    }


def serve(home, port):
    return serving.process(home, port, "venv/bin/moin", "run", "--host", serving.HOST, "--port", port)


def truth():
    # Matched terms, score and snippet change with the query, and so are left out.
    records = [
        {"title": page["title"], "revision": 1, "modified": f"{page['day']} 10:30:00z", "type": "Moinmoin"}
        for page in _pages()
    ]
    return Truth(records, "title", script_requests=26)  # one prefix search of the names for each letter
