"""Full-text search of a repository's tickets. Not blind."""

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Fossil 2.21",
    "server",
    "en",
    seeds=("error", "upgrade", "page"),
    start="/search",
    changes=r"(POST|PUT|PATCH|DELETE) (?!/(login|search))",
)
TICKETS = contents.tickets(310)


def _environment(home):
    return {"FOSSIL_HOME": str(home), "USER": "ada"}


def build(home):
    def fossil(*words, stdin=""):
        installing.run("fossil", *words, cwd=home, env=_environment(home), stdin=stdin)

    installing.apt("fossil=1:2.21*")
    installing.emptied(home)
    fossil("init", "--project-name", "Bookings", "bookings.fossil")
    for ticket in TICKETS:
        fields = ["title", ticket["title"], "icomment", ticket["body"]]
        fossil("ticket", "add", "-R", "bookings.fossil", "--date-override", f"{ticket['day']} 10:30:00", *fields)
    fossil("fts-config", "enable", "t", "-R", "bookings.fossil")
    fossil("fts-config", "index", "on", "-R", "bookings.fossil")


def serve(home, port):
    command = ["fossil", "server", "--nojail", "--port", f"{serving.HOST}:{port}", "bookings.fossil"]
    return serving.process(home, port, *command, env=_environment(home))


def truth():
    # A hit is named by one link. Its snippet changes with the query, and so is left out.
    records = [{"name": "Ticket: {title} ({day} 10:30:00)".format(**ticket)} for ticket in TICKETS]
    return Truth(records, "name", script_requests=12)  # a hundred hits and no pager: one search for each kind of fault
