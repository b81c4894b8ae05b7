"""The issues of one public repository, open and closed, read without signing in."""

import json
import sqlite3
from contextlib import closing
from urllib.request import Request, urlopen

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Gitea 1.25.5",
    "server",
    "en",
    seeds=("error", "upgrade", "page"),
    start="/ada/bookings/issues",
    changes="(POST|PUT|PATCH|DELETE) (?!/user/login)",
)
TICKETS = contents.tickets(420)
SETTINGS = """
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
PUBLIC_URL_DETECTION = auto
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


def build(home):
    installing.conda(home, "gitea=1.25.5")
    work = installing.emptied(home / "work")
    (work / "app.ini").write_text(SETTINGS)
    installing.run(*_gitea(home), "migrate")
    tokens = {name: _add_user(home, name) for name in sorted({ticket["author"] for ticket in TICKETS})}
    port = serving.free_port()

    def post(user, path, **values):
        headers = {"Authorization": f"token {tokens[user]}", "Content-Type": "application/json"}
        with urlopen(
            Request(f"http://{serving.HOST}:{port}/api/v1{path}", json.dumps(values).encode(), headers)
        ) as got:
            return json.load(got)

    with serve(home, port):
        _fill(post)
    _backdate(work / "data/gitea.db")


def _backdate(path):
    """A tracker fills over years, and its API takes no dates."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE issue SET created_unix = 1610000000 + id * 345678")
        database.execute("UPDATE issue SET updated_unix = created_unix, closed_unix = is_closed * (created_unix + 9e5)")


def _fill(post):
    repository = "/repos/ada/bookings"
    post("ada", "/user/repos", name="bookings", auto_init=True)
    labels = sorted({ticket["label"] for ticket in TICKETS} - {None})
    ids = {label: post("ada", f"{repository}/labels", name=label, color="#5319e7")["id"] for label in labels}
    for ticket in TICKETS:
        values = {"title": ticket["title"], "body": ticket["body"], "closed": ticket["is_closed"]}
        post(ticket["author"], f"{repository}/issues", **values)
        if ticket["label"]:
            post("ada", f"{repository}/issues/{ticket['number']}/labels", labels=[ids[ticket["label"]]])


def _gitea(home):
    return [home / "env/bin/gitea", "--work-path", home / "work", "--config", home / "work/app.ini"]


def _add_user(home, name):
    account = [
        "--username",
        name,
        "--email",
        f"{name}@example.org",
        "--random-password",
        "--must-change-password=false",
    ]
    return installing.run(*_gitea(home), "admin", "user", "create", *account, "--access-token").split()[-1]


def serve(home, port):
    return serving.process(home, port, *_gitea(home), "web", "--port", port)


def truth():
    records = [ticket | {"number": f"#{ticket['number']}"} for ticket in TICKETS]
    # With state=all, twenty to a page. Times are shown as "2 years ago", and so are left out.
    return Truth(contents.shown(records, "title", "number", "author", "label"), "title", script_requests=21)
