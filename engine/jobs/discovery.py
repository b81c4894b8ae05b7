"""What the user asked of a discovery, checked and with its files read, before anything is sent or written."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from runpy import run_path
from typing import Literal, cast

from ...forms.linking.outline import outline_of
from ...forms.linking.visits import PastCrawl, Strategy
from ...forms.model import Page, Request
from ...forms.parser import UnreadablePage, parse
from ...lvs.relevance import MEASURES, Terms, Topic, example_query, word_queries
from ..base.errors import FormdiverError, UsageError
from ..frontier import strategies
from ..frontier.strategies.base import built_in
from ..store import Store
from ..store.store_address import StoreAddress, store_address
from ..store.web import VisitStatus, WebStore
from .command_line import command_words
from .job import DiscoverJob, check_outputs, prepare
from .options import CommonOptions, File, Options, Words, count_in, refuse_unknown, words_in

MAX_DEPTH = 20


class DiscoveryOptions(CommonOptions, total=False):
    """The flags of `formdiver discover`."""

    topic: str | None
    example: File | Sequence[File] | None
    relevance: str | None
    strategy: str | Strategy | None
    train: File | Sequence[File] | None
    within: Literal["host", "domain"] | None
    include: Words | None
    exclude: Words | None
    sitemaps: bool
    max_depth: int | None
    max_pages: int | None
    harvest: bool


def prepare_discovery(urls: Words, options: DiscoveryOptions) -> DiscoverJob:
    refuse_unknown(options, DiscoveryOptions)
    if not urls and not options.get("sites") and not options.get("replay"):
        raise UsageError("give an address to start from, a list with --sites, or a capture with --replay")
    if options.get("max_records") and not options.get("harvest"):
        raise UsageError("--max-records limits a harvest, so it needs --harvest")
    if options.get("per_site") and not options.get("harvest"):
        raise UsageError("--per-site parts the records of a harvest, so it needs --harvest")
    depth = count_in(options.get("max_depth"), "--max-depth", least=0)
    topic, chosen = _topic(options), options.get("strategy") or strategies.DEFAULT
    asked = {
        "topic": options.get("topic") or "",
        "terms": topic.queries,
        "relevance": topic.measure,
        "strategy": chosen if isinstance(chosen, str) else type(chosen).__qualname__,
        "within": _one_of(options.get("within") or "domain", ("host", "domain"), "--within"),
        "include": _patterns(options.get("include"), "--include"),
        "exclude": _patterns(options.get("exclude"), "--exclude"),
        "max_depth": MAX_DEPTH if depth is None else depth,
        "replay": bool(options.get("replay")),
    }
    trained = options.get("train")
    stores = [store_address(db) for db in ([trained] if isinstance(trained, str | PathLike) else trained or ())]
    strategy, max_pages = _strategy(chosen, topic, stores), count_in(options.get("max_pages"), "--max-pages")
    shared = {name: value for name, value in options.items() if name in CommonOptions.__annotations__}
    command = command_words("discover", urls, {**options, "strategy": options.get("strategy") and asked["strategy"]})
    job = replace(prepare(urls, cast(Options, shared), asked), max_pages=max_pages, command=command)
    check_outputs(job, [*_paths(options.get("example")), *(store.path for store in stores if store.path)])
    sitemaps, harvest = options.get("sitemaps", False), options.get("harvest", False)
    return DiscoverJob(**vars(job), settings=asked, topic=topic, strategy=strategy, sitemaps=sitemaps, harvest=harvest)


def _topic(options: DiscoveryOptions) -> Topic:
    words, examples = options.get("topic") or "", _paths(options.get("example"))
    queries = [*word_queries(words), *filter(None, [example_query(map(_example_terms, examples))])]
    if not queries:
        problem = "the topic has no word to look for" if words or examples else "a topic is needed"
        raise UsageError(f"{problem}: give its words with --topic, or saved pages with --example")
    return Topic(queries, _one_of(options.get("relevance") or "bm25", list(MEASURES), "--relevance"), words=words)


def _example_terms(path: Path) -> Terms:
    try:
        url = path.absolute().as_uri()
        return outline_of(parse(Page(Request(url), url, 200, "text/html", path.read_bytes()))).terms
    except (OSError, UnreadablePage) as error:
        raise UsageError(f"cannot read the example {path}: {getattr(error, 'strerror', None) or error}") from None


def _strategy(chosen: str | Strategy, topic: Topic, stores: list[StoreAddress]) -> Strategy:
    if stores and chosen not in strategies.TRAINED:
        raise UsageError(f"--train serves only these strategies: {', '.join(strategies.TRAINED)}")
    if not stores and chosen in strategies.TRAINED:
        raise UsageError(f"{chosen} learns from an earlier discovery: give its store with --train DB, or use online")
    if isinstance(chosen, str) and ":" not in chosen:
        return built_in(_one_of(chosen, strategies.NAMES, "--strategy"), topic, list(map(past_crawl, stores)))
    strategy = _own_strategy(chosen) if isinstance(chosen, str) else chosen
    if isinstance(strategy, type) or not callable(getattr(strategy, "rank", None)):
        raise UsageError(f"the strategy must be an object with a method rank(visit), and {chosen!r} is not")
    return strategy


def _own_strategy(reference: str) -> Strategy:
    source, _, name = reference.rpartition(":")
    try:
        names = run_path(source) if source.endswith(".py") else vars(import_module(source))
    except (OSError, ImportError, SyntaxError, ValueError) as error:
        raise UsageError(f"cannot load the strategy {reference}: {error}") from None
    if not callable(names.get(name)):
        raise UsageError(f"cannot load the strategy {reference}: {source} has no class {name!r}")
    return cast(Strategy, names[name]())


def past_crawl(place: StoreAddress) -> PastCrawl:
    try:
        with Store(place) as store:
            web = WebStore(store)
            with web.reading():
                asked, visits = web.asked(), [one.visit for _, one in web.sightings() if one.status is VisitStatus.READ]
    except FormdiverError as error:
        raise UsageError(f"--train: {error}") from None
    if not asked or not any(visit.relevant for visit in visits):
        raise UsageError(f"--train: {place} holds no discovery that found a relevant page, so it has nothing to teach")
    topic = Topic(asked["terms"], asked["relevance"], words=asked["topic"])
    for visit in visits:
        topic.seen.add(visit.terms)
    return PastCrawl(topic, visits)


def _paths(files: File | Sequence[File] | None) -> list[Path]:
    return [Path(file).expanduser() for file in ([files] if isinstance(files, str | PathLike) else files or ())]


def _patterns(given: Words | None, flag: str) -> list[str]:
    try:
        return [re.compile(pattern).pattern for pattern in words_in(given)]
    except re.error as error:
        raise UsageError(f"{flag} takes a regular expression, and {error.pattern!r} is not one: {error.msg}") from None


def _one_of(name: str, names: Sequence[str], flag: str) -> str:
    if name not in names:
        raise UsageError(f"{flag} must be one of {', '.join(names)}, not {name!r}")
    return name
