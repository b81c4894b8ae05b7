"""How a crawl scales with records, with a page's length and with concurrency, and how soon `--help` answers.

python -m benchmarks.speed.scaling [records] [page] [concurrency] [help]
"""

import sys
import time
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import orjson

from benchmarks.speed.measure import FORMDIVER, hold, measure
from benchmarks.speed.pairing import side_by_side
from fixtures.server import serve

COLUMNS = ("Number", "Name", "Town", "Staff", "Sites", "Capital", "Class")


def firm(n, town=0):
    return f"R{n:07}", f"Firm {n * 7919 % 10007}", f"Town {town}", *map(str, (n % 977, n % 31, n * 3, n % 7))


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
        cells = (firm(n, town) for n in found[page * per_page :][:per_page])
        rows = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in cells)
        head = "".join(f"<th>{name}</th>" for name in COLUMNS)
        onwards = f'<a href="/find?town={asked["town"]}&page={page + 1}">Next page</a>' * (
            (page + 1) * per_page < len(found)
        )
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
        return f"{form}<p>{len(found):,} results</p>{table}{onwards}"

    return site


def crawl(size, towns, per_page, *flags, latency=0.0):
    with serve(register(size, towns, per_page, latency)) as server, TemporaryDirectory() as folder:
        db, out = Path(folder, "crawl.db"), Path(folder, "out.jsonl")
        cost = measure(FORMDIVER, "crawl", server.url, "--delay", "0", "-q", "--db", db, "-o", out, *flags)
        with out.open("rb") as lines:
            table = sorted(tuple(map(orjson.loads(line).get, COLUMNS)) for line in lines)
    if table != [firm(n, n % towns) for n in range(size)]:
        raise SystemExit(f"the {len(table):,} records are not the site's {size:,}")
    return cost


def one_list(size):
    return crawl(size, 1, 100, "--browser", "never")


def records():
    each, sizes = [], (50_000, 500_000)
    for size, costs in zip(sizes, side_by_side(one_list, sizes, rounds=2), strict=True):
        cost = max(costs, key=lambda one: one.megabytes)
        each.append(1e6 * fmean(one.cpu for one in costs) / size)
        print(f"{size:,} records: {each[-1]:.0f} µs of CPU each, {cost.megabytes:.0f} MB", flush=True)
    hold(("CPU for each record, 500,000 against 50,000", each[1] / each[0], 1.1), ("MB", cost.megabytes, 300))


def page():
    cost = crawl(50_000, 1, 50_000, "--browser", "never")
    hold(("CPU seconds for a page of 50,000 rows", cost.cpu, 10), ("MB", cost.megabytes, 400))


def concurrency():
    one, eight = (crawl(12_000, 300, 20, "--concurrency", count, latency=0.1).seconds for count in (1, 8))
    print(
        f"0.1 s of latency: {one:.1f} s one at a time, {eight:.1f} s eight at a time, {one / eight:.1f} times as fast"
    )


def help_time():
    print(f"--help: {median(measure(FORMDIVER, '--help').seconds for _ in range(9)):.2f} s")


if __name__ == "__main__":
    parts = {"records": records, "page": page, "concurrency": concurrency, "help": help_time}
    for name in sys.argv[1:] or parts:
        parts[name]()
