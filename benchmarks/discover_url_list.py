"""What choosing the next address costs as the URL list grows, and the memory that it takes.

python benchmarks/discover_url_list.py [--hosts N]

A choice hands out the best address and closes it. It is timed alone, and with the ten new links that a page brings.
"""

from __future__ import annotations

import argparse
import resource
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from formdiver.engine.frontier.canonical import host_of
from formdiver.engine.frontier.url_list import UrlList
from formdiver.engine.store import Store
from formdiver.engine.store.web import WebStore

SIZES = (10_000, 1_000_000)
ROUNDS, CHOICES, LINKS = 15, 20, 10


class Crowd:
    def __init__(self, store: Store, hosts: int, size: int) -> None:
        self._web, self._hosts, self._random = WebStore(store), hosts, Random(0)
        self._size, rows = size, self._web.addresses
        with self._web.transaction():  # straight into the rows and in their order, which only saves waiting
            rows.meet((url, url, host_of(url), 1) for url in map(self._url, range(size)))
            rows.rank({url: self._random.random() for url in map(self._url, range(size))}, 1)
        self._urls = UrlList(20, rows)
        self._urls.open()

    def _url(self, number: int) -> str:
        return f"https://host{number * self._hosts // self._size}.example.org/archive/{number:07}/page.html"

    def _meet(self, count: int) -> None:
        draw = self._random.randrange
        urls = [f"{self._url(draw(self._size))}?id={draw(10**9)}" for _ in range(count)]
        self._urls.add(urls, 1)
        self._urls.rank({url: self._random.random() for url in urls})

    def choose(self, links: int) -> float:
        """Microseconds of CPU for each choice, its transaction included."""
        started = time.process_time()
        for _ in range(CHOICES):
            waiting = self._urls.pop()
            assert waiting
            with self._web.transaction():
                self._urls.close(waiting.url)
                self._meet(links)
        return 1e6 * (time.process_time() - started) / CHOICES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=20)
    hosts = parser.parse_args().hosts
    with (
        TemporaryDirectory() as folder,
        Store(Path(folder, "small.db"), create=True) as small,
        Store(Path(folder, "large.db"), create=True) as large,
    ):
        crowds = [Crowd(store, hosts, size) for store, size in zip((small, large), SIZES, strict=True)]
        for name, links in (("choosing alone", 0), (f"with {LINKS} new links", LINKS)):
            rounds = [
                [crowd.choose(links) for crowd in crowds] for _ in range(ROUNDS)
            ]  # in turn, so both meet one load
            few, many = map(median, zip(*rounds, strict=True))
            print(f"{name}: {few:.0f} µs at {SIZES[0]:,}, {many:.0f} µs at {SIZES[1]:,}, ratio {many / few:.2f}")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
