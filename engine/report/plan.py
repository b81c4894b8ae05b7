"""How the form was understood and asked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...forms.model.purposes import NONSENSE
from ..base.wording import Data, counted
from .facts import Site
from .markup import Html, bar, joined, note, table, tag

SHOWN_VALUES, SHOWN_KEYWORDS, SHOWN_GAPS = 8, 40, 500
LONGEST_VALUE = 40

_ROLES = {"filter": "narrows the search", "sort": "order of the rows", "page-size": "page size", "fixed": "left alone"}
_MATCHES = {"exact": "whole values", "word": "words", "prefix": "beginnings", "substring": "any part of a text"}
_VERDICTS = {"rearranges": "only rearranges", "barren": "finds nothing", "undecided": "too few tries to tell"}
_ORIGINS = {"user": "given", "menu": "from the form", "results": "from results"}
_STATES = {
    "whole": "complete",
    "overflow": "over the cap",
    "suspect": "near the cap",
    "reading": "not read to its end",
    "unasked": "not asked",
    "unstable": "rows shift between pages",
    "unlisted": "the site lists nothing",
}


def form(site: Site) -> Html | None:
    def use(item: Data) -> str:
        match = _MATCHES.get(site.search.plan.get("boxes", {}).get(item["name"], {}).get("match", ""))
        return _ROLES[item["role"]] + f"; matches {match}" * bool(match) + "; required" * bool(item["required"])

    rows = [
        (
            item["label"],
            tag("code", item["name"]),
            item["type"],
            use(item),
            _some([one["label"] for one in item["options"]]),
        )
        for item in site.search.form.get("inputs", ())
    ]
    return table(("Label", "Name", "Type", "Understood as", "Options"), rows) if rows else None


def _some(values: Sequence[str]) -> str:
    return ", ".join(values[:SHOWN_VALUES]) + f" and {len(values) - SHOWN_VALUES:,} more" * (len(values) > SHOWN_VALUES)


def templates(site: Site) -> Html | None:
    rows = [
        (
            " + ".join(map(site.labels.input, one["inputs"])),
            _VERDICTS.get(one["verdict"], one["verdict"]),
            f"{one['score']:.2f}" if one["submissions"] else "–",
            *(one[count] for count in ("submissions", "signatures", "new")),
        )
        for one in site.search.plan.get("templates", ())
    ]
    words = (
        "A template is a set of inputs that are varied together. Its score is the number of different answers for "
        "each query. Guesses extend only those that are informative or not yet judged (the ISIT method). A slice "
        "that overflows is split whatever the score, since its records are known to be there."
    )
    headings = ("Inputs", "Verdict", "Score", "Queries", "Different answers", "New records")
    return joined(note(words), table(headings, rows, figures=range(2, 6))) if rows else None


def slices(site: Site) -> Html | None:
    plan = site.search.plan
    if not plan:
        return note("The tree of slices is stored when a run ends, and none has ended here.") if site.visits else None
    cap = f"The site lists at most {counted(plan['cap'], 'record')} for one query. " if plan["cap"] else ""
    words = f"{cap}A slice is what one query matches. Under each stand the narrower ones that it was split into."
    rows = list(_slice_rows(site))
    return joined(note(words), table(("Slice", "Site states", "We have", "State"), rows, figures=(1, 2)))


def _slice_rows(site: Site) -> Iterator[tuple[object, ...]]:
    parts = site.search.plan["slices"]
    path: list[list[str]] = []
    for part, following in zip(parts, [*parts[1:], {"depth": 0}], strict=False):
        del path[part["depth"] :]
        pairs = site.labels.pairs(part["query"])
        added = [pair for pair in pairs if not path or pair not in path[-1]]
        path.append(pairs)
        state, is_split = _STATES.get(part["state"], part["state"]), following["depth"] > part["depth"]
        is_whole = part["state"] == "whole"
        mark = tag("span", state + ", so split" * (is_split and not is_whole), class_=_tone(is_whole, is_split))
        name = tag("span", ", ".join(added or pairs), class_=f"slice d{min(part['depth'], 5)}")
        yield name, part["stated"] or "–", part["found"], mark


def _tone(is_whole: bool, is_split: bool) -> str | None:
    return "good" if is_whole else None if is_split else "bad"


def gaps(site: Site) -> Html:
    coverage = site.search.coverage
    if not (listed := coverage.gaps):
        return note("None." if coverage.is_proved else "None is known, which does not prove that there is none.")
    rows = ((site.labels.query(gap.query), gap.stated or "–", gap.found, gap.cause) for gap in listed[:SHOWN_GAPS])
    words = "The slices that are known to be incomplete." + f" The first {SHOWN_GAPS} are shown." * (
        len(listed) > SHOWN_GAPS
    )
    return joined(note(words), table(("Slice", "Site states", "We have", "Cause"), rows, figures=(1, 2)))


def keywords(site: Site) -> Html | None:
    boxes = site.search.plan.get("boxes", {})
    yields: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for visit in site.visits:
        for name in visit.filters.keys() & boxes if visit.purpose != NONSENSE else ():
            yields[name, visit.filters[name]].update(new=visit.new, requests=visit.requests, rows=visit.rows)
    best = sorted(yields.items(), key=lambda item: (-item[1]["new"], item[1]["requests"]))[:SHOWN_KEYWORDS]
    if not best:
        return None
    most = max(best[0][1]["new"], 1)
    rows = (
        (word, site.labels.input(name), joined(f"{own['new']:,}", bar(own["new"] / most)), own["rows"], own["requests"])
        for (name, word), own in best
    )
    words = f"{counted(len(yields), 'value was', 'values were')} typed. These brought the most new records."
    return joined(note(words), table(("Keyword", "Input", "New records", "Rows", "Requests"), rows, figures=(2, 3, 4)))


def label_values(site: Site) -> Html | None:
    def value(entry: Data) -> Html:
        text = entry["value"][:LONGEST_VALUE] + "…" * (len(entry["value"]) > LONGEST_VALUE)
        return tag("span", tag("bdi", text), " ", tag("small", f"{entry['weight']:.2f}"), class_="chip")

    rows = [
        (
            one["label"],
            ", ".join(f"{count:,} {_ORIGINS.get(origin, origin)}" for origin, count in one["origins"].items()),
            joined(*map(value, one["values"][:SHOWN_VALUES])),
        )
        for one in site.search.plan.get("lvs", ())
    ]
    words = "The LVS table: values that could be entered, each with a weight from 0 to 1 that follows its results."
    return joined(note(words), table(("Label", "Values", "Highest weights"), rows)) if rows else None
