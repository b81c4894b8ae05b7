"""Whether a page costs a discovery, or a refresh, more CPU at ten times the size.

    python -m benchmarks.speed.growth [discovery] [crawl] [sweep] [lookup] [--size N] [--rounds N]

Each is run on a small site, at the size, and at ten times the size. What the small site costs, which is mostly start-up
and learning, is taken off the other two. Every site but the sweep's changes before it is refreshed. The smaller sites
are run again and again beside the largest, refreshes beside refreshes, and each figure is the mean of its runs.
"""

import argparse
import random
from contextlib import ExitStack
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from shutil import copytree, rmtree
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.speed.measure import FORMDIVER, hold, measure
from benchmarks.speed.pairing import side_by_side
from fixtures.register import SYLLABLES
from fixtures.server import serve
from formdiver.engine import open_crawl

SMALL = 50
STORE = "store.db"
NOISE = 1.1  # between two runs of the same work
CHANGING = 10  # one page in so many
WORDS = [first + second + third for first in SYLLABLES for second in SYLLABLES for third in SYLLABLES[:8]]

LETTERS, DIGITS = str.maketrans("0123456789", "bfhjkqvwxz"), str.maketrans("bfhjkqvwxz", "0123456789")


class Sample(NamedTuple):
    requests: float
    cpu: float
    megabytes: float


class Site:
    def __init__(self, size):
        self.size, self.is_later = size, False

    def has_changed(self, number):
        return self.is_later and number % CHANGING == 3

    def table(self, numbers):
        staff = {number: number * 7919 % 977 + self.has_changed(number) for number in numbers}
        rows = (f"<tr><td>L{number:07}<td>{phrase(number, 3)}<td>{staff[number]}" for number in numbers)
        return f"<table><tr><th>Licence</th><th>Holder</th><th>Staff</th></tr>{''.join(rows)}</table>"


@cache
def phrase(number, length):
    return " ".join(random.Random(number).choices(WORDS, k=length))


class Web(Site):
    """A tree with links across it. A page in five is on the topic, and one that changes links to a new one."""

    def __call__(self, hit):
        number = int(hit.path.rpartition("/")[2].translate(DIGITS) or 0)
        across = random.Random(number).sample(range(1, self.size), 8)
        linked = [one for one in (*range(4 * number + 1, 4 * number + 5), *across) if one < self.size]
        linked += [self.size + number] * (number < self.size and self.has_changed(number))
        links = "".join(f'<li><a href="{self.path(one)}">{self.title(one)}</a>' for one in linked)
        text = f"{self.title(number)} {phrase(-number, 80)} " + "spring water " * 4 * (number % 5 == 0)
        return f"<!doctype html><title>{self.title(number)}</title><h1>{self.title(number)}</h1><p>{text}<ul>{links}"

    def path(self, number):
        """Numbered pages that say nothing new would be given up as a trap."""
        return f"/{WORDS[number % 7]}/{str(number).translate(LETTERS)}"

    def title(self, number):
        return phrase(number, 3) + " spring water" * (number % 5 == 0)

    def command(self, url, folder):
        return "discover", url, "--topic", "spring water", "--max-pages", 2 * self.size, "--max-depth", 50

    def check(self, summary):
        return summary["discovery"]["pages"] == self.size + self.is_later * self.size // CHANGING


class Towns(Site):
    """Each town of a menu has a page of licences. Every other town that changes gains one."""

    def __call__(self, hit):
        if hit.path == "/":
            towns = "".join(f"<option>Town {town}" for town in range(self.size))
            menu = f'<label>Town <select name="town" required><option value="">Choose{towns}</select></label>'
            return f'<!doctype html><title>Licences</title><form action="/find">{menu}<button>Search</button></form>'
        if not (town := hit.values().get("town")):
            return "<p>Please select a town.</p>"
        numbers = self.licences(int(town.removeprefix("Town ")))
        return f"<!doctype html><title>Licences</title><p>{len(numbers)} results found.</p>{self.table(numbers)}"

    def licences(self, town):
        return range(20 * town, 20 * town + 3 + town % 9 + self.has_changed(town))

    def command(self, url, folder):
        return "crawl", url

    def check(self, summary):
        return summary["records"] == sum(len(self.licences(town)) for town in range(self.size))


