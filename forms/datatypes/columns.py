"""Gives a whole column one type, from one pass over its values and in a fixed amount of memory.

Values that are alike in all that bears on the choice are counted under one example. No value is read in a notation
that its column, or on several sites its site's part of the column, has not shown to be the right one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal

from ..words.quantities import NO_VALUE
from .amounts import MOST_DIGITS, Amount, amount_in, notation_implied
from .moments import UNCLEAR_YEARS, moments_in
from .names import ColumnName
from .readings import DataType, Notation, Reading, Readings, plain

LONGEST = 64  # characters of a number or a date
FEW_WORDS = 3  # a column may have many of so few, such as "waived" and "exempt", and still be one of amounts
PATIENCE = 2_000  # values of many kinds, none of them a number or a date, after which a column is text
SLIPS = 0.02  # the share of the telling values that may be in another notation

_NINES = str.maketrans("12345678", "9" * 8)
_INNER_ZEROS = re.compile("(?<=9)0+(?=9)")
_FIGURE = re.compile(r"\d|年.+月")
_CODE = re.compile(r"[\w#./-]+", re.ASCII)


@dataclass(frozen=True)
class ColumnType:
    type: DataType = DataType.TEXT
    notice: str = ""  # why a column that looks like numbers or dates stays text
    misfits: int = 0  # values that `read` gives nothing for
    unit: str = ""  # that of every value
    units_vary: bool = False
    scale: int = 0  # the most digits after the decimal mark
    is_grouped: bool = False  # the site writes thousands marks
    has_offsets: bool = False  # every time says how far it is from UTC
    is_before_1900: bool = False  # some date is
    header: ColumnName = field(default_factory=lambda: ColumnName.of(""), repr=False)
    notations: Mapping[str, Notation] = field(default_factory=dict, repr=False)  # by site

    def read(self, text: str, site: str = "") -> Reading | None:
        """An int, a Decimal, a date or a datetime, as the type says, with its unit. None if it does not fit."""
        if len(text) > LONGEST or not (notation := self.notations.get(site)):
            return None
        if self.type.is_number:
            amount = amount_in(plain(text))
            is_held = amount and (len(text) + amount.setting.power <= MOST_DIGITS or not amount.is_too_long)
            return self._as_number(amount.reading(notation, self.header.magnitude)) if amount and is_held else None
        return self._as_moment(moments_in(plain(text), self.header)[0].get(notation))

    def _as_number(self, reading: Reading | None) -> Reading | None:
        if reading and self.type is DataType.INTEGER and isinstance(reading.value, Decimal):
            return Reading(int(reading.value), reading.unit) if reading.value == int(reading.value) else None
        return reading

    def _as_moment(self, reading: Reading | None) -> Reading | None:
        if not reading or not isinstance(value := reading.value, date):
            return None
        if self.type is DataType.DATE:
            day = value.date() if isinstance(value, datetime) else value
            return None if _has_time(reading) else Reading(day)
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return Reading(moment if self.has_offsets else moment.replace(tzinfo=None), reading.unit)


TEXT = ColumnType()


@dataclass(slots=True)
class _Alike:
    example: str
    site: str
    readings: Readings
    amount: Amount | None = None
    unclear: tuple[Notation, ...] = ()  # the notations in which its year may be of either century
    count: int = 1


class _Unsettled(Exception):
    """Its message is the notice."""


class ColumnSurvey:
    """`declared` is the user's word for the type, which outranks the name and the look of the values."""

    def __init__(self, name: str, declared: DataType | None = None) -> None:
        self._declared, self._header = declared, ColumnName.of(name)
        if declared and declared.is_date:
            self._header = replace(self._header, is_date=True)
        self._amounts: dict[Hashable, _Alike] = {}
        self._moments: dict[Hashable, _Alike] = {}
        self._filled = self._blanks = self._codes = 0
        self._words: set[str] = set()
        self._is_text = declared is DataType.TEXT or (self._header.is_label and not declared)

    def add(self, text: str, site: str = "") -> None:
        if self._is_text or not text:
            return
        self._filled += 1
        if len(text) <= LONGEST and _FIGURE.search(text):
            text = plain(text)
            is_date_first = self._header.is_date and self._add_moment(text, site)
            if is_date_first or self._add_amount(text, site) or self._add_moment(text, site):
                return
            self._codes += bool(_CODE.fullmatch(text))
        elif len(text) < 8 and (text.lower() in NO_VALUE or not any(map(str.isalnum, text))):
            self._blanks += 1
            return
        if len(self._words) <= FEW_WORDS:
            self._words.add(text)
        elif self._filled - self._blanks >= PATIENCE and not (self._amounts or self._moments or self._declared):
            self._is_text = True

    def _add_amount(self, text: str, site: str) -> bool:
        shape = _INNER_ZEROS.sub(lambda zeros: "9" * len(zeros[0]), text.translate(_NINES))
        key = site, shape, text.endswith("m2")
        if alike := self._amounts.get(key):
            alike.count += 1
        elif (amount := amount_in(text)) and (readings := amount.readings()):
            self._amounts[key] = _Alike(text, site, readings, amount)
        else:
            return False
        return True

    def _add_moment(self, text: str, site: str) -> bool:
        readings, is_short = moments_in(text, self._header)
        if not readings:
            return False
        years = {order: one.value.year for order, one in readings.items() if isinstance(one.value, date)}
        unclear = tuple(order for order, year in years.items() if is_short and year - 2000 in UNCLEAR_YEARS)
        first, *others = readings.values()
        traits = first.unit, _has_time(first), min(years.values()) < 1900, tuple(one == first for one in others)
        key = site, tuple(readings), unclear, traits
        if alike := self._moments.get(key):
            alike.count += 1
        else:
            self._moments[key] = _Alike(text, site, readings, unclear=unclear)
        return True

    def decide(self) -> ColumnType:
        amounts, moments = list(self._amounts.values()), list(self._moments.values())
        is_number = self._declared.is_number if self._declared else _count(amounts) > _count(moments)
        values = amounts if is_number else moments
        if self._is_text or not (self._declared or self._are_enough(_count(values))):
            return TEXT
        if is_number and not self._declared and self._are_labels(amounts):
            return TEXT
        by_site: dict[str, list[_Alike]] = defaultdict(list)
        for alike in values:
            by_site[alike.site].append(alike)
        try:
            notations = {site: self._notation(own) for site, own in by_site.items()}
        except _Unsettled as doubt:
            return ColumnType(notice=str(doubt))
        widest = DataType.DECIMAL if is_number else DataType.DATETIME
        draft = ColumnType(self._declared or widest, header=self._header, notations=notations, has_offsets=True)
        return self._narrowed(draft, values)

    def _are_enough(self, fitting: int) -> bool:
        share = 0.2 if len(self._words) <= FEW_WORDS and fitting > FEW_WORDS else 0.5
        return fitting > 0 and fitting >= share * (self._filled - self._blanks)

    def _are_labels(self, values: list[_Alike]) -> bool:
        amounts = list(_amounts_of(values))
        if any(amount.is_code or amount.is_too_long for amount in amounts):
            return True
        if self._header.is_quantity or not all(amount.is_bare for amount in amounts):
            return False
        lengths = {len(amount.figures) for amount in amounts}
        is_round = all(amount.figures.endswith("0") for amount in amounts) and max(lengths) < 8
        is_uniform = len(lengths) == 1 and max(lengths) >= 5 and not is_round
        return is_uniform or self._codes > SLIPS * _count(values) or all(one.setting.sign == "(" for one in amounts)

    def _notation(self, values: list[_Alike]) -> Notation:
        fits: Counter[Notation] = Counter()
        for alike in values:
            fits.update(dict.fromkeys(alike.readings, alike.count))
        best = max(fits, key=fits.__getitem__)
        rivals = [other for other in fits if other is not best and _is_rival(other, best, values)]
        if rivals:
            tied = [best, *rivals] if all(fits[other] == fits[best] for other in rivals) else []
            is_open = all(best in alike.readings for alike in values)
            if not is_open or (implied := self._implied(values)) not in tied or not implied:
                raise _Unsettled(_doubt(best, rivals[0], values))
            best = implied
        if vague := next((alike for alike in values if best in alike.unclear), None):
            raise _Unsettled(f"it does not show the century of {vague.example}")
        return best

    def _implied(self, values: list[_Alike]) -> Notation | None:
        """By anything but the values' fit."""
        if not (amounts := list(_amounts_of(values))):
            return Notation.REPUBLIC if self._header.is_republic else None
        marks = {mark for amount in amounts for mark in ".," if mark in amount.figures}
        if self._declared is DataType.INTEGER and len(marks) == 1:
            return Notation.DECIMAL_POINT if "," in marks else Notation.DECIMAL_COMMA
        if self._header.is_chinese or (self._declared and marks == {"."} and not notation_implied(amounts)):
            return Notation.DECIMAL_POINT
        return notation_implied(amounts)

    def _narrowed(self, draft: ColumnType, values: list[_Alike]) -> ColumnType:
        read = [(alike, reading) for alike in values if (reading := draft.read(alike.example, alike.site))]
        readings, fitting = [reading for _, reading in read], [alike for alike, _ in read]
        units = {reading.unit for reading in readings}
        scale = max(
            (-int(one.value.as_tuple().exponent) for one in readings if isinstance(one.value, Decimal)), default=0
        )
        if draft.type.is_number:
            narrowest = DataType.DECIMAL if scale > 0 else DataType.INTEGER
        else:
            narrowest = DataType.DATETIME if any(map(_has_time, readings)) else DataType.DATE
        return replace(
            draft,
            type=self._declared or narrowest,
            misfits=self._filled - _count(fitting),
            unit=min(units) if len(units) == 1 else "",
            units_vary=len(units) > 1,
            scale=max(scale, 0),
            is_grouped=any(
                one.setting.power or re.search(r"\d\D\d{3}\D", f"{one.figures}.") for one in _amounts_of(fitting)
            ),
            has_offsets=bool(readings) and all(getattr(reading.value, "tzinfo", None) for reading in readings),
            is_before_1900=any(isinstance(one.value, date) and one.value.year < 1900 for one in readings),
        )


