"""How many of a topic's pages each link strategy finds, given twice as many fetches as there are such pages.

python -m benchmarks.discover --cache DIR [--root DIR] [--set NAME] [--scrapy PYTHON] [--plot FILE.svg] [STRATEGY ...]

The sites are Debian's packages, named in discover_topics.toml. The crawls use the product's own explorer, URL list and
strategies; only the fetching and parsing of a page is shared between them. --live runs `discover` itself instead.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from math import ceil
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.discover_plot import plot
from benchmarks.discover_sites import BASE, CASES, PLAN, Case, Site, serving
from formdiver.engine import discover
from formdiver.engine.discovery.explorer import Explorer
from formdiver.engine.frontier.bounds import Bounds
from formdiver.engine.frontier.strategies import NAMES, TRAINED
from formdiver.engine.frontier.strategies.base import BuiltIn, built_in
from formdiver.engine.frontier.url_list import UrlList
from formdiver.engine.jobs.discovery import MAX_DEPTH, past_crawl
from formdiver.engine.store.web import VisitStatus
from formdiver.forms.linking.outline import Outline
from formdiver.forms.linking.visits import PastCrawl
from formdiver.lvs.relevance import Topic, word_queries
from formdiver.lvs.stems import stem_set

TRAINING_PAGES, STEPS = 200, 20
SCRAPY = "Scrapy, breadth-first"


def crawl(site: Site, case: Case, strategy: str, pasts: list[PastCrawl], budget: int, measure: str) -> list[str]:
    return follow(site.outline, BASE + case.start, built_in(strategy, topic_of(case.words, measure), pasts), budget)


def topic_of(words: str, measure: str = "bm25") -> Topic:
    return Topic(word_queries(words), measure, words=words)


def follow(read: Callable[[str], Outline | None], start: str, strategy: BuiltIn, budget: int) -> list[str]:
    explorer = Explorer(strategy.topic, strategy, Bounds([BASE]), UrlList(MAX_DEPTH))
    explorer.start_from([start])
    fetched: list[str] = []
    while len(fetched) < budget and (waiting := explorer.urls.pop()):
        outline = read(waiting.url)
        status = VisitStatus.READ if outline else VisitStatus.UNUSABLE
        explorer.enter(explorer.judge(waiting, outline or Outline(), waiting.url, status))
        fetched.append(waiting.url)
    return fetched


def crawl_live(site: Site, case: Case, strategy: str, stores: list[Path], budget: int, measure: str) -> list[str]:
    """In no particular order."""
    with TemporaryDirectory() as folder:
        found = discover(
            site.url + case.start,
            topic=case.words,
            strategy=strategy,
            train=stores,
            relevance=measure,
            max_pages=budget,
            delay=0,
            db=Path(folder, "crawl.db"),
        )
        found.export(nodes := Path(folder, "nodes.json"), table="nodes")
        return [node["url"].replace(site.url, BASE) for node in json.loads(nodes.read_bytes()) if "outcome" in node]


def crawl_with_scrapy(python: str, site: Site, start: str, budget: int) -> list[str]:
    command = [python, Path(__file__).with_name("discover_scrapy.py"), site.url + start, str(budget)]
    return subprocess.check_output(command, text=True, timeout=900).replace(site.url, BASE).split()


def training_stores(sites: dict[str, Site], cache: Path) -> list[Path]:
    """Breadth-first discoveries on a site that is not scored."""
    stores = {cache / f"training-{n}.db": case for n, case in enumerate(one for one in CASES if one.set == "training")}
    for store, case in stores.items():
        if not store.exists():
            start = sites[case.site].url + case.start
            discover(start, topic=case.words, strategy="breadth", max_pages=TRAINING_PAGES, delay=0, db=store)
    return list(stores)


def describe(site: Site, case: Case, wanted: set[str]) -> str:
    """How deep the pages lie, and how many have the topic's words in some anchor, over the whole site."""
    queries, depths, named = word_queries(case.words), {BASE + case.start: 0}, set()
    for url in (queue := [BASE + case.start]):
        for anchor in (site.outline(url) or Outline()).anchors:
            if anchor.url.startswith(BASE) and anchor.url.endswith(".html") and anchor.url not in depths:
                depths[anchor.url] = depths[url] + 1
                queue.append(anchor.url)
            if anchor.url in wanted and any(query.keys() <= stem_set(anchor.text) for query in queries):
                named.add(anchor.url)
    depth = median(depths[url] for url in wanted & depths.keys())
    return f"{case.words}: {len(wanted)} pages, median depth {depth}, {len(named)} named"


