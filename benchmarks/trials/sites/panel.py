"""Food hygiene ratings as a dashboard: filters in the sidebar and a paged table, which are fed through a socket."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Panel 1.9.6", "script", "en", seeds=("cafe", "bakery"), start="/ratings")
BUSINESSES = contents.food_businesses(620)


def build(home):
    installing.pip(home, "panel==1.9.6", "pandas")
    installing.copy_own_files("panel", home)
    (home / "ratings.json").write_text(json.dumps(BUSINESSES))


def serve(home, port):
    place = ["--address", serving.HOST, "--port", port, "--allow-websocket-origin", "*"]  # it stands behind the proxy
    return serving.process(home, port, "venv/bin/panel", "serve", "ratings.py", *place)


def truth():
    return Truth(BUSINESSES, "licence", script_requests=2)  # the page, and the socket that brings every page of rows