def column_type(name: str, texts: Iterable[str], declared: DataType | None = None) -> ColumnType:
    survey = ColumnSurvey(name, declared)
    for text in texts:
        survey.add(text)
    return survey.decide()


def _count(values: Iterable[_Alike]) -> int:
    return sum(alike.count for alike in values)


def _amounts_of(values: Iterable[_Alike]) -> Iterator[Amount]:
    return (alike.amount for alike in values if alike.amount)


def _has_time(reading: Reading) -> bool:
    """Many sites print a midnight after every date."""
    return isinstance(reading.value, datetime) and bool(reading.unit or reading.value.time() != time())


def _only(notation: Notation, other: Notation, values: list[_Alike]) -> list[_Alike]:
    return [alike for alike in values if notation in alike.readings and other not in alike.readings]


def _disputed(one: Notation, other: Notation, values: list[_Alike]) -> list[_Alike]:
    both = (alike for alike in values if one in alike.readings and other in alike.readings)
    return [alike for alike in both if alike.readings[one] != alike.readings[other]]


def _is_rival(other: Notation, best: Notation, values: list[_Alike]) -> bool:
    """Whether it reads some value otherwise, and the values that fit only one of the two do not rule it out."""
    against, in_favour = _count(_only(best, other, values)), _count(_only(other, best, values))
    return bool(_disputed(best, other, values)) and (not against or in_favour > SLIPS * against)


def _doubt(best: Notation, rival: Notation, values: list[_Alike]) -> str:
    if others := _only(rival, best, values):
        usual = _only(best, rival, values)[0]
        return f"it has both {usual.example} and {others[0].example}, which are written differently"
    alike = _disputed(best, rival, values)[0]
    one, other = (alike.readings[notation].value for notation in (best, rival))
    spelled = (f"{value:f}" if isinstance(value, Decimal) else str(value) for value in (one, other))
    return f"it does not show whether {alike.example} is {' or '.join(spelled)}"
