"""Crawls generated sites, and holds each table to the marks.

    python -m benchmarks.generated --seeds 0:1000     the share that meets every mark, and the failures
    python -m benchmarks.generated --shrink 17        the fewest traits with which that site still fails
    python -m benchmarks.generated --show 17          its requests, first rows and score
    python -m benchmarks.generated --serve 17         to look at it

`--only layout=cards cap=silent` gives the sites these traits, and makes all others the plainest.
"""

import argparse
from collections import Counter
from contextlib import suppress
from threading import Event
from urllib.parse import unquote

from fixtures.generated.crawling import attempt, shrunk
from fixtures.generated.site import GeneratedSite
from fixtures.generated.traits import Traits
from fixtures.server import serve
from formdiver.engine.base.tuning import tune_collector

LEAST_SITES = 5  # with a trait, for its share of failures to be listed


def missed(score):
    return ["falsely_proved"] * score.falsely_proved + score.short


def described(score):
    return (
        f"{','.join(missed(score)) or 'met'}: recall {score.recall:.3f}, precision {score.precision:.3f}, "
        f"fields {score.fields:.3f}, claimed {score.claimed}, {score.requests} requests to {score.script_requests}"
    )


def survey(sites):
    marks, having, failing, failed = Counter(), Counter(), Counter(), 0
    for traits in sites:
        score = attempt(traits).score
        having.update(traits.chosen.items())
        if score.short:
            print(f"seed {traits.seed} {described(score)}", flush=True)
            failed += 1
            marks.update(missed(score))
            failing.update(traits.chosen.items())
    print(f"\n{len(sites) - failed} of {len(sites)} sites ({1 - failed / len(sites):.1%}) meet every mark")
    print(f"{marks.pop('falsely_proved', 0)} falsely proved")
    print("Missed marks:", ", ".join(f"{mark} {count}" for mark, count in marks.most_common()) or "none")
    common = [trait for trait in failing if having[trait] >= LEAST_SITES]
    for trait in sorted(common, key=lambda trait: -failing[trait] / having[trait])[:20]:
        print(f"  {'='.join(trait):32} {failing[trait]} of {having[trait]} fail")


def shrink(traits):
    if not (marks := missed(attempt(traits).score)):
        print(f"seed {traits.seed} meets every mark")
        return
    least = shrunk(traits, lambda plainer: marks[0] in missed(attempt(plainer).score))
    print(f"seed {traits.seed} --only {least}\n  {described(attempt(least).score)}", flush=True)


def show(traits):
    made = attempt(traits)
    for hit in made.hits:
        print(hit.method, unquote(f"{hit.target} {hit.body.decode('latin-1')}", traits.encoding))
    for row in made.rows[:5]:
        print({name: value for name, value in row.items() if not name.startswith("_")})
    print(traits, made.summary.get("reason"), *made.summary.get("gaps", ()), described(made.score), sep="\n")


def serve_until_stopped(traits):
    with serve(GeneratedSite(traits)) as server, suppress(KeyboardInterrupt):
        print(f"{traits}\n{server.url}", flush=True)
        Event().wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = parser.add_mutually_exclusive_group(required=True)
    jobs.add_argument("--seeds", metavar="A:B", type=lambda text: range(*map(int, text.split(":"))))
    for flag in ("--shrink", "--show", "--serve"):
        jobs.add_argument(flag, metavar="SEED", type=int, nargs="+", default=())
    parser.add_argument("--only", metavar="TRAIT=VALUE", nargs="*", type=lambda text: text.split("="))
    asked = parser.parse_args()

    def traits_of(seed):
        return Traits.drawn(seed) if asked.only is None else Traits(seed, {}).but(**dict(asked.only))

    tune_collector()
    if asked.seeds:
        survey(list(map(traits_of, asked.seeds)))
    for job, seeds in ((shrink, asked.shrink), (show, asked.show), (serve_until_stopped, asked.serve)):
        for seed in seeds:
            job(traits_of(seed))


if __name__ == "__main__":
    main()
