"""Records against requests, as inline SVG. Positions are percentages, so the labels keep their size on a phone."""

from itertools import accumulate
from math import ceil, floor, log10

from ..base.wording import counted
from .facts import Site
from .markup import Html, joined, note, tag

MOST_POINTS = 400


def curve(site: Site) -> Html | None:
    requests = list(accumulate((visit.requests for visit in site.visits), initial=0))
    records = list(accumulate((visit.new for visit in site.visits), initial=0))
    if not requests[-1] or not records[-1]:
        return None
    points = list(zip(requests, records, strict=True))
    stated = site.search.plan.get("stated_total")
    right, top = requests[-1], 1.12 * max(records[-1], stated or 0)
    drawn = [*points[:: ceil(len(points) / MOST_POINTS)], points[-1]]
    line = "M" + "L".join(f"{100 * x / right:.2f} {100 - 100 * y / top:.2f}" for x, y in drawn)
    paths = tag("path", d=f"{line}V100Z", class_="area"), tag("path", d=line, class_="line")
    nine_tenths = next(x for x, y in points if y >= 0.9 * records[-1])
    idle = right - next(x for x, y in points if y == records[-1])
    words = f"Nine tenths of the {counted(records[-1], 'record')} had come after {counted(nine_tenths, 'request')}. "
    words += f"The last {counted(idle, 'request')} brought nothing new." if idle else "The last one still brought more."
    chart = tag(
        "svg",
        *(_level(value, top) for value in _ticks(top)),
        *(
            tag("text", f"{x:,}", x=f"{100 * x / right:.2f}%", y="100%", dy=18, text_anchor="middle")
            for x in _ticks(right)
        ),
        tag("text", "requests for result pages", x="50%", y="100%", dy=36, text_anchor="middle"),
        tag("svg", *paths, viewBox="0 0 100 100", preserveAspectRatio="none"),
        _stated_line(stated, top) if stated else None,
        role="img",
        aria_label=words,
    )
    return joined(note(words), tag("div", chart, class_="chart"))


def _ticks(end: float) -> range:
    power: int = 10 ** max(floor(log10(end / 4)), 0)
    return range(0, floor(end) + 1, next(power * size for size in (1, 2, 5, 10) if end / (power * size) <= 5))


def _level(value: int, top: float) -> Html:
    y = f"{100 - 100 * value / top:.2f}%"
    return joined(tag("line", x2="100%", y1=y, y2=y), tag("text", f"{value:,}", x=-8, y=y, dy=4, text_anchor="end"))


def _stated_line(stated: int, top: float) -> Html:
    y = f"{100 - 100 * stated / top:.2f}%"
    label = tag("text", f"the site states {stated:,}", x=4, y=y, dy=-6)
    return tag("g", tag("line", x2="100%", y1=y, y2=y), label, class_="stated")
