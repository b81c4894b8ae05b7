"""Time and peak memory of `formdiver report` on a generated store.

python benchmarks/report_speed.py [--records N] [--per-page N]
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from export_memory import records

from formdiver.engine.base.clock import now
from formdiver.engine.jobs.job import prepare
from formdiver.engine.store import Store
from formdiver.engine.store.search import enrol
from formdiver.engine.store.sharing import Counts, add_counts
from formdiver.forms.model import Outcome, Query, Record, Response, Step, Verdict

URL = "https://example.org/search"
PAGES_PER_QUERY = 5


def generate(path: Path, count: int, per_page: int) -> None:
    """Through the calls that a crawl makes, with no site behind them."""
    rows = (Record(row.pop("_id"), row, row.pop("_source")) for row in records(count))
    with Store(path, create=True) as store:
        store.begin_run({"delay": 1.0, "robots_ignored": False, "replay": False})
        search = enrol(store, URL, prepare(URL, {}).asked)
        while page := tuple(islice(rows, per_page)):
            word, number = divmod(search.pages, PAGES_PER_QUERY)
            step = Step(Query((("q", f"word{word}"),)), number + 1)
            outcome = Outcome(step, Response(Verdict.RESULTS), page, URL)
            search.add(outcome, len(page), None, now(), list(page[0].fields), {})
        search.describe(plan={"cap": None, "boxes": {"q": {}}, "slices": []})
        add_counts(store, Counts(requests=search.pages))
        store.end_run("budget", "the generated records ran out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--per-page", type=int, default=25)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        db, report = Path(folder, "crawl.db"), Path(folder, "report.html")
        generate(db, arguments.records, arguments.per_page)
        started = time.monotonic()
        subprocess.run([Path(sys.executable).with_name("formdiver"), "report", db, "-o", report, "-q"], check=True)
        seconds, used = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        print(f"store {db.stat().st_size / 1e6:.0f} MB, report {report.stat().st_size / 1e6:.1f} MB")
        print(f"{seconds:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, {peak:.0f} MB at the peak")


if __name__ == "__main__":
    main()
