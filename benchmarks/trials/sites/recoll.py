"""Recoll's web interface over a folder of saved articles."""

import html
import os
from datetime import datetime

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Recoll 1.34.3, WebUI 0.1.2", "server", "en", seeds=("language", "network", "memory"), changes=r"\w+ /set\?"
)
COUNT = 450


def _articles():
    dice = contents.Dice("authors")
    return [article | {"author": dice.mostly(dice.person())} for article in contents.articles(COUNT)]


def build(home):
    installing.apt("recollcmd=1.34.3*", "python3-recoll=1.34.3*")
    installing.pip(home, "recollwebui==0.1.2")
    for number, article in enumerate(_articles(), 1):
        path = home / "articles" / article["subject"].strip() / f"entry-{number}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        author = f'<meta name="author" content="{article["author"]}">' if article["author"] else ""
        head = f'<meta charset="utf-8"><title>{article["title"]}</title>{author}'
        path.write_text(f"<html><head>{head}</head><body><p>{html.escape(article['text'])}</p></body></html>", "utf-8")
        os.utime(path, (_saved(article).timestamp(),) * 2)
    # Otherwise each folder is a hit too, dated by the build.
    settings = f"topdirs = {home}/articles\nnoaspell = 1\nindexallfilenames = 0\n"
    (installing.emptied(home / "config") / "recoll.conf").write_text(settings)
    installing.run("recollindex", "-c", home / "config")


def _saved(article):
    return datetime.fromisoformat(f"{article['day']}T10:30Z")


def serve(home, port):
    # Recoll's own module is built for Debian's Python.
    environment = {"PYTHONPATH": str(next(home.glob("venv/lib/*/site-packages"))), "TZ": "UTC"}
    command = ["/usr/bin/python3", "-m", "recollwebui.standalone", "--port", port, "--config", home / "config"]
    return serving.process(home, port, *command, env=environment)


def truth():
    records = [article | {"saved": f"{_saved(article):%c}"} for article in _articles()]
    # "mime:text/html" lists them all, 25 to a page. Snippets change with the query, and so are left out.
    return Truth(contents.shown(records, "title", "author", "saved"), "title", script_requests=18)
