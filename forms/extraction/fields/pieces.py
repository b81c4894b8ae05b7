"""A row as its columns take it: lines divided by their templates, and without the words that only join values."""

from ...words import fields
from ..markup.linked_data import PREFIX
from ..markup.sources import INSTANT, LINK, Sources
from ..texts.templates import template_of
from ..wrapper import Pattern
from .alignment import before_a_date, learn_template, numbering
from .survey import Survey


def learn_lines(survey: Survey, sources: list[str], wording: set[str]) -> None:
    """Titles, lists and running text are never divided, and a labelled value only loses a date at its end."""
    pattern = survey.pattern
    unnamed = (source for source in sources if not survey.is_named(source) and not source.endswith(INSTANT))
    lines = [source for source in unnamed if not source.startswith((PREFIX, "[column "))]
    pattern.connectives += [source for source in lines if _is_connective(survey, source, wording)]
    carried = survey.continuations()
    whole = {*survey.lists(lines), *carried, *carried.values(), *pattern.connectives}
    title = survey.likeliest_title(lines)
    for source in (one for one in lines if one not in whole and not _is_wording(survey.texts(one), wording)):
        texts = survey.texts(source)
        may_be_title = bool(pattern.columns) or (bool(title) and texts == survey.texts(title))
        is_kept_whole = may_be_title and survey.is_marked_title(source)
        if template := numbering(texts) or ("" if is_kept_whole else learn_template(_once(survey, source, title))):
            pattern.templates[source] = template
    for source in (one for one in sources if one.endswith(":")):
        if template := before_a_date(survey.texts(source)):
            pattern.templates[source] = template


def _once(survey: Survey, source: str, title: str) -> list[str]:
    """A record that several queries have listed would make its values seem to go together."""
    titles = survey.table[title] if title and title != source else {}
    return list({(titles.get(row, row), text): text for row, text in survey.table[source].items()}.values())


def _is_wording(texts: list[str], wording: set[str]) -> bool:
    return len(set(texts)) < 3 and wording.issuperset(texts)


def _is_connective(survey: Survey, source: str, wording: set[str]) -> bool:
    """Where records word a line in two ways, a place may hold "by" in some and "opened" in the others."""
    texts = survey.texts(source)
    joining = [text for text in texts if text in fields.CONNECTIVES and text in wording]
    is_usual = len(joining) > len(texts) / 2 or (bool(joining) and wording.issuperset(texts))
    return is_usual and source + LINK not in survey.table


def divided(pattern: Pattern, row: Sources) -> Sources:
    """A line's main value keeps the line's source, and each other one adds its slot, as in "p.meta {date}"."""
    if not pattern.templates and not pattern.connectives:
        return row
    found: Sources = {}
    for source, text in row.items():
        if source in pattern.templates:
            template = template_of(pattern.templates[source])
            for key, value in template.divide(text).items():
                found[source if key == template.home.key else f"{source} {{{key}}}"] = value
        elif source not in pattern.connectives or text not in fields.CONNECTIVES:
            found[source] = text
    return found


def line_of(source: str) -> str:
    """The source of the line that a piece was cut from, or else the source itself."""
    return source.rpartition(" {")[0] if source.endswith("}") else source


def lead_of(pattern: Pattern, source: str) -> str:
    """The template's words before this value."""
    line = line_of(source)
    if line not in pattern.templates:
        return ""
    template = template_of(pattern.templates[line])
    key = source[len(line) :].strip(" {}") or template.home.key
    return next((slot.lead for slot in template.slots if slot.key == key), "")
