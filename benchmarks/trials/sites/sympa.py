"""The advanced search of a mailing list's public archive."""

import os
import re

from benchmarks.trials import contents, installing, mails, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Sympa 6.2.70",
    "server",
    "en",
    seeds=("error", "upgrade", "page"),
    start="/sympa/arcsearch_form/users",
    changes=r"\w+ /sympa/(subscribe|signoff|sendpasswd|requestpasswd|remove_arc|send_me)\b",
)
MESSAGES = mails.messages(420)
PERL = """
    dbi archive-zip mailtools mime-tools net-dns class-singleton datetime-format-mail file-nfslock net-cidr io-stringy
    cgi-fast intl mime-charset mime-encwords template xml-libxml html-stripscripts-parser html-tree html-format
    regexp-common dbd-sqlite3 file-copy-recursive net-netmask term-progressbar mime-lite-html unicode-linebreak
""".split()
PAGES = "fonts-font-awesome libjs-jquery libjs-jquery-migrate-1 libjs-jquery-ui libjs-jquery-minicolors".split()
FOLDERS = "etc/sympa/sympa etc/mail/sympa run/sympa var/spool/sympa var/lib/sympa/list_data var/lib/sympa/css".split()
SETTINGS = """domain lists.example.org
listmaster listmaster@example.org
wwsympa_url http://{host}/sympa
db_type SQLite
db_name {home}/sympa.sqlite
sendmail /bin/true
sendmail_aliases none
log_socket_type unix
"""
SERVER = """server.document-root = "{home}/usr/share/sympa/static_content"
server.bind = "{host}"
server.port = {port}
server.modules = ("mod_alias", "mod_fastcgi")
mimetype.assign = (".css" => "text/css", ".js" => "text/javascript")
alias.url = ("/static-sympa/" => server.document-root + "/", "/css-sympa/" => "{home}/var/lib/sympa/css/")
fastcgi.server = ("/sympa" => ((
  "bin-path" => "{home}/usr/lib/cgi-bin/sympa/wwsympa.fcgi", "socket" => "{home}/run/sympa/web.socket",
  "bin-environment" => ("SYMPALIB" => "{home}/usr/share/sympa/lib"), "check-local" => "disable", "max-procs" => 1
)))
"""


def build(home):
    """Debian's package would also set up a mail server, so only its files are taken."""
    installing.apt("mhonarc", "lighttpd", *PAGES, *(f"lib{name}-perl" for name in PERL))
    installing.run("cp", "-a", installing.unpacked("sympa=6.2.70*") / "usr", installing.emptied(home))
    _move_in(home)
    (home / "etc/sympa/sympa/sympa.conf").write_text(SETTINGS.format(home=home, host=serving.HOST))
    installing.copy_own_files("sympa", home)
    for message in MESSAGES:
        month = home / f"var/lib/sympa/arc/users@lists.example.org/{message['day'][:7]}/arctxt"
        month.mkdir(parents=True, exist_ok=True)
        (month / str(len([*month.iterdir()]) + 1)).write_bytes(bytes(mails.mail_of(message, "users@lists.example.org")))
    library = {"SYMPALIB": str(home / "usr/share/sympa/lib")}
    installing.run(home / "usr/lib/sympa/bin/sympa.pl", "--health_check", env=library)
    installing.run("perl", "-I", library["SYMPALIB"], home / "archive.pl")


def _move_in(home):
    for folder in FOLDERS:
        (home / folder).mkdir(parents=True)
    constants = home / "usr/share/sympa/lib/Sympa/Constants.pm"
    constants.write_text(re.sub(r"'(?=/)", f"'{home}", constants.read_text()).replace("'sympa'", "'root'"))
    # Links to hits would lack the port, which is not known until the site is served.
    program = home / "usr/lib/cgi-bin/sympa/wwsympa.fcgi"
    program.write_text(
        program.read_text().replace("get_url($list, 'arc')", "get_url($list, 'arc', authority => 'local')")
    )
    for link in [path for path in (home / "usr/share/sympa").rglob("*") if path.is_symlink() and not path.exists()]:
        target = os.path.realpath(link).removeprefix(str(home))
        link.unlink()
        link.symlink_to(target)


def serve(home, port):
    (home / "lighttpd.conf").write_text(SERVER.format(home=home, host=serving.HOST, port=port))
    return serving.process(home, port, "/usr/sbin/lighttpd", "-D", "-f", home / "lighttpd.conf")


def truth():
    return Truth(contents.shown(MESSAGES, "title", "author", "sent"), "title", script_requests=10)
