"""Writes one form's pages in a refresh, and decides which differences in its records are changes."""

from ...forms.extraction.extractor import Extractor
from ...forms.extraction.identity.likeness import is_alike
from ...forms.extraction.markup.links import canonical
from ...forms.extraction.wrapper import Wrapper
from ...forms.model import Learned, Outcome, Record
from ...forms.refreshing.changes import Echoes, changed_columns, gained_columns, has_changed
from ...forms.refreshing.pairing import displaced, successors
from ..base.errors import FormdiverError
from ..store import Store
from ..store.versions import Fields, RefreshStore


class ChangeWriter(RefreshStore):
    def __init__(self, store: Store, search_id: int, refresh: int, extractor: Extractor) -> None:
        super().__init__(store, search_id, refresh)
        self._extractor, self.echoes = extractor, Echoes.known_to(self.learned)

    @property
    def wrapper(self) -> Wrapper:
        """By which values are compared."""
        return self.echoes.beside(self._extractor.wrapper)

    def screen(self, outcome: Outcome, learned: Learned) -> Learned:
        usual = dict.fromkeys(self.columns, "")
        is_foreign = len(outcome.records) > 1 and not any(is_alike(usual, one.fields) for one in outcome.records)
        if is_foreign and usual and not self.met:
            raise FormdiverError(
                f"{self.url} lists its records with other columns than before, so they cannot be compared;"
                " the table is as it was. Crawl it into another --db"
            )
        self.echoes.observe(outcome, self._extractor.wrapper)
        return learned | {"echoes": list(self.echoes.columns)}

    def reconcile(self, missed: list[str], records: int, *, has_key: bool) -> dict[str, str]:
        """Corrects the changes by what only the whole turn shows. Gives the earlier ids of seeming newcomers."""
        wrapper = self.wrapper
        earlier: dict[str, str] = {}
        if not has_key and (added := self.added_records()):
            self.exchange(swapped := displaced({key: old for key, old, _ in self.revisions()}, added, wrapper))
            if missed:
                added = self.added_records() if swapped else added
                others = {key: fields for key, fields in self.every_record() if key not in added}
                earlier = successors({key: others.pop(key) for key in missed}, added, others, wrapper)
                self.inherit(earlier)
        revisions = self.revisions()
        gained = gained_columns([(old, new) for _, old, new in revisions], records)
        self.retract([key for key, old, new in revisions if not has_changed(old, new, wrapper, gained)])
        return earlier

    def compare(self, old: Fields, record: Record, page: Outcome) -> bool | None:
        """A site may answer a lone match with the record's own page, which words things otherwise than a list."""
        wrapper = self._extractor.wrapper
        is_own_page = record.url and canonical(record.url, wrapper.passing) == canonical(page.url, wrapper.passing)
        if len(page.records) == 1 and wrapper.patterns and (is_own_page or not is_alike(old, record.fields)):
            return None
        return bool(changed_columns(old, record.fields, self.echoes.beside(wrapper)))
