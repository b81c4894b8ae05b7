"""Installs, serves, crawls and scores the trials. Words after `--` go to formdiver, but never on a first run."""

import argparse
import asyncio
import json
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.trials import crawling, installing, trial
from benchmarks.trials.first_runs import FirstRuns, OutOfOrderError

OWN_COMMAND = Path(sys.executable).with_name("formdiver")


def run(options, extra_words):
    record = FirstRuns()
    command = Path(shutil.which(options.command) or sys.exit(f"There is no command {options.command}.")).absolute()
    is_first = options.name in record.waiting()
    if is_first:
        record.require_turn(options.name)
        if extra_words or command != OWN_COMMAND:
            sys.exit("A first run is made with this checkout's formdiver and its default settings.")
        commit = _clean_commit()
    with tempfile.TemporaryDirectory() as scratch:
        folder = installing.emptied(Path(options.keep or scratch) / options.name)
        figures = asyncio.run(crawling.crawl(options.name, command, folder, extra_words))
    if is_first:
        record.append(figures | {"commit": commit})
    print(json.dumps(figures, ensure_ascii=False))


def _clean_commit():
    root = trial.FOLDER.parents[1]
    if installing.run("git", "status", "--porcelain", "engine", "forms", "lvs", cwd=root):
        sys.exit("Commit your changes to formdiver first: a first run is recorded with its commit.")
    return installing.run("git", "rev-parse", "--short", "HEAD", cwd=root).strip()


async def serve(options):
    stopped = asyncio.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, stopped.set)
    async with crawling.served(options.name, options.port) as (address, _):
        print(address, flush=True)
        await stopped.wait()


def _parser():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trials", description=__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    running = verbs.add_parser("run", help="crawl and score one; a blind trial's first run is recorded")
    running.add_argument("--keep", metavar="DIR", help="leave the export, the truth and the requests in DIR/NAME")
    running.add_argument("--command", metavar="PATH", default=str(OWN_COMMAND), help="another formdiver")
    serving = verbs.add_parser("serve", help="serve one until Ctrl-C")
    serving.add_argument("--port", type=int)
    building = verbs.add_parser("build", help="install and fill one ahead of its run")
    for verb in (running, serving, building):
        verb.add_argument("name", choices=trial.names())
    passing = verbs.add_parser("pass-over", help="record that the next blind trial cannot be installed")
    passing.add_argument("name")
    passing.add_argument("reason")
    return parser


def main(words):
    cut = words.index("--") if "--" in words else len(words)
    options = _parser().parse_args(words[:cut])
    try:
        match options.verb:
            case "run":
                run(options, words[cut + 1 :])
            case "serve":
                asyncio.run(serve(options))
            case "build":
                print(installing.built(options.name, trial.load(options.name)))
            case "pass-over":
                FirstRuns().append({"trial": options.name, "passed_over": options.reason})
    except OutOfOrderError as refusal:
        sys.exit(str(refusal))


if __name__ == "__main__":
    main(sys.argv[1:])
