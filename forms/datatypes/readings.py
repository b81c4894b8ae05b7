"""What one text may stand for. It has a reading in each notation that it fits, and only its column can choose."""

import re
from datetime import date
from decimal import Decimal
from enum import Enum, StrEnum, auto
from typing import NamedTuple

Value = int | Decimal | date  # a datetime is a date too

_PLAIN = (
    {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "−–‐‑"), ord("-"))
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
    | {ord("’"): ord("'")}
)


class DataType(StrEnum):
    INTEGER = "integer"
    DECIMAL = "decimal"
    DATE = "date"
    DATETIME = "datetime"
    TEXT = "text"

    @property
    def is_number(self) -> bool:
        return self in (DataType.INTEGER, DataType.DECIMAL)

    @property
    def is_date(self) -> bool:
        return self in (DataType.DATE, DataType.DATETIME)


class Notation(Enum):
    DECIMAL_POINT = auto()
    DECIMAL_COMMA = auto()
    DAY_FIRST = auto()
    MONTH_FIRST = auto()
    YEAR_FIRST = auto()
    REPUBLIC = auto()  # the year first, as the Republic of China counts it


class Reading(NamedTuple):
    value: Value
    unit: str = ""  # a currency, a measure, "%", or the zone of a time


Readings = dict[Notation, Reading]


def plain(text: str) -> str:
    """With the ordinary forms of full-width characters, dashes and spaces."""
    if "\n" in text:  # two figures on two lines are not one with a space for its thousands
        text = re.sub(r"(?<=\d)\n+(?=\d{3})", "; ", text)
    return " ".join((text if text.isascii() else text.translate(_PLAIN)).split())


def has_ideographs(text: str) -> bool:
    return bool(re.search("[\u3400-\u9fff]", text))
