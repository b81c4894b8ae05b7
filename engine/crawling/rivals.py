"""Lets the site decide between search forms: one that finds nothing, ignores its box or is stuck at a cap gives way.

A rival is heard in a session of its own, and its pages are not stored. Only a form that is safe to submit is one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from ...forms.analyzer import analyze_forms, ranked_forms
from ...forms.consent import with_terms_ticked
from ...forms.model import Form, Query, Role, Step
from ...forms.model.purposes import CONTROL
from ...forms.parser import UnreadablePage, parse
from ...forms.planning.behaviour.obedience import witnesses
from ...forms.planning.planner import Planner
from ...forms.planning.site_model import SiteModel
from ...forms.processor import fill
from ...forms.reading import Reader, reader_for
from ...forms.recipe import Mismatch
from ...forms.siblings import AS_LIKELY
from ..base.errors import Blocked, FetchFailed
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..fetch.browser.launch import BrowserMissing
from ..runs.run import Run
from .finder import FormPage, agreed
from .harvest import Harvest, planner_maker

HEARING = 10  # steps: the empty query, wildcards, seeds and the commonest words
WORTH_FORGETTING = 60  # pages, for a form that can split what the cap cuts short
MOST_FORMS, MOST_LEADS = 3, 3  # of the form's own page, and links to other search pages
WORDS_TRIED = 3


class Failing(StrEnum):
    SLOW = "has found nothing so far"
    BARREN = "finds nothing"
    DEAF = "lists the same records whatever is typed"
    CAPPED = "has no input but words by which to get past the site's cap"

    @property
    def has_records(self) -> bool:
        """Then a rival has to show the same ones."""
        return self in (Failing.DEAF, Failing.CAPPED)


_LAST_PAGE = {Failing.DEAF: HEARING, Failing.CAPPED: WORTH_FORGETTING}  # at which a form with records gives way


@dataclass(frozen=True)
class Contender:
    url: str
    mark: str | None = None  # the form's; without one, the page's best that has not been heard


class Rivalry:
    def __init__(self, run: Run, url: str) -> None:
        self._run, self._notify = run, run.notifier(url)
        self._heard: set[str] = set()
        self._past: set[Failing] = set()

    def failing(self, harvest: Harvest, found: FormPage, *, has_ended: bool = False) -> Failing | None:
        """What is wrong with the form, if a rival might do better and the user has not settled the matter."""
        planner, pages = harvest.planner, harvest.search.pages
        if _is_chosen(harvest) or not isinstance(planner, Planner):
            return None
        if harvest.records:
            failing = _failing_with_records(planner.model, pages)
        elif _has_matches(planner):
            failing = None
        else:
            failing = Failing.BARREN if has_ended else Failing.SLOW if pages >= HEARING else None
        is_new = failing and failing not in self._past and any(self._contenders(found, failing))
        return failing if is_new and not harvest.search.refreshed_coverage() else None

    def may_prevail(self, harvest: Harvest, found: FormPage) -> bool:
        """Whether a rival may yet take the place of a form that has found records."""
        planner, pages = harvest.planner, harvest.search.pages
        if _is_chosen(harvest) or not isinstance(planner, Planner) or not _has_only_boxes(planner.model):
            return False
        open_to = (failing for failing, last in _LAST_PAGE.items() if pages <= last and failing not in self._past)
        return any(any(self._contenders(found, failing)) for failing in open_to)

    async def settle(self, harvest: Harvest, found: FormPage, failing: Failing) -> None:
        """Where a rival wins, what was stored is forgotten, and the store names the winner."""
        self._past.add(failing)
        for contender in list(self._contenders(found, failing)):
            if rival := await self._hear(contender, harvest, found, failing):
                self._notify(f"the likeliest form {failing}, so another is crawled, at {rival.page.url}")
                self._run.budget.add_records(-harvest.records)
                harvest.search.start_again({"form": {"url": contender.url, "index": rival.form.html.index}})
                return

    def _contenders(self, found: FormPage, failing: Failing) -> Iterator[Contender]:
        marks = (_mark(form) for form in found.rivals[:MOST_FORMS] if self._may_compete(form, found, failing))
        yield from (Contender(found.address, mark) for mark in marks)
        yield from map(Contender, found.leads[:MOST_LEADS])

    def _may_compete(self, form: Form, found: FormPage, failing: Failing) -> bool:
        """A form may need many guesses to find a record, and a site's general search must not cut them short."""
        is_likely = failing is not Failing.SLOW or form.promise >= found.form.promise - AS_LIKELY
        can_split = form.ranges or any(item.is_menu and item.role is Role.FILTER for item in form.inputs)
        is_likely &= failing is not Failing.CAPPED or bool(can_split)
        return is_likely and _mark(form) not in {*self._heard, _mark(found.form)}

    async def _hear(self, contender: Contender, harvest: Harvest, found: FormPage, failing: Failing) -> FormPage | None:
        recipe = harvest.job.recipe
        reader = harvest.reader if failing.has_records else reader_for(recipe, {})
        async with self._run.network.session(reader, recipe.encoding, lambda _: None) as fetcher:
            try:
                page = await fetcher.open(contender.url)
                document = parse(page, recipe.encoding)
                forms = ranked_forms(analyze_forms(document)) if page.status < 400 else []
                named = (form for form in forms if contender.mark in (None, _mark(form)))
                if not (form := next((form for form in named if self._may_compete(form, found, failing)), None)):
                    return None
                self._heard.add(_mark(form))
                rival = agreed(fetcher, FormPage(page, document, with_terms_ticked(recipe.corrected(form))))
                reader.meet(rival.form, document)
                test = _finds_the_same if failing.has_records else _finds_records
                return rival if await test(harvest, rival, fetcher, reader) else None
            except (FetchFailed, Blocked, BrowserMissing, UnreadablePage, Mismatch):
                return None