class Dates(Site):
    """Licences by the day of issue, under a cap that holds two days."""

    ENDS = '<label>From <input type="date" name="a"></label><label>To <input type="date" name="b"></label>'
    FORM = f'<!doctype html><title>Licences</title><form action="/find">{ENDS}<button>Search</button></form>'
    FIRST, A_DAY, CAP = date(1990, 1, 1), 4, 12

    def __call__(self, hit):
        if hit.path == "/":
            return self.FORM
        ends = (hit.values().get(name) or default for name, default in (("a", "1900-01-01"), ("b", "2100-01-01")))
        first, last = ((date.fromisoformat(end) - self.FIRST).days for end in ends)
        numbers = range(self.A_DAY * max(first, 0), self.A_DAY * min(last + 1, 2 * self.size))
        rows = (f"<tr><td>L{one:07}<td>{phrase(one, 3)}<td>{self.issued(one)}" for one in numbers[: self.CAP])
        table = f"<table><tr><th>Licence</th><th>Holder</th><th>Issued</th></tr>{''.join(rows)}</table>"
        return self.FORM + (f"<p>{len(numbers)} results found.</p>{table}" if numbers else "<p>No licences found.</p>")

    def issued(self, number):
        return self.FIRST + timedelta(number // self.A_DAY)

    def command(self, url, folder):
        return "crawl", url

    def check(self, summary):
        return summary["records"] == 2 * self.size * self.A_DAY


class Licences(Site):
    FORM = '<!doctype html><title>Licences</title><form><label>Licence <input name="n"></label><button>Search</button>'

    def __call__(self, hit):
        number = (typed := hit.values().get("n", "")).removeprefix("L")
        if not number.isdecimal() or int(number) >= self.size:
            return f"{self.FORM}</form>" + "<p>No licences found.</p>" * bool(typed)
        return f"{self.FORM}</form><p>1 result</p>{self.table([int(number)])}"

    def command(self, url, folder):
        Path(folder, "list.csv").write_text("Licence\n" + "".join(f"L{number:07}\n" for number in range(self.size)))
        return "lookup", url, "--from", Path(folder, "list.csv")

    def check(self, summary):
        return summary["records"] == self.size and summary.get("changed", 0) == self.is_later * self.size // CHANGING


class Bench:
    """A site that is being served, and the store of its latest first run."""

    def __init__(self, site, stack):
        self.site, self._server = site, stack.enter_context(serve(site))
        self._folder = Path(stack.enter_context(TemporaryDirectory()))

    def first(self):
        rmtree(stored := self._folder / "first", ignore_errors=True)
        stored.mkdir()
        return self._sample(stored, *self.site.command(self._server.url, self._folder), "--db", stored / STORE)

    def later(self):
        self.site.is_later = True
        rmtree(copy := self._folder / "later", ignore_errors=True)
        copytree(self._folder / "first", copy)
        return self._sample(copy, "refresh", copy / STORE, "--all")

    def _sample(self, folder, *words):
        self._server.hits.clear()
        cost = measure(FORMDIVER, *words, "--delay", "0", "--browser", "never", "-q")
        if not self.site.check(summary := open_crawl(folder / STORE).summary):
            raise SystemExit(f"{words[0]} did not read the whole site: {summary}")
        return Sample(len(self._server.hits), cost.cpu, cost.megabytes)


def first_and_later(kind, sizes, rounds):
    """For the first runs and for the refreshes, the mean at each size."""
    with ExitStack() as stack:
        benches = [Bench(kind(size), stack) for size in sizes]
        return [list(map(mean, side_by_side(run, benches, rounds))) for run in (Bench.first, Bench.later)]


def mean(samples):
    return Sample(*map(fmean, zip(*samples, strict=True)))


def ratio(title, small, *larger):
    each = [1000 * (one.cpu - small.cpu) / (one.requests - small.requests) for one in larger]
    for one, cpu in zip(larger, each, strict=True):
        print(f"{title}, {one.requests:,.0f} requests: {cpu:.1f} ms of CPU each, {one.megabytes:.0f} MB", flush=True)
    return f"{title}, CPU for a page at ten times the size", each[1] / each[0], NOISE


def main():
    kinds = {"discovery": Web, "crawl": Towns, "sweep": Dates, "lookup": Licences}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kinds", nargs="*")
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    marks = []
    for name in given.kinds or kinds:
        first, later = first_and_later(kinds[name], (SMALL, given.size, 10 * given.size), given.rounds)
        own = ratio(name, *first)
        marks += [*[own] * (name == "discovery"), ratio(f"refresh of a {name}", *later)]
    hold(*marks)


if __name__ == "__main__":
    main()
