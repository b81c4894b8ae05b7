"""How a window on an axis is put into a form's controls, and read back from a query."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from ...statements.calendars import era_of
from .axes import Axis, DateAxis, TypedAxis, YearAxis, within

Bound = int | None  # None leaves that end open
Bounds = tuple[Bound, Bound]
Texts = Mapping[str, str]  # by input name
Choices = tuple[tuple[int, str], ...]  # a menu's values, by the number that each stands for


@dataclass(frozen=True)
class BoxEnd:
    name: str
    axis: TypedAxis

    def write(self, position: int) -> Texts:
        return {self.name: self.axis.write(position)}

    def read(self, texts: Texts) -> Bound:
        return self.axis.read(texts[self.name])


@dataclass(frozen=True)
class MenuEnd:
    name: str
    choices: Choices  # by position, the outermost first

    def write(self, position: int) -> Texts:
        """The two menus may differ, and then the nearest option outwards serves."""
        outwards = 1 if self.choices[0][0] > self.choices[-1][0] else -1
        offered = [value for at, value in self.choices if (at - position) * outwards >= 0]
        return {self.name: offered[-1]} if offered else {}

    def read(self, texts: Texts) -> Bound:
        return next((at for at, value in self.choices if value == texts[self.name]), None)


@dataclass(frozen=True)
class DatePart:
    unit: str  # era, year, month or day
    name: str
    choices: Choices = ()  # none for a box; an era's number is its first year
    width: int = 0  # to which a box's figures are padded

    def write(self, number: int) -> str:
        return dict(self.choices).get(number, str(number).zfill(self.width))

    def read(self, texts: Texts) -> int:
        text = texts.get(self.name, "")
        number = next((number for number, value in self.choices if value == text), None)
        return int(text) if number is None else number


@dataclass(frozen=True)
class PartsEnd:
    """A date whose year, month and day each have a box or a menu."""

    name: str  # the year's
    parts: tuple[DatePart, ...]
    axis: DateAxis | YearAxis
    month: int = 1  # by which a bare year's era is chosen

    def write(self, position: int) -> Texts:
        axis = self.axis
        day = axis.day(position) if isinstance(axis, DateAxis) else date(within(position, axis.limits), self.month, 28)
        era = era_of(day)[1].year
        year = day.year - era + 1 if self.axis.calendar.has_eras else day.year + self.axis.calendar.offset
        numbers = {"era": era, "year": year, "month": day.month, "day": day.day}
        return {part.name: part.write(numbers[part.unit]) for part in self.parts}

    def read(self, texts: Texts) -> Bound:
        try:
            numbers = {part.unit: part.read(texts) for part in self.parts}
            year = numbers["year"] + numbers.get("era", 1) - 1 - self.axis.calendar.offset
            return self.axis.at(date(year, numbers.get("month", 1), numbers.get("day", 1)))
        except ValueError:
            return None


End = BoxEnd | MenuEnd | PartsEnd


@dataclass(frozen=True)
class TwoEnds:
    axis: Axis
    low: End
    high: End

    def write(self, low: Bound, high: Bound) -> dict[str, str]:
        written = (end.write(bound) for end, bound in ((self.low, low), (self.high, high)) if bound is not None)
        return {name: text for texts in written for name, text in texts.items()}

    def read(self, texts: Texts) -> Bounds | None:
        """None if they are not written in this way."""
        sent = {end: end.read(texts) for end in (self.low, self.high) if end.name in texts}
        return (sent.get(self.low), sent.get(self.high)) if sent and None not in sent.values() else None


@dataclass(frozen=True)
class OneEnd:
    """A lone "since" or "at most"."""

    axis: TypedAxis
    end: End
    is_low: bool

    def write(self, low: Bound, high: Bound) -> dict[str, str]:
        bound = low if self.is_low else high
        return {} if bound is None else dict(self.end.write(bound))

    def read(self, texts: Texts) -> Bounds | None:
        bound = self.end.read(texts) if self.end.name in texts else None
        return None if bound is None else (bound, None) if self.is_low else (None, bound)


@dataclass(frozen=True)
class OneBox:
    """Both ends in one text, as a range picker writes them."""

    axis: TypedAxis
    name: str
    separator: str

    def write(self, low: Bound, high: Bound) -> dict[str, str]:
        return {self.name: self.separator.join(self.axis.write(end) for end in (low, high) if end is not None)}

    def read(self, texts: Texts) -> Bounds | None:
        pieces = texts.get(self.name, "").split(self.separator)  # the separator may stand within a date too
        halves = pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]
        low, high = (self.axis.read(self.separator.join(half)) for half in halves)
        return None if low is None or high is None else (low, high)


@dataclass(frozen=True)
class OnePoint:
    """A single day, month or year."""

    axis: TypedAxis
    end: End

    def write(self, low: Bound, high: Bound) -> dict[str, str]:
        return {} if low is None else dict(self.end.write(low))

    def read(self, texts: Texts) -> Bounds | None:
        position = self.end.read(texts) if self.end.name in texts else None
        return None if position is None else (position, position)


Spelling = TwoEnds | OneEnd | OneBox | OnePoint