def _mark(form: Form) -> str:
    """The same on every page and in every session."""
    address = fill(form, Query()).url.partition("?")[0].partition(";")[0]
    return " ".join([address, *(item.name for item in form.inputs)])


def _is_chosen(harvest: Harvest) -> bool:
    return bool("form" in harvest.search.learned or harvest.job.recipe.names_form or any(harvest.scopes))


def _has_matches(planner: Planner) -> bool:
    """A form that says that too many records match does search something, though it has listed none."""
    return bool(planner.known) or any(trial.distinct for trial in planner.model.templates.trials.values())


def _has_only_boxes(model: SiteModel) -> bool:
    return bool(model.boxes) and not (model.menus or model.ranges)


def _failing_with_records(model: SiteModel, pages: int) -> Failing | None:
    if not _has_only_boxes(model):
        return None
    if not any(box.answers.may_narrow for box in model.boxes.values()):
        return Failing.DEAF if pages <= _LAST_PAGE[Failing.DEAF] and model.ledger.root.own_ids else None
    is_stuck = model.caps.cap and not model.facets.names and not model.priors.listed
    return Failing.CAPPED if is_stuck and pages <= _LAST_PAGE[Failing.CAPPED] else None


async def _finds_records(harvest: Harvest, rival: FormPage, fetcher: AdaptiveFetcher, reader: Reader) -> bool:
    planner = planner_maker(harvest.job, rival)(None)
    for _ in range(HEARING):
        if _has_matches(planner) or not (step := planner.next_step()):
            break
        planner.observe(reader.learn(step, await fetcher.fetch(rival.form, step)))
    return _has_matches(planner)


async def _finds_the_same(harvest: Harvest, rival: FormPage, fetcher: AdaptiveFetcher, reader: Reader) -> bool:
    """Whether a word of a listed record brings that record as it was listed, and leaves out those without the word."""
    rows = max((outcome.records for outcome in harvest.search.outcomes()), key=len)
    boxes = list(planner_maker(harvest.job, rival)(None).model.boxes)
    trials = [(box, one) for one in witnesses(rows) for box in boxes[:2]]
    for box, witness in trials[:WORDS_TRIED]:
        step = Step(Query(((box, witness.word),)), purpose=CONTROL)
        if witness.is_singled_out(reader.read(step, await fetcher.fetch(rival.form, step)).records):
            return True
    return False
