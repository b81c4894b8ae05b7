"""Measures look-ups.

python -m benchmarks.lookups --seeds 0:200      real and absent values at generated sites
python -m benchmarks.lookups --show 17          one site's requests and first rows
python -m benchmarks.lookups --rows 100000      peak memory, beside that for a hundredth and a tenth of the rows
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from fixtures.generated.looking_up import check
from fixtures.generated.traits import Traits
from fixtures.marks import LEAST_FIELDS
from fixtures.server import serve
from formdiver.engine import open_crawl
from formdiver.engine.base.tuning import tune_collector

FORM = (
    '<!doctype html><title>Licences</title><form><label>Licence <input name="n"></label><button>Search</button></form>'
)


def survey(sites):
    right = silent = 0
    for traits in sites:
        checked = check(traits)
        silent += bool(checked.wrong)
        if checked.wrong or checked.unanswered or checked.fields < LEAST_FIELDS:
            counts = f"{len(checked.wrong)} wrong, {len(checked.unanswered)} unanswered, fields {checked.fields:.2f}"
            print(f"seed {traits.seed}: {counts}", *[*checked.wrong, *checked.unanswered][:1], flush=True)
        else:
            right += 1
    print(f"\n{right} of {len(sites)} sites have every row right; {silent} have a wrong row that does not say so")


def show(traits):
    checked = check(traits)
    print(traits, *(unquote(hit.target + " " + hit.body.decode("latin-1")[-200:]) for hit in checked.hits), sep="\n")
    print(*checked.rows[:6], *checked.wrong, *checked.unanswered, sep="\n")


def licences(hit):
    """Nine numbers in ten are a licence's."""
    if not (number := hit.values().get("n")):
        return FORM
    if not number.isdecimal() or number.endswith("7"):
        return f"{FORM}<p>No licences found.</p>"
    holder = "".join("bakelimuno"[int(digit)] for digit in number[::-1]).title() + " Trading Company"
    cells = f'<td><a href="/licence/{number}">{number}</a></td><td>{holder}</td><td>Active</td>'
    return (
        f"{FORM}<p>1 result</p><table><tr><th>Licence</th><th>Holder</th><th>Status</th></tr><tr>{cells}</tr></table>"
    )


def memory(count, most):
    """Of a process of its own, from reading the list to writing the table."""
    with TemporaryDirectory() as folder, serve(licences) as server:
        rows = (f"{number:08},Supplier number {number} of the county\n" for number in range(count))
        Path(folder, "list.csv").write_text("Licence,Remark\n" + "".join(rows))
        flags = "--from list.csv --db l.db -o out.csv --delay 0 --browser never -q --max-requests".split()
        command = [Path(sys.executable).with_name("formdiver"), "lookup", server.url, *flags, str(most or 2 * count)]
        with subprocess.Popen(command, cwd=folder) as process:
            usage = os.wait4(process.pid, 0)[2]
        summary = open_crawl(Path(folder, "l.db")).summary
    figures = f"{usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
    print(f"{count:,} rows: {figures}, {summary['requests']:,} requests, {summary['lookups']}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", default="0:200")
    parser.add_argument("--show", type=int)
    parser.add_argument("--rows", type=int)
    parser.add_argument("--requests", type=int, help="a budget for each run of --rows")
    parser.add_argument("--with", dest="traits", nargs="*", default=[], metavar="TRAIT=VALUE")
    given = parser.parse_args()
    traits = dict(text.split("=") for text in given.traits)
    tune_collector()
    if given.rows:
        for count in (given.rows // 100, given.rows // 10, given.rows):
            memory(count, given.requests)
    elif given.show is not None:
        show(Traits.drawn(given.show).but(**traits))
    else:
        survey([Traits.drawn(seed).but(**traits) for seed in range(*map(int, given.seeds.split(":")))])


if __name__ == "__main__":
    main()
