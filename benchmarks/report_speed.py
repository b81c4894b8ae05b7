"""Time and peak memory of `formdiver report` on a generated store.

python benchmarks/report_speed.py [--records N] [--per-page N] [--sites N]
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from export_memory import records

from formdiver.engine.base.clock import now
from formdiver.engine.jobs.job import prepare
from formdiver.engine.store import SearchStore, Store
from formdiver.engine.store.search import enrol
from formdiver.engine.store.sharing import Counts, add_counts
from formdiver.forms.model import Coverage, Gap, Outcome, Query, Record, Response, Step, Verdict

PAGES_PER_QUERY = 5
MOST_MB = 5


def generate(path: Path, count: int, per_page: int, sites: int) -> None:
    """Through the calls that a crawl makes, with no site behind them."""
    rows = (Record(row.pop("_id"), row, row.pop("_source")) for row in records(count))
    with Store(path, create=True) as store:
        store.begin_run({"delay": 1.0, "robots_ignored": False, "replay": False})
        for number in range(sites):
            url = f"https://registers.district-{number}.example.org/public/licences/search"
            search = enrol(store, url, prepare(url, {}).asked)
            fill(search, islice(rows, count // sites), per_page)
            add_counts(store, Counts(requests=search.pages))
        store.end_run("budget", f"the budget of {count} records is spent")


def fill(search: SearchStore, rows: Iterator[Record], per_page: int) -> None:
    """Every site has a title and a gap, which is the most that a report says of one among many."""
    while page := tuple(islice(rows, per_page)):
        word, number = divmod(search.pages, PAGES_PER_QUERY)
        step = Step(Query((("q", f"word{word}"),)), number + 1)
        outcome = Outcome(step, Response(Verdict.RESULTS), page, search.url)
        search.add(outcome, len(page), None, now(), list(page[0].fields), {})
    cause = "more records match than the site will list, and no input splits this slice whole"
    search.describe(
        form={"title": f"Search the public register of licences | District Council {search.id}", "inputs": []},
        plan={"cap": None, "boxes": {"q": {}}, "slices": []},
        coverage=Coverage.unknown(cause, Gap("q=word0", cause, per_page, None)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--per-page", type=int, default=25)
    parser.add_argument("--sites", type=int, default=1, help="that share the records")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        db, report = Path(folder, "crawl.db"), Path(folder, "report.html")
        generate(db, arguments.records, arguments.per_page, arguments.sites)
        started = time.monotonic()
        subprocess.run([Path(sys.executable).with_name("formdiver"), "report", db, "-o", report, "-q"], check=True)
        seconds, used = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        print(f"store {db.stat().st_size / 1e6:.0f} MB, report {report.stat().st_size / 1e6:.1f} MB")
        print(f"{seconds:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, {peak:.0f} MB at the peak")
        if report.stat().st_size > MOST_MB * 1e6:
            sys.exit(f"the report is larger than {MOST_MB} MB")


if __name__ == "__main__":
    main()