def harvest_rates(fetched: list[str], wanted: set[str]) -> list[float]:
    counts = (ceil(2 * len(wanted) * step / STEPS) for step in range(1, STEPS + 1))
    return [len(wanted.intersection(fetched[:count])) / count for count in counts]


def print_table(shares: dict[str, dict[Case, float]], cases: list[Case], by_topic: bool) -> None:
    groups = {name: [case for case in cases if case.set == name] for name in dict.fromkeys(one.set for one in cases)}
    main = next(iter(groups.values()))
    groups |= {site: [case for case in main if case.site == site] for site in dict.fromkeys(one.site for one in main)}
    groups |= {case.words: [case] for case in cases if by_topic}
    print("| Strategy |", " | ".join(groups), f"|\n|{' --- |' * (len(groups) + 1)}")
    for name, found in shares.items():
        print(f"| {name} |", " | ".join(f"{fmean(found[one] for one in group):.1%}" for group in groups.values()), "|")


def measure(asked: argparse.Namespace, sites: dict[str, Site], wanted: dict[Case, set[str]]) -> None:
    names = asked.strategies or NAMES
    stores = training_stores(sites, asked.cache) if set(names) & set(TRAINED) else []
    pasts = list(map(past_crawl, stores))
    orders: dict[str, dict[Case, list[str]]] = {name: {} for name in names}
    for name, (case, pages) in ((name, item) for name in names for item in wanted.items()):
        run, training = (crawl_live, stores) if asked.live else (crawl, pasts)
        training = training if name in TRAINED else []
        orders[name][case] = run(sites[case.site], case, name, training, 2 * len(pages), asked.relevance)
    if asked.scrapy:
        most = {(case.site, case.start): 2 * len(wanted[case]) for case in sorted(wanted, key=lambda c: len(wanted[c]))}
        crawls = {key: crawl_with_scrapy(asked.scrapy, sites[key[0]], key[1], budget) for key, budget in most.items()}
        orders[SCRAPY] = {case: crawls[case.site, case.start] for case in wanted}
    rates = {
        name: {case: harvest_rates(order[case], wanted[case]) for case in wanted} for name, order in orders.items()
    }
    shares = {name: {case: 2 * curve[-1] for case, curve in curves.items()} for name, curves in rates.items()}
    main = [case for case in wanted if case.set == next(iter(wanted)).set]
    ranked = sorted(shares, key=lambda name: -fmean(shares[name][case] for case in main))
    print_table({name: shares[name] for name in ranked}, list(wanted), asked.by_topic)
    if asked.plot:
        curves = {name: [fmean(rates[name][case][step] for case in main) for step in range(STEPS)] for name in ranked}
        asked.plot.write_text(plot(curves), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("strategies", nargs="*", metavar="STRATEGY")
    parser.add_argument("--cache", type=Path, required=True, help="keeps read pages and the training crawls")
    parser.add_argument("--root", type=Path, default=Path("/"), help="where the packages are unpacked")
    parser.add_argument("--set", action="append", choices=sorted({case.set for case in CASES} - {"training"}))
    parser.add_argument("--relevance", default="bm25")
    parser.add_argument("--scrapy", metavar="PYTHON", help="an interpreter that has Scrapy")
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--by-topic", action="store_true")
    parser.add_argument("--describe", action="store_true", help="only describe the topics")
    asked = parser.parse_args()
    asked.cache.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        sites = {name: stack.enter_context(serving(name, asked.root, asked.cache)) for name in PLAN["sites"]}
        cases = (case for case in CASES if case.set in (asked.set or ("scored", "hidden", "unnamed", "worded")))
        wanted = {case: sites[case.site].pages_of(case) for case in cases}
        if asked.describe:
            print(*(describe(sites[case.site], case, pages) for case, pages in wanted.items()), sep="\n")
        else:
            measure(asked, sites, wanted)


if __name__ == "__main__":
    main()
