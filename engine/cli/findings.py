"""A form, a preview and a round of spot checks, in words."""

from collections.abc import Iterator

from ..base.wording import Data, QueryWords, check_verdict, counted, duration, sentence
from .tables import clipped, table_lines

SHOWN_OPTIONS, SHOWN_MISSING = 5, 10


def input_line(item: Data) -> str:
    labels = [option["label"] for option in item["options"]]
    more = f" and {len(labels) - SHOWN_OPTIONS} more" if len(labels) > SHOWN_OPTIONS else ""
    offered = f": {', '.join(labels[:SHOWN_OPTIONS])}{more}" if labels else ""
    return f"{item['label']} [{item['name']}] {item['type']}, {item['role']}{', required' * item['required']}{offered}"


def preview_lines(preview: Data) -> list[str]:
    lines = [f"Preview: {counted(preview['records'], 'record')} from {counted(preview['requests'], 'request')}."]
    if preview["status"] not in ("budget", "finished"):
        lines.append(f"It was cut short: {preview['reason']}")
    if preview["rows"]:
        lines += ["", "First rows", *(f"  {line}" for line in table_lines(preview["rows"]))]
    for site in preview["sites"]:
        lines += ["", *_site_lines(site)] if site["form"] else ["", f"The preview did not reach {site['url']}"]
    return [*lines, "", "Drop --preview to crawl. --form, --leave, --selector and --key correct a wrong guess."]


def _site_lines(site: Data) -> Iterator[str]:
    labels, plan = QueryWords(site["form"]), site["plan"]
    yield f"The form at {site['form']['url']}"
    yield from (f"  {input_line(item)}" for item in site["form"]["inputs"])
    yield from ("", "The plan so far")
    yield f"  Stated total: {format(plan['stated_total'], ',') if plan['stated_total'] else 'none seen'}"
    yield f"  Most records listed for one query: {format(plan['cap'], ',') if plan['cap'] else 'no cap seen'}"
    for template in plan["templates"] or ():
        yield f"  {' + '.join(map(labels.input, template['inputs']))}: {template['verdict']}"
    if site["messages"]:
        yield from ("", "What the site said")
        yield from (f"  {labels.query(one['query'])} -> {clipped(one['message'], 160)}" for one in site["messages"])
    yield from ("", "The whole crawl", f"  {_cost(site['forecast'])}", f"  {sentence(site['forecast']['basis'])}")


def _cost(forecast: Data) -> str:
    (least, most), (shortest, longest) = forecast["requests"], forecast["seconds"]
    if least is None:
        return "Its requests and time cannot be known yet."
    if most is None:
        time = f" and {duration(shortest)}" if shortest else ""
        return f"At least {counted(least, 'request')}{time}; how many more cannot be known yet."
    requests = counted(least, "request") if least == most else f"Likely {least:,} to {most:,} requests"
    return (
        f"{requests}, taking {f'{duration(shortest)} to' if 0 < shortest < longest else 'up to'} {duration(longest)}."
    )


def verification_lines(result: Data) -> list[str]:
    checks = [
        {
            "Check": check["kind"],
            "Query": check["label"],
            "Hits": f"{check['hits']:,}" if check["verdict"] in ("results", "empty") else check["verdict"],
            "Missing": f"{check['missing']:,}",
        }
        for check in result["checks"]
    ]
    lines = [*table_lines(checks), ""] if checks else []
    if missing := result["missing_records"][:SHOWN_MISSING]:
        some = f" (the first {len(missing)}; --json lists more)" * (result["missing"] > len(missing))
        lines += [f"Missing from the table{some}:", *table_lines(missing), ""]
    return [*lines, check_verdict(result)]
