"""Crawls one trial's site as a user would, and scores the table."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from dataclasses import asdict

from benchmarks.trials import installing, proxy, serving
from benchmarks.trials.trial import load
from fixtures.marks import score

MOST_TIME = "15m"


@asynccontextmanager
async def served(name, port=None):
    """Gives the address of the search page and the list of visits."""
    site = load(name)
    home = installing.built(name, site)
    site_port = serving.free_port()
    with site.serve(home, site_port):
        port = port or serving.free_port()
        async with proxy.counting(port, site_port, site.TRIAL.changes) as visits:
            yield f"http://{serving.HOST}:{port}{site.TRIAL.start}", visits


async def crawl(name, command, folder, extra_words=()):
    site = load(name)
    truth = site.truth()
    # Three times the allowance, so that a crawl that has lost its way ends early.
    budget = ["--max-requests", str(int(3 * (1.5 * truth.script_requests + 100))), "--max-time", MOST_TIME]
    seeds = [word for seed in site.TRIAL.seeds for word in ("--seed", seed)]
    async with served(name) as (address, visits):
        started = time.monotonic()
        words = ["crawl", address, "--delay", "0", *seeds, *budget, "--json", "-o", "records.jsonl"]
        words += [*site.TRIAL.flags, *extra_words]
        with (folder / "summary.json").open("w") as summary, (folder / "progress.txt").open("w") as progress:
            crawler = await asyncio.create_subprocess_exec(command, *words, cwd=folder, stdout=summary, stderr=progress)
            await crawler.wait()
        seconds = round(time.monotonic() - started)
    _write_lines(folder / "requests.jsonl", map(asdict, visits))
    _write_lines(folder / "truth.jsonl", truth.records)
    return {
        "trial": name,
        "software": site.TRIAL.software,
        "made_by": site.TRIAL.made_by,
        "language": site.TRIAL.language,
        "flags": site.TRIAL.flags,
        **_figures(truth, folder, visits),
        "exit_status": crawler.returncode,
        "seconds": seconds,
    }


def _figures(truth, folder, visits):
    summary = json.loads((folder / "summary.json").read_bytes() or "{}")
    export = folder / "records.jsonl"
    rows = [json.loads(line) for line in export.read_bytes().splitlines()] if export.exists() else []
    result = score(
        truth,
        rows,
        claimed=summary.get("coverage"),
        requests=sum(not visit.is_asset for visit in visits),
        unsafe=sum(visit.is_unsafe for visit in visits),
    )
    return {
        "records": len(truth.records),
        "rows": len(rows),
        **{name: round(figure, 4) if figure else figure for name, figure in asdict(result).items()},
        "short": result.short,
        "columns": list(dict.fromkeys(column for row in rows for column in row if not column.startswith("_"))),
    }


def _write_lines(path, objects):
    path.write_text("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in objects), encoding="utf-8")
