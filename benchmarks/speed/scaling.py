"""How a crawl scales with records and with concurrency, and how soon `--help` answers.

python -m benchmarks.speed.scaling [records] [concurrency] [help]
"""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed.measure import FORMDIVER, measure
from fixtures.server import serve
from formdiver.engine import open_crawl


def register(size, towns, per_page, latency=0.0):
    """With more than one town, one must be chosen, so that the queries are independent."""
    options = "".join(f"<option>Town {town}</option>" for town in range(towns))
    form = f'<form action="/find"><label>Town <select name="town"><option value="">Any{options}</select></label>'
    form += "<button>Search</button></form>"

    def site(hit):
        time.sleep(latency)
        asked = hit.values()
        if hit.path != "/find":
            return form if hit.path == "/" else None
        if towns > 1 and not asked["town"]:
            return f"{form}<p>Please select a town.</p>"
        town, page = int(asked["town"].removeprefix("Town ") or 0), int(asked.get("page", 0))
        found = range(town, size, towns)
        cells = (
            (f"R{n:07}", f"Firm {n * 7919 % 10007}", f"Town {town}", n % 977, n % 31, n * 3, n % 7)
            for n in found[page * per_page :][:per_page]
        )
        rows = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in cells)
        head = "".join(f"<th>{name}</th>" for name in ("Number", "Name", "Town", "Staff", "Sites", "Capital", "Class"))
        onwards = f'<a href="/find?town={asked["town"]}&page={page + 1}">Next page</a>' * (
            (page + 1) * per_page < len(found)
        )
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
        return f"{form}<p>{len(found):,} results</p>{table}{onwards}"

    return site


def crawl(site, size, *flags):
    with serve(site) as server, TemporaryDirectory() as folder:
        db, out = Path(folder, "crawl.db"), Path(folder, "out.jsonl")
        cost = measure(FORMDIVER, "crawl", server.url, "--delay", "0", "-q", "--db", db, "-o", out, *flags)
        if (found := open_crawl(db).summary["records"]) != size:
            raise SystemExit(f"{found} records of {size}")
    return cost


def records():
    for size in (50_000, 500_000):
        cost = crawl(register(size, 1, 100), size, "--browser", "never")
        each = f"{1e6 * cost.seconds / size:.0f} µs a record ({1e6 * cost.cpu / size:.0f} of CPU)"
        print(f"{size:,} records: {each}, {cost.megabytes:.0f} MB", flush=True)


def concurrency():
    site = register(12_000, 300, 20, latency=0.1)
    one, eight = (crawl(site, 12_000, "--concurrency", count).seconds for count in (1, 8))
    print(
        f"0.1 s of latency: {one:.1f} s one at a time, {eight:.1f} s eight at a time, {one / eight:.1f} times as fast"
    )


def help_time():
    print(f"--help: {median(measure(FORMDIVER, '--help').seconds for _ in range(9)):.2f} s")


if __name__ == "__main__":
    parts = {"records": records, "concurrency": concurrency, "help": help_time}
    for name in sys.argv[1:] or parts:
        parts[name]()
