"""The messages of a mailing list's archive, oldest first."""

from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime

from benchmarks.trials import contents


def messages(count):
    return [
        ticket
        | {
            "author": f"{ticket['author'].title()} <{ticket['author']}@example.org>",
            "sent": format_datetime(datetime.fromisoformat(f"{ticket['day']}T10:30Z")),
        }
        for ticket in sorted(contents.tickets(count), key=lambda ticket: ticket["day"])
    ]


def mail_of(message, to):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"], mail["Date"] = message["author"], to, message["title"], message["sent"]
    mail["Message-ID"] = f"<{message['number']}@example.org>"
    mail.set_content(message["body"], cte="quoted-printable")
    return mail
