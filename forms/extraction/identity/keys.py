"""Learns what tells records apart, and what about them changes with the query, from sightings on several pages."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from statistics import fmean

from ...words import CHANGES, says, vocabulary
from ..markup.elements import name_words
from ..markup.links import are_pages_of_site, template, without
from ..texts.codes import are_codes
from ..texts.kinds import is_date, is_excerpt, is_number, is_score, look_of, share, terms_of
from ..wrapper import Wrapper
from .passing import link_key, passing_parameters, refines_the_search
from .sightings import KeyOf, Sighted, Sightings


def learn_key(wrapper: Wrapper, pages: Sequence[Sighted]) -> list[str]:
    """Fills in the wrapper's key and all that goes with it. Returns the columns that only describe the query."""
    study = Sightings(wrapper, pages)
    links = sorted((name for name in study.links if study.filled(name) >= 0.8), key=lambda name: name != "title_url")
    wrapper.passing = sorted({name for link in links for name in passing_parameters(study, link)})

    def key_of(name: str) -> KeyOf:
        return link_key(name, wrapper.passing) if name in links else lambda row: row.get(name, "")

    own = [name for name in links if study.tells_apart(key_of(name))]
    if own and not are_pages_of_site(study.values(own[0])):  # then a link with no value of its own, such as "View"
        own.sort(key=lambda name: name.removesuffix("_url") in study.texts or not are_pages_of_site(study.values(name)))
    wrapper.link = next((name for name in own if not _acts(study, name)), "")
    wrapper.link_shape = template({without(url, wrapper.passing) for url in study.values(wrapper.link)})
    lasting = [name for name in ([wrapper.link] if wrapper.link else own[:1]) if study.lasts(key_of(name))]
    identifiers = (name for name in study.plain if _is_identifier(study, name) and study.tells_apart(key_of(name)))
    shown = (name for name in study.addresses if study.filled(name) == 1 and study.tells_apart(key_of(name)))
    codes = (name for name in study.plain if _holds_codes(study, name) and study.tells_apart(key_of(name)))
    key = wrapper.key or lasting or list(islice(chain(identifiers, shown, codes), 1))

    compared = study.compare(key_of(key[0]) if len(key) == 1 else _guess_key(study))
    changing = {name for name, differs in compared.items() if sum(differs) > max(0.2 * len(differs), 1)}
    changing |= set() if key else _snippets(study)
    wrapper.changing = [name for name in wrapper.columns() if name in changing | study.suspect]
    if not key:
        # A text that might have been a snippet and has proved steady keeps apart records that share all else.
        steady = (name for name, differs in compared.items() if len(differs) > 4 and not any(differs))
        wrapper.witness = next(
            (name for name in sorted(steady) if name.startswith("summary") and not _may_follow_words(study, name)), ""
        )
    elif len(key) == 1 and not wrapper.key:
        wrapper.witness = _witness(study, [name for name in study.plain if name not in (*key, *changing)])
    wrapper.key, wrapper.open_key = key or _steady_columns(study, wrapper.changing), not key

    unnamed = (name for name in study.plain if name not in study.headed)
    wrapper.looks = {name: " ".join(sorted(set(map(look_of, study.values(name)[:200])))[:12]) for name in unnamed}
    noise = [name for name in study.texts if _is_noise(study, name, name in changing)]
    noise += [name for name in study.links if name != wrapper.link and refines_the_search(study, name, wrapper.passing)]
    return [name for name in noise if name not in wrapper.key]


def _may_follow_words(study: Sightings, name: str) -> bool:
    """Whether it is cut like a snippet, and has not been seen under two queries whose words it holds."""
    cells = ((page.typed, row.get(name, "").lower()) for page in study.pages for row in page.rows)
    worded = {tuple(typed) for typed, text in cells if any(term in text for term in terms_of(typed))}
    return len(worded) < 2 and share(study.values(name), is_excerpt) > 0.5


def _acts(study: Sightings, link: str) -> bool:
    """Whether following the link might change the site. Such a link may be a key, but is never fetched."""
    words = (set(name_words(url.split("/", 3)[-1])) for url in study.values(link)[:50])
    return says(study.captions.get(link, ""), *CHANGES) or bool(vocabulary.ACTING_WORDS.intersection(*words))


