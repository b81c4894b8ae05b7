"""Finds the option that is meant in a menu which has none until another is set, as with a state and its towns."""

from collections.abc import Iterable
from dataclasses import replace

from ..entering import entry_for
from ..model import Form, Query, Step, Values, with_values
from ..recipe import Mismatch
from .parts import ScopePart
from .trials import ControlPages

TAG = "(options)"


class DependentMenus:
    def __init__(self, form: Form) -> None:
        self._form, self.pages = form, ControlPages()
        self._places = {item.name: place for place, item in enumerate(form.inputs)}

    def step_for(self, parts: Iterable[ScopePart]) -> Step | None:
        found = (self._resolve(part) for part in parts if part.awaiting)
        return next((replace(one, part=TAG) for one in found if isinstance(one, Step)), None)

    def resolved(self, part: ScopePart, others: Iterable[ScopePart]) -> ScopePart | None:
        """None for a town that is not in this part's state, but in another part's."""
        found = self._resolve(part)
        if isinstance(found, ScopePart):
            return found
        if any(one.awaiting == part.awaiting and isinstance(self._resolve(one), ScopePart) for one in others):
            return None
        raise found if isinstance(found, Mismatch) else Mismatch(f"the options for {part.name} have not been read")

    def _resolve(self, part: ScopePart) -> ScopePart | Step | Mismatch:
        values, parents = part.values, set[str]()
        for name, text in sorted(part.awaiting, key=lambda pair: self._places[pair[0]]):
            item, query = self._form.inputs[self._places[name]], Query(self._menus_before(name, values))
            if query.filters and (step := self.pages.step_for(query)):
                return step
            options = query.filters and self.pages.answers[query].menus.get(name)
            try:
                values = with_values(values, {name: entry_for(replace(item, options=options or item.options), text)})
            except Mismatch as error:
                return error
            parents.update(dict(query.filters) if options else ())
        return replace(part, values=values, awaiting=(), parents=frozenset(parents))

    def _menus_before(self, name: str, values: Values) -> Values:
        earlier = {item.name for item in self._form.inputs[: self._places[name]] if item.is_menu}
        return tuple(pair for pair in values if pair[0] in earlier)
