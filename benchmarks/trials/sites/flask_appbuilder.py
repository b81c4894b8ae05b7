"""A model's list view, open to the public for reading. Its filters are added one by one from a menu. Not blind."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Flask-AppBuilder 5.3.0",
    "server",
    "en",
    seeds=("cafe", "street"),
    start="/businessview/list/",
    changes=r"(POST|PUT|PATCH|DELETE) (?!/login)",
)
BUSINESSES = contents.food_businesses(720)


def build(home):
    installing.pip(home, "flask-appbuilder==5.3.0")
    installing.copy_own_files("flask-appbuilder", home)
    (home / "app.db").unlink(missing_ok=True)
    installing.run("venv/bin/flask", "fill", cwd=home, stdin=json.dumps(BUSINESSES))


def serve(home, port):
    return serving.process(home, port, "venv/bin/flask", "run", "--host", serving.HOST, "--port", port)


def truth():
    return Truth(BUSINESSES, "licence", script_requests=8)  # no filter, at the menu's largest size of 100