def _is_identifier(study: Sightings, name: str) -> bool:
    words = re.findall(r"[^\W_]+", name.lower())
    named = not vocabulary.IDENTIFIER_WORDS.isdisjoint(words[-1:])
    named |= name.lower().endswith(vocabulary.IDENTIFIER_ENDINGS)
    values = study.values(name)
    coded = share(values, lambda text: len(text) <= 40 and text.count(" ") < 2 and not is_date(text)) == 1
    guessed = name in ("number", "code") and name not in study.headed
    # "Code" and "number" may be those of a group, which only many distinct values rule out.
    least = 1 if name.lower() in vocabulary.SURE_IDENTIFIERS else 10
    return named and coded and not guessed and study.filled(name) == 1 and len(set(values)) >= least


def _holds_codes(study: Sightings, name: str) -> bool:
    is_first = name == next(other for other in study.texts if other not in study.ranks)
    return study.filled(name) == 1 and are_codes(name, set(study.values(name)), is_first)


def _guess_key(study: Sightings) -> KeyOf:
    """For finding sightings of one record where there is no key: its two most varied plain columns."""
    worded = [name for name in study.plain if study.filled(name) > 0.9 and share(study.values(name), is_number) < 0.5]
    short = [name for name in worded if name in study.headed or fmean(map(len, study.values(name))) < 60]
    names = sorted(short, key=lambda name: -len(set(study.values(name))))[:2]
    key_of = _columns_key(names)
    clash = any(
        len({key_of(row) for row in page.rows}) < len({study.plain_values(row) for row in page.rows})
        for page in study.pages
    )
    return (lambda row: "") if clash else key_of


def _witness(study: Sightings, names: list[str]) -> str:
    """The most telling of the columns that hold a name: unlike a count, a date or a text, it does not change."""

    def is_name(text: str) -> bool:
        return len(text) < 200 and not is_number(text) and not is_date(text)

    named = (name for name in names if name in study.headed or name.endswith(("title", "name")))
    fit = (name for name in named if study.filled(name) > 0.9 and share(study.values(name)[:100], is_name) > 0.8)
    return max(fit, key=lambda name: (name == "title", len(set(study.values(name)))), default="")


def _steady_columns(study: Sightings, changing: list[str]) -> list[str]:
    """Every column that stays the same; and doubtful ones too, if two rows of a page differ in nothing else."""
    names = [name for name in study.texts if name not in changing]
    for extra in (name for name in (*changing, *study.links) if name not in study.counting):
        if study.count_distinct([*names, extra]) > study.count_distinct(names):
            names.append(extra)
    return names or [name for name in (*study.texts, *study.links) if name not in study.ranks]


def _snippets(study: Sightings) -> set[str]:
    """Where the site marks the query's words: a text that holds them, and differs when all else is the same."""
    if sum(page.marked for page in study.pages) < 2:
        return set()
    found = set()
    for name in study.plain:
        others = [other for other in study.plain if other != name]
        differs = study.compare(_columns_key(others)).get(name, [])
        distinct = others and study.count_distinct(others) == study.count_distinct(study.plain)
        if distinct and sum(differs) > max(2, len(differs) / 2) and fmean(map(len, study.values(name))) > 20:
            found.add(name)
    return found


def _is_noise(study: Sightings, name: str, changes: bool) -> bool:
    if name in study.ranks or name.lower() in vocabulary.QUERY_NAMES:
        return True
    if not changes:
        bracketed = share(study.values(name), lambda text: text[0] in "([（" and is_score(text))
        return name not in study.headed and bracketed > 0.9
    echoes = [terms_of([row[name]]) <= terms_of(page.typed) for page in study.pages for row in page.rows if name in row]
    scored = share(study.values(name), _is_count) > 0.9
    return name in study.groups or (name not in study.headed or "score" in name.lower() if scored else all(echoes))


def _columns_key(names: list[str]) -> KeyOf:
    return lambda row: "\x1f".join(row.get(name, "") for name in names)


def _is_count(text: str) -> bool:
    is_worded = re.fullmatch(r"\d+ ?[^\W\d]+", text) and says(text, "found", "counted")
    return is_number(text) or is_score(text) or bool(is_worded)
