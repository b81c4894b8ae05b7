"""Saves what a crawl has learned as a recipe."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ...forms.extraction.markup.links import without
from ...forms.extraction.wrapper import Wrapper
from ...forms.model import Learned, Role
from ...forms.recipe import Recipe
from ...forms.recipe.inputs import InputRule
from ...forms.recipe.notes import Notes
from ...forms.recipe.picks import LEARNED, Pick
from ...forms.recipe.recipe import Columns
from ...forms.recipe.requests import with_aliases
from ...forms.recipe.secrecy import scrubbed
from ...forms.recipe.settings import Settings
from ...forms.recipe.writing import toml_of
from ..base.errors import FormdiverError
from ..jobs.job import CrawlJob
from ..store import Store
from ..store.search import search_at
from ..store.store import FILE_COLUMNS, SearchFacts


def save_recipe(job: CrawlJob, path: Path) -> None:
    """Of the job's first site."""
    with Store(job.db) as store:
        search = next((one for one in store.searches() if one.form and one.url in (job.urls or [one.url])), None)
        if search is None:
            raise FormdiverError("no form was reached, so there is no recipe to save")
        census = _Census(store, search.url)
    given = Recipe.from_data(search.learned["taught"]) if "taught" in search.learned else job.recipe
    recipe = _with_columns(_with_form(given, search), search.learned, census)
    wrapper = recipe.notes.wrapper
    key = wrapper.key if wrapper and not wrapper.open_key and {*wrapper.key} <= {*recipe.columns.picks} else []
    secrets = [
        *(cookie["value"] for cookie in job.access.cookies),
        *(text.split()[-1] for _, text in job.access.headers if text.strip()),
    ]
    try:
        path.write_text(toml_of(recipe, census.samples, key, secrets), encoding="utf-8")
    except OSError as error:
        raise FormdiverError(f"cannot write {path}: {error.strerror}") from None


class _Census:
    """How well each column of the table is filled."""

    def __init__(self, store: Store, url: str) -> None:
        self.samples: dict[str, str] = {}
        self._filled: Counter[str] = Counter()
        with store.table(url, of_records=True) as table:
            names = [name for name in table.columns if not name.startswith("_") and name not in FILE_COLUMNS]
            for row in table.rows():
                self._filled.update(row.keys())
                self.samples = row | self.samples if row.keys() - self.samples.keys() else self.samples
        listed = {name for _, fields in search_at(store, url).every_record() for name in fields}
        self.listed = [name for name in names if name in listed]
        self.details = [name for name in names if name not in listed]

    def is_sparse(self, name: str) -> bool:
        return self._filled[name] < self._filled["_id"]


def _with_form(given: Recipe, search: SearchFacts) -> Recipe:
    """A form that is a link away is found again as it was, unless it had to win against a likelier one."""
    templates, inputs = search.plan.get("templates", ()), search.form["inputs"]
    idle = {one["inputs"][0] for one in templates if len(one["inputs"]) == 1 and one["verdict"] == "rearranges"}
    rules = {
        item["name"]: InputRule(Role.SORT if is_idle else Role(item["role"]))
        for item in inputs
        for is_idle in [item["name"] in idle and item["options"] and item["role"] == Role.FILTER]
        if given.inputs.keys().isdisjoint((item["name"], item["label"]))
    }
    page, index = given.form_page, search.form["index"]
    if (won := search.learned.get("form")) and won["url"] != search.url:
        ours, theirs = urlsplit(search.url), urlsplit(scrubbed(without(won["url"])))
        page = (theirs._replace(scheme="", netloc="") if ours.netloc == theirs.netloc else theirs).geturl()
    elif not page and search.form.get("address", search.url) != search.url:
        index = given.form
    return replace(given, form=index, form_page=page, inputs=rules | dict(given.inputs), cap=search.plan.get("cap"))


def _with_columns(given: Recipe, learned: Learned, census: _Census) -> Recipe:
    """A learned column is written as a selector where one has given its values on every page."""
    drafts = learned.get("drafts", {})
    selector = given.selector or drafts.get("selector")
    is_stated = any(pick.is_in_page for pick in given.columns.picks.values())
    drafted = Settings(drafts.get("columns", {}) if is_stated or selector == drafts.get("selector") else {}, "")
    picks = {name: Pick.read(drafted, name) for name in drafted.data if name not in given.columns.picks}
    columns = _completed(given.columns, census.listed, picks, census)
    wrapper = Wrapper.from_data(learned["records"]) if learned.get("records") else None
    details: dict[str, Any] | None = None
    if "details" in learned:
        details = {"reader": learned["details"], "in_browser": learned.get("details_in_browser", False)}
    request = with_aliases(learned["request"], picks) if learned.get("request") else None
    return replace(
        given,
        selector=selector,
        pager=given.pager or (drafts if drafts else learned).get("pager") or None,
        columns=columns,
        details=_completed(given.details, census.details, {}, census),
        notes=Notes(wrapper, details, request),
    )


def _completed(given: Columns, names: list[str], drafted: dict[str, Pick], census: _Census) -> Columns:
    added = {name: drafted.get(name, Pick(LEARNED, name)) for name in names if name not in given.picks}
    picks = {name: replace(pick, is_optional=census.is_sparse(name)) for name, pick in added.items()}
    return Columns({**given.picks, **picks}, bool(given or picks) and not given.are_all)
