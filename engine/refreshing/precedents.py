"""What a form's refresh starts from: for each part, the crawl's plan or that of a refresh which planned afresh."""

from functools import cache, partial

from ...forms.planning.planner import Planner
from ...forms.planning.revisiting.baseline import Baseline, replayed
from ...forms.scoping.makers import Planners
from ...forms.scoping.part_planner import PartPlanner
from ...forms.scoping.revisiting import Precedent, replayed_part
from ..base.clock import unix_time
from ..crawling.harvest import scoped_crawl
from ..store import Store
from ..store.revisits import Turns
from ..store.sharing import FINISHED, TaskResults
from ..store.store import SearchFacts
from ..store.versions import RefreshStore


class Precedents:
    def __init__(self, store: Store, site: SearchFacts, planners: Planners) -> None:
        self._store, self._site = store, site
        self._pages = cache(partial(RefreshStore, store, site.id))
        self._bases = {"": Turns(store, site.id).basis()} | site.learned.get("bases", {})
        self.scoped = scoped_crawl(self._pages(0), planners)
        if not self.scoped:
            self.all = [self._precedent("", planners, replayed(planners(None), self._pages(0).outcomes(), None))]
            return
        begun = ((tag, part) for tag, part in self.scoped.planners.items() if part.is_begun)
        self.all = [self._precedent(tag, part.planners, part.planner, part) for tag, part in begun]

    def _precedent(self, tag: str, make: Planners, first: Planner, crawled: PartPlanner | None = None) -> Precedent:
        latest = max(self._pages(0), self._pages(self._bases.get(tag, 0)), key=lambda pages: pages.last_page(tag))
        planner = replayed_part(make, tag, latest.outcomes(), first) if latest.refresh else first
        is_finished = bool(latest.refresh) or self._is_finished(tag)
        baseline = Baseline(planner, is_finished=is_finished, stated_size=self._site.plan.get("stated_total"))
        return Precedent(tag, make, first, baseline, unix_time(latest.last_page(tag).at), crawled)

    def _is_finished(self, tag: str) -> bool:
        """Whether a crawl of its scope went to its end."""
        if self._site.coverage.is_proved or (self.scoped and self.scoped.standing(tag).coverage.is_proved):
            return True
        since, scopes = self._pages(0).last_page(tag).run, self.scoped.scopes_of(tag) if self.scoped else [{}]
        done = {one.run for one in TaskResults(self._store).of_subject(self._site.url) if one.status == FINISHED}
        crawls = (run for run in self._store.runs() if run.id >= since and "refresh" not in run.settings)
        own = (run for run in crawls if "set" not in run.settings or run.settings["set"] in scopes)
        return any(run.status == "finished" or run.id in done for run in own)
