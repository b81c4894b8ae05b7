"""A mailing list's archive. MHonArc has no search of its own, so it has the usual one, Namazu, with its stock pages."""

import mailbox

from benchmarks.trials import contents, installing, mails, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "MHonArc 2.6.19, Namazu 2.0.21", "server", "en", seeds=("error", "upgrade", "page"), start="/cgi-bin/namazu.cgi"
)
MESSAGES = mails.messages(480)
SETTINGS = """Index {home}/index
Template {home}/index
Replace {home}/www/ /
Lang C
Logging off
"""
SERVER = """server.document-root = "{home}/www"
server.bind = "{host}"
server.port = {port}
server.modules = ("mod_cgi", "mod_setenv")
cgi.assign = (".cgi" => "")
setenv.add-environment = ("NAMAZURC" => "{home}/namazurc")
"""


def build(home):
    installing.apt("mhonarc=2.6.19*", "namazu2=2.0.21*", "namazu2-index-tools=2.0.21*", "lighttpd")
    installing.emptied(home)
    box = mailbox.mbox(home / "users.mbox")
    for message in MESSAGES:
        box.add(mails.mail_of(message, "users@example.org"))
    box.close()
    archive = installing.emptied(home / "www/users")
    installing.run("mhonarc", "-quiet", "-outdir", archive, home / "users.mbox")
    installing.run("mknmz", "--mhonarc", "--output-dir", installing.emptied(home / "index"), archive, env={"LANG": "C"})
    (installing.emptied(home / "www/cgi-bin") / "namazu.cgi").symlink_to("/usr/lib/cgi-bin/namazu.cgi")
    (home / "namazurc").write_text(SETTINGS.format(home=home))


def serve(home, port):
    (home / "lighttpd.conf").write_text(SERVER.format(home=home, host=serving.HOST, port=port))
    return serving.process(home, port, "/usr/sbin/lighttpd", "-D", "-f", home / "lighttpd.conf")


def truth():
    # The form; then "+subject:/./" lists them all, a hundred to a page. Scores and snippets are left out.
    return Truth(contents.shown(MESSAGES, "title", "author", "sent"), "title", script_requests=6)
