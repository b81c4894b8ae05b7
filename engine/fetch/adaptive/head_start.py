"""The learned request of a recipe, which spares a crawl the browser's lesson where it can be trusted."""

from collections.abc import Mapping, Sequence
from typing import Any

from ....forms.extraction.markup.links import without
from ....forms.model import Form, Page, Request
from ....forms.recipe.guards import change_in
from ....forms.recipe.requests import SavedRequest
from ....forms.scripted.learned_request import LearnedRequest
from ....forms.viewing import PageView


class HeadStart:
    def __init__(self, view: PageView, note: Mapping[str, Any]) -> None:
        self._view, self.saved = view, SavedRequest(note, view.recipe.slots)
        self._has_wrapper = not view.is_learning  # whose columns the replies are read into
        self.loaded: Sequence[Page] = ()  # what the form's page asked for as it opened

    def obstacle(self, form: Form, *, has_browser: bool) -> str | None:
        if without(form.html.page_url) != self.saved.page:
            return f"it was learned at {self.saved.page}"
        if not (self._has_wrapper and self.saved.slots.issuperset(self._view.recipe.slots)):
            return "the selector or the columns have changed since it was learned"
        return None if has_browser or self.saved.stands_alone else "only a browser can vouch for it"

    def learned(self, menus: Sequence[Any], seen: Sequence[Page], cookies: Mapping[str, str]) -> LearnedRequest | None:
        """One that posts, or needs a token, waits until the page has made one like it. `seen` is of a search."""
        read = self._view.read_as_shown
        if self.saved.stands_alone:
            return self.saved.restored(read, menus)
        if seen or not self.saved.has_facets:  # those are learned from a page that is drawn
            return self.saved.vouched(read, menus, seen or self.loaded, cookies)
        return None

    def bars(self, request: Request) -> bool:
        return change_in(request, self.saved.page) is not None
