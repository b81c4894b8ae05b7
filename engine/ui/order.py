"""What the user has chosen for one harvest, and what is to go on after a restart."""

from typing import Any, Literal

from pydantic import BaseModel

from ...forms.recipe import Recipe
from ..jobs.options import Browser

Activity = Literal["look", "collect", "refresh"]
Mode = Literal["all", "part", "list"]


class Upload(BaseModel):
    name: str  # the user's, which is only shown
    size: int  # in rows or values


class ListUpload(Upload):
    ending: Literal[".csv", ".tsv", ".txt", ".xlsx"]
    samples: dict[str, list[str]]  # by column
    inputs: dict[str, str]  # what each column fills; empty for nothing. One that is absent is left to the look-up.


class Order(BaseModel):
    """A harvest that the command line made has no `url`, and goes by its store."""

    url: str = ""
    is_example: bool = False
    delay: float | None = None
    contact: str = ""
    browser: Browser | None = None
    accept_terms: bool = False
    ignore_robots: bool = False
    headed: bool = False

    mode: Mode = "all"
    part: dict[str, list[str]] = {}  # by input, as --set takes them
    labels: dict[str, str] = {}  # by which those inputs can be named
    listed: ListUpload | None = None
    seeds: list[str] = []
    typed: dict[str, list[str]] = {}  # values by box
    lvs: Upload | None = None
    details: bool = False
    attachments: bool = False
    corrections: list[dict[str, Any]] = []  # the recipe after each

    activity: Activity = "collect"  # the latest
    is_under_way: bool = False
    failure: str = ""
    notices: list[str] = []

    @property
    def recipe(self) -> Recipe:
        return Recipe.from_data(self.corrections[-1]) if self.corrections else Recipe()
