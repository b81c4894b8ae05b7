"""Saves what a crawl has learned as a recipe."""

from pathlib import Path

from ...forms.extraction.wrapper import Wrapper
from ...forms.model import Role
from ...forms.recipe import Recipe
from ..base.errors import FormdiverError
from ..jobs.job import CrawlJob
from ..store import Store
from ..store.store import SearchFacts

_PREAMBLE = """\
# Edit, and give back with --recipe. Whatever you delete is learned again.
# form: its position on the page, from 0. pager: a selector for the link or button to the next page.
# [inputs]: filter, sort, page-size, or fixed (left alone).
# [records]: rename or delete columns; `key` names those that tell records apart.

"""


def save_recipe(job: CrawlJob, path: Path) -> None:
    """Of the job's first site."""
    import tomli_w

    with Store(job.db) as store:
        search = next((one for one in store.searches() if one.form and one.url in (job.urls or [one.url])), None)
    if search is None:
        raise FormdiverError("no form was reached, so there is no recipe to save")
    try:
        path.write_text(_PREAMBLE + tomli_w.dumps(_learned(search, job.recipe).to_data()), encoding="utf-8")
    except OSError as error:
        raise FormdiverError(f"cannot write {path}: {error.strerror}") from None


def _learned(search: SearchFacts, given: Recipe) -> Recipe:
    templates = search.plan.get("templates", ())
    idle = {one["inputs"][0] for one in templates if len(one["inputs"]) == 1 and one["verdict"] == "rearranges"}
    roles = {item["name"]: Role(item["role"]) for item in search.form["inputs"]}
    menus = {item["name"] for item in search.form["inputs"] if item["options"]}
    roles |= {name: Role.SORT for name in idle & menus if roles[name] is Role.FILTER}
    wrapper = Wrapper.from_data(search.learned["records"]) if search.learned.get("records") else None
    pager = given.pager or search.learned.get("pager")
    return Recipe(search.form["index"], roles, wrapper, None, (), pager, search.plan.get("cap"), given.encoding)
