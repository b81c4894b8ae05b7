"""A Chinese library on the content server's plain pages. The full interface shows pictures of covers and no text."""

import json
from datetime import date

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "calibre 6.13.0",
    "server",
    "zh",
    seeds=("研究", "文化"),
    start="/mobile",
    flags=("--ignore-robots",),  # the stock robots.txt forbids everything, and the library is our own
    changes="POST /cdb/",
)
BOOKS = contents.books(460)


def _environment(home):
    return {
        "CALIBRE_CONFIG_DIRECTORY": f"{home}/config",
        "CALIBRE_OVERRIDE_LANG": "zh_CN",
        "QT_QPA_PLATFORM": "offscreen",
        "TZ": "UTC",
    }


def build(home):
    installing.apt("calibre=6.13.0*")
    installing.copy_own_files("calibre", installing.emptied(home))
    installing.run("calibre-debug", "fill.py", cwd=home, env=_environment(home), stdin=json.dumps(BOOKS))


def serve(home, port):
    place = [
        "--listen-on",
        serving.HOST,
        "--port",
        port,
        "--disable-use-bonjour",
        "--disable-fallback-to-detected-interface",
    ]
    return serving.process(home, port, "calibre-server", *place, "library", env=_environment(home))


def truth():
    records = [book | {"added": f"{date.fromisoformat(book['added']):%d %b, %Y}"} for book in BOOKS]
    # An empty search, at the menu's largest size of 100.
    return Truth(contents.shown(records, "title", "author", "added"), "title", script_requests=5)
