"""Learns to get from a reply what the page shows for it: its records, its total, and whether it is an answer at all."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ..model import FAULTS, Outcome, Page, Record, Step
from .data import Path, at, data_in, leaves, name_of, totals_in, whole
from .formats import plain
from .layout import Match, learn_layout, match_rows, telling
from .patterns import Unfit, read_pattern
from .views import Fragment, Rows, View, WholePage, fragments

Read = Callable[[Step, Page], Outcome]

EAGER_TRIES = 4  # at a view; then the gaps double, since the search is slowest where it fails
_STATUS = re.compile(r"(ret|result|status|err|error)?code|status|state|success|ok|errno|errors?|(err)?(msg|message)")


class Showing:
    def __init__(self, read: Read) -> None:
        self._read = read
        self.view: View | None = None
        self.is_proven = False  # the view has given the browser's records for a page that it was not learned from
        self._vain_tries = 0
        self._matches: list[Match] = []
        self._learned_from: set[str] = set()
        self._summary: dict[str, Any] = {}
        self._totals: list[Path] | None = None
        self._answers: set[tuple[Any, ...]] = set()

    def read(self, step: Step, reply: Page) -> tuple[Page, Outcome]:
        """Raises Unfit for a reply that only the browser can be trusted with."""
        if self.view is None:
            raise Unfit("no way to read replies is known")
        page = self.view.page_of(reply, self._summary)
        outcome = self._read(step, page)
        is_usual = isinstance(self.view, WholePage) or self._signature(reply) in self._answers
        if not outcome.records and ("cut" in reply.hints or not is_usual or outcome.verdict in FAULTS):
            raise Unfit(outcome.response.message or f"the reply, with status {reply.status}, is of a new kind")
        return page, outcome

    def gives(self, step: Step, replies: Sequence[Page], records: Sequence[Record], view: View | None = None) -> bool:
        view = view or self.view
        ranks = view.layout["ranks"] if isinstance(view, Rows) else ()

        def gist(record: Record) -> tuple[Any, ...]:
            return record.id, *sorted(pair for pair in record.fields.items() if pair[0] not in ranks)

        if isinstance(view, Rows):
            pages = [view.covered_part(reply) for reply in replies]
        else:
            pages = [view.page_of(reply, self._summary) for reply in replies] if view else []
        given = {gist(record) for page in pages for record in self._read(step, page).records}
        return set(map(gist, records)) <= given

    def learn(
        self, shown: Outcome, records: Sequence[Record], replies: Sequence[Page], page: Page, lists: Sequence[Any]
    ) -> None:
        ids = {record.id for record in records}
        if not self.gives(shown.step, replies, records):
            self._relearn(shown.step, records, replies, page, lists)
            self._learned_from |= ids
        else:
            self.is_proven |= not ids <= self._learned_from
        if self.view:
            self._answers.add(self._signature(replies[-1]))
            self._learn_total(shown, replies[-1])

    def _relearn(
        self,
        step: Step,
        records: Sequence[Record],
        replies: Sequence[Page],
        page: Page,
        lists: Sequence[Any],
    ) -> None:
        """A layout that has only met further fields or labels is as proven as it was."""
        before = self.view if self.is_proven else None
        self._vain_tries = self._vain_tries + 1 if self.view is None else 0
        if self._vain_tries > EAGER_TRIES and self._vain_tries.bit_count() > 1:
            return
        views = self._views(records, replies, page, lists)
        self.view = next((view for view in views if self.gives(step, replies, records, view)), None)
        self.is_proven = isinstance(before, Rows) and isinstance(self.view, Rows) and self.view.extends(before)

    def to_data(self) -> dict[str, Any]:
        view = asdict(self.view) if isinstance(self.view, Rows | Fragment) else {}
        return {"view": view, "summary": self._summary, "answers": sorted(self._answers, key=str)}

    def restore(self, data: Mapping[str, Any]) -> None:
        view, self._summary, self.is_proven = dict(data["view"]), dict(data["summary"]), True
        self._answers = set(map(_frozen, data["answers"]))
        if "layout" in view:
            layout = {name: view["layout"][name] for name in ("rows", "blanks", "ranks", "url", "known")}
            for part in ("columns", *view["layout"].keys() & {"lines"}):
                layout[part] = {name: read_pattern(pattern) for name, pattern in view["layout"][part].items()}
            self.view = Rows(layout)
        else:
            self.view = Fragment(**view | {"rows_path": _frozen(view["rows_path"])}) if view else WholePage()

    def learn_empty(self, reply: Page) -> None:
        if self.view and reply.status in (200, 204, 404):
            self._answers.add(self._signature(reply))

    def _views(
        self,
        records: Sequence[Record],
        replies: Sequence[Page],
        page: Page,
        lists: Sequence[Any],
    ) -> Iterator[View]:
        if page.body is replies[-1].body:
            yield WholePage()
        if found := [rows for reply in replies if (rows := match_rows(data_in(reply), records))]:
            best: dict[str, Match] = {}
            for _, matches in found:
                best |= {match[1].id: match for match in matches if match[1].id not in best or len(found) == 1}
            for earlier in (self._matches, []) if self._matches else ([],):
                if layout := learn_layout(found[0][0], [*earlier, *best.values()], lists):
                    self._matches = telling([*earlier, *best.values()], layout)
                    yield Rows(layout)
                    break
        yield from fragments(replies[0], page, records)

    def _learn_total(self, shown: Outcome, reply: Page) -> None:
        assert self.view is not None
        around, said = leaves(data_in(reply), skip=self.view.rows_path), shown.response
        named = totals_in(around)
        if said.total is not None and not said.approximate:
            fitting = sorted(
                (path for path in around if whole(around[path]) == said.total), key=lambda path: path not in named
            )
        else:
            rows = len(shown.records)
            fitting = [path for path, total in named.items() if total > rows or (total == rows and not shown.more)]
        self._totals = fitting if self._totals is None else [path for path in self._totals if path in fitting]
        self._summary["total"] = list(self._totals[0]) if self._totals else None
        self._summary["approximate"] = self._summary.get("approximate") or said.approximate
        self._summary["cap"] = said.cap or self._summary.get("cap")

    def _signature(self, reply: Page) -> tuple[Any, ...]:
        """What tells an empty list from a failure that is dressed as one."""
        data, path = data_in(reply), self.view.rows_path if self.view else None
        around = leaves(data, skip=path)
        told = [
            (place, re.sub(r"\d+", "", plain(value)) if "m" in name_of(place) else plain(value))
            for place, value in around.items()
            if _STATUS.fullmatch(name_of(place))
        ]
        return reply.status, data is None, path is None or at(data, path) is not None, *told


def _frozen(data: Any) -> Any:
    return tuple(map(_frozen, data)) if isinstance(data, list) else data
