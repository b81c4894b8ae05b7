"""Gives records the user's columns, says which columns the table shows, and notices one that matches nothing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ..extraction.identity.ids import Fields, Identifier
from ..extraction.wrapper import Wrapper
from ..model import Outcome, Record, Request
from .guards import change_in
from .picks import FOUND
from .recipe import Columns, Recipe
from .settings import Mismatch, nearest

_DISPLACED = " (learned)"  # after the name of a learned value whose column the user has filled otherwise


class StatedColumns:
    def __init__(self, columns: Columns) -> None:
        self.picks, self._are_all = columns.picks, columns.are_all
        self.unmatched = {name: pick for name, pick in self.picks.items() if not pick.is_optional}
        self._uncut: dict[str, str] = {}  # by column: a value in which its pattern found nothing

    def filled(self, found: Mapping[str, str]) -> Fields:
        """From what was found and what was learned. The user's columns come first."""
        fields = {}
        for name, pick in self.picks.items():
            learned = found.get(pick.query, "") if pick.may_be_learned else ""
            if (text := found.get(pick.slot) or learned) and (value := pick.cut(text)):
                fields[name] = value
                self.unmatched.pop(name, None)
            elif text:
                self._uncut[name] = text
        for name, text in found.items():
            if not name.startswith(FOUND) and fields.get(name) != text:
                fields[name + _DISPLACED * (name in self.picks)] = text
        return fields

    def shown(self, fields: Mapping[str, str]) -> list[str]:
        """A learned column is added only where it says something that the user's do not."""
        if not self.picks:
            return list(fields)
        stated = {fields.get(name) for name in self.picks}
        news = (name for name, text in fields.items() if text not in stated and not name.endswith(_DISPLACED))
        return [*self.picks, *(() if self._are_all else news)]

    def check(self, where: str, known: Callable[[str], Iterable[str]]) -> None:
        """`known` gives the names that a kind of source could have been given."""
        for name, pick in self.unmatched.items():
            if name in self._uncut:
                fault = f"the pattern {pick.regex!r} matches nothing {where}, as in {self._uncut[name][:80]!r}"
            else:
                fault = f"{pick} matches nothing {where}{nearest(pick.query, known(pick.source))}"
            raise Mismatch(f"{pick.place}: {fault} (optional = true allows that)")


class StatedTable:
    """The list's records as the table has them."""

    def __init__(self, recipe: Recipe, wrapper: Callable[[], Wrapper]) -> None:
        self.columns, self._wrapper = StatedColumns(recipe.columns), wrapper
        self._key, self._link = list(recipe.key), recipe.link
        links = [name for name, pick in recipe.columns.picks.items() if pick.is_link and pick.attribute != "src"]
        self._named_link = next((name for name in links if name.lower() in ("link", "url")), "")
        self._links = [name for name in links if not recipe.columns.picks[name].takes_all]

    def finished(self, outcome: Outcome) -> Outcome:
        if not (outcome.records and (self.columns.picks or self._link)):
            return outcome
        wrapper = self._wrapper()
        identify = Identifier(replace(wrapper, key=self._key, open_key=False) if self._key else wrapper)
        rows = ((self.columns.filled(record.fields), record) for record in outcome.records)
        records = (Record(identify(row), row, self._own_page(row, one.url), one.lines) for row, one in rows)
        return replace(outcome, records=tuple(records))

    def merged_in(self, records: Iterable[Record]) -> str | None:
        """A value of the key that different rows have."""
        firsts: dict[str, Record] = {}
        other = next((one for one in records if firsts.setdefault(one.id, one).fields != one.fields), None)
        return ", ".join(other.fields.get(name, "") for name in self._key) if other else None

    def _own_page(self, fields: Fields, learned: str | None) -> str | None:
        if self._link:
            if (url := fields.get(self._link)) and (word := change_in(Request(url))):
                raise Mismatch(f"records.link: {url} is not opened, since {word!r} looks like a change to the site")
            if url and not url.startswith(("http://", "https://", "file:")):
                raise Mismatch(f"records.link: the column {self._link!r} holds {url[:60]!r}, which is no address")
            return url
        urls = (fields.get(self._named_link), learned, *map(fields.get, self._links))
        safe = (url for url in urls if url and (url == learned or not change_in(Request(url))))
        return next((url for url in safe if url.startswith(("http://", "https://", "file:"))), None)
