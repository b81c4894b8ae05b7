"""An order as the job that the command line would be given. Paths are relative to the folder."""

import csv
from pathlib import Path
from typing import Any, cast

from ...forms.recipe import Recipe
from ...forms.recipe.writing import toml_of
from ...lvs.files import read_lvs
from ..jobs.job import CrawlJob, prepare
from ..jobs.lookup import prepare_lookup
from ..jobs.options import LookupOptions, Options, RefreshOptions
from ..jobs.refresh import refresh_as_asked
from ..jobs.resuming import prepare_resumption, was_given
from ..store import Store
from .folder import Shelf
from .order import Order

LOOK_REQUESTS = 12
UPLOADED_VALUES, CAPTURE = "uploaded-values.csv", "capture.warc.gz"


def look_job(shelf: Shelf, order: Order, place: Path) -> CrawlJob:
    """Corrections are tried on its pages afterwards, so it obeys only the choice of a form."""
    recipe = Recipe(form=order.recipe.form, form_page=order.recipe.form_page)
    own = {"db": place / "look.db", "record": place / CAPTURE, "max_requests": LOOK_REQUESTS}
    options = _manners(order) | _queries(shelf, order) | _recipe(recipe, place / "recipe.toml") | own
    return prepare(order.url, cast(Options, options))


def collecting_job(shelf: Shelf, order: Order) -> CrawlJob:
    if not order.url:
        return prepare_resumption(shelf.db, cast(Options, _manners(order) | {"seed": order.seeds}))
    options = _manners(order) | _recipe(order.recipe, shelf.note("recipe.toml"))
    options |= {
        "db": shelf.db,
        "details": order.details,
        "attachments": shelf.attachments if order.attachments else None,
    }
    if order.mode == "list" and (listed := order.listed):
        rows = shelf.note(f"list{listed.ending}")
        return prepare_lookup(order.url, rows, cast(LookupOptions, options | {"map": listed.inputs}))
    return prepare(order.url, cast(Options, options | _queries(shelf, order)))


def refreshing_job(shelf: Shelf, order: Order) -> CrawlJob:
    with Store(shelf.db) as store:
        details = was_given(store, "--details")
    return refresh_as_asked(shelf.db, cast(RefreshOptions, _manners(order) | {"all": True, "details": details}))


def _manners(order: Order) -> dict[str, Any]:
    names = {"delay", "contact", "browser", "accept_terms", "ignore_robots", "headed"}
    return order.model_dump(include=names, exclude_defaults=True)


def _recipe(recipe: Recipe, path: Path) -> dict[str, Any]:
    if recipe == Recipe():
        return {}
    path.write_text(toml_of(recipe, {}, (), ()), encoding="utf-8")
    return {"recipe": path}


def _queries(shelf: Shelf, order: Order) -> dict[str, Any]:
    values = [(label, value, 1.0) for label, typed in order.typed.items() for value in typed]
    values += [entry[:3] for entry in read_lvs(shelf.note(UPLOADED_VALUES)).entries()] if order.lvs else []
    if values:
        write_values(values, shelf.note("values.csv"))
    part = {order.labels.get(name, name): held for name, held in order.part.items() if order.mode == "part"}
    return {"seed": order.seeds, "set": part, "lvs": shelf.note("values.csv") if values else None}


def write_values(values: list[tuple[str, str, float]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("label", "value", "weight"), *values])
