"""The simple search of a public help desk, read as a guest."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Request Tracker 5.0.3",
    "server",
    "en",
    seeds=("error", "open", "resolved"),  # the page says that closed tickets are left out unless their status is typed
    start="/Search/Simple.html",
    changes=r"(PUT|PATCH|DELETE) |POST /(Ticket|Prefs|Admin|Search/Bulk)|GET /.*[?&;]Action=(Take|Steal)|GET /.*Toggle",
)
TICKETS = [
    {
        "id": ticket["number"],
        "Subject": ticket["title"],
        "Status": "resolved" if ticket["is_closed"] else "open" if ticket["number"] % 3 else "new",
        "Queue": "Support" if ticket["number"] % 4 else "General",
        "Requestor": f"{ticket['author']}@example.org",
        "Created": f"{day} 10:30:00",
    }
    for tickets in [contents.tickets(330)]
    for ticket, day in zip(tickets, sorted(ticket["day"] for ticket in tickets), strict=True)
]


def _environment(home):
    return {"RT_HOME": str(home), "RT_SITE_CONFIG": f"{home}/RT_SiteConfig.pm", "RT_SITE_CONFIG_DIR": "/dev/null"}


def build(home):
    installing.apt("request-tracker5=5.0.3*", "rt5-db-sqlite", "rt5-standalone")
    installing.copy_own_files("request-tracker", installing.emptied(home))
    installing.run("rt-setup-database-5", "--action", "init", "--dba-password", "", env=_environment(home))
    installing.run("perl", home / "fill.pl", env=_environment(home), stdin=json.dumps(TICKETS))


def serve(home, port):
    command = ["plackup", "--server", "Starlet", "--max-workers", 2, "--listen", f"{serving.HOST}:{port}", "app.psgi"]
    return serving.process(home, port, *command, env=_environment(home) | {"PLACK_ENV": "deployment"})


def truth():
    # "active" and "inactive", fifty to a page. Times are shown as "2 years ago", and so are left out.
    records = [ticket | {"Requestor": f"<{ticket['Requestor']}>"} for ticket in TICKETS]
    return Truth(contents.shown(records, "id", "Subject", "Status", "Queue", "Requestor"), "Subject", script_requests=8)
