"""The first look at a site: a preview, whose pages are kept and drawn."""

import shutil
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...forms.extraction.wrapper import Wrapper
from ..api import carry_out
from ..base.errors import Blocked, FetchFailed, FormdiverError
from ..capture.styles import styles_in
from ..jobs.job import CrawlJob
from ..results.outlines import Box, PictureMap
from ..results.preview import preview_of
from ..results.specimen import Specimen
from ..runs.progress import Watcher
from ..store import Store
from ..store.history import extent_of
from .folder import Shelf
from .order import Order
from .ordering import CAPTURE, LOOK_REQUESTS, look_job

FIRST_ROWS, FEW_SEARCHES = 8, 4
FINDINGS = "findings.json"


class Drawing(BaseModel):
    size: tuple[int, int]
    boxes: dict[int, Box]


class LookFindings(BaseModel):
    preview: dict[str, Any]
    wrapper: dict[str, Any]
    drawings: dict[str, Drawing] = {}  # of the "form" and the "results"; none without a browser


class KeptLook:
    """For one caller at a time."""

    def __init__(self, place: Path, findings: LookFindings) -> None:
        self.place, self.findings = place, findings
        self.site: dict[str, Any] = findings.preview["sites"][0]

    @cached_property
    def specimen(self) -> Specimen:
        return Specimen(self.place / CAPTURE, Wrapper.from_data(self.findings.wrapper))

    def layout(self, name: str) -> PictureMap | None:
        document = self.specimen.form_page if name == "form" else self.specimen.result_page
        drawing = self.findings.drawings.get(name)
        return PictureMap(document, drawing.boxes) if document and drawing else None


async def take_look(shelf: Shelf, order: Order, watcher: Watcher) -> None:
    """An earlier look is kept unless this one succeeds. Raises Blocked."""
    place = shelf.note("looking")
    shutil.rmtree(place, ignore_errors=True)
    place.mkdir()
    await carry_out(job := look_job(shelf, order, place), watcher)
    preview = preview_of(job, FIRST_ROWS)
    if preview["status"] == "budget" and not preview["records"] and _searches_made(job) < FEW_SEARCHES:
        await carry_out(replace(job, max_requests=3 * LOOK_REQUESTS), watcher)  # opening the form has taken most
        preview = preview_of(job, FIRST_ROWS)
    if preview["status"] == "blocked" or not preview["sites"][0]["form"]:
        raise Blocked(preview["reason"])
    with Store(job.db) as store:
        look = KeptLook(place, LookFindings(preview=preview, wrapper=store.searches()[0].learned.get("records", {})))
    await _draw(look)
    (place / FINDINGS).write_text(look.findings.model_dump_json(), encoding="utf-8")
    shutil.rmtree(shelf.look, ignore_errors=True)
    place.rename(shelf.look)


def _searches_made(job: CrawlJob) -> int:
    with Store(job.db) as store:
        return extent_of(store).searches


async def _draw(look: KeptLook) -> None:
    from ..fetch.browser.launch import Chromium
    from ..fetch.browser.picture import draw

    chromium, styles = Chromium(), styles_in(look.place / CAPTURE)
    try:
        for name, document in (("results", look.specimen.result_page), ("form", look.specimen.form_page)):
            with suppress(FormdiverError, FetchFailed):  # the rows can be had without a picture
                if document:
                    picture = await draw(chromium, document, styles)
                    (look.place / f"{name}.png").write_bytes(picture.png)
                    look.findings.drawings[name] = Drawing(size=picture.size, boxes=picture.boxes)
    finally:
        await chromium.close()
