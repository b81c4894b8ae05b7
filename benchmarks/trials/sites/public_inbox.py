"""A mailing list's archive, whose hits are lines of preformatted text. Not blind."""

import hashlib
from datetime import datetime
from email.message import EmailMessage

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("public-inbox 1.9.0", "server", "en", seeds=("error", "upgrade", "page"), start="/users/")
LIST_ADDRESS = "users@example.org"
MESSAGES = [ticket | {"author": ticket["author"].title()} for ticket in contents.tickets(520)]


def _environment(home):
    return {"PI_CONFIG": f"{home}/config", "HOME": str(home)}


def build(home):
    installing.apt("public-inbox=1.9.0*", "libsearch-xapian-perl", "libplack-perl", "libdbd-sqlite3-perl")
    installing.emptied(home)
    inbox = ["users", home / "users", "http://example.org/users", LIST_ADDRESS]
    installing.run("public-inbox-init", *inbox, env=_environment(home))
    commits = "".join(map(_commit, sorted(MESSAGES, key=lambda message: message["day"])))
    installing.run("git", "--git-dir", home / "users", "fast-import", stdin=commits)
    installing.run("public-inbox-index", home / "users", env=_environment(home))


def _commit(message):
    """An inbox is a git repository with a commit for each mail, which is filed by the hash of its id."""
    identity = f"{message['number']}@example.org"
    sent = datetime.fromisoformat(f"{message['day']}T10:30Z")
    mail = EmailMessage()
    mail["From"] = f"{message['author']} <{message['author'].lower()}@example.org>"
    mail["To"], mail["Subject"], mail["Date"], mail["Message-ID"] = (
        LIST_ADDRESS,
        message["title"],
        sent,
        f"<{identity}>",
    )
    mail.set_content(message["body"], cte="quoted-printable")
    name, text = hashlib.sha1(identity.encode()).hexdigest(), mail.as_string()
    header = f"commit refs/heads/master\ncommitter users <{LIST_ADDRESS}> {sent.timestamp():.0f} +0000\ndata 0\n"
    return f"{header}M 100644 inline {name[:2]}/{name[2:]}\ndata {len(text)}\n{text}\n"


def serve(home, port):
    command = ["public-inbox-httpd", "--listen", f"{serving.HOST}:{port}", "--worker-processes", 0]
    return serving.process(home, port, *command, env=_environment(home))


def truth():
    records = [message | {"sent": f"{message['day']} 10:30 UTC"} for message in MESSAGES]
    # A range of dates lists them all, two hundred to a page.
    return Truth(contents.shown(records, "title", "author", "sent"), "title", script_requests=3)
