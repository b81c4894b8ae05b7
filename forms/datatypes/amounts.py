"""Reads a figure with what surrounds it: a sign or brackets, a currency, a power of ten, a measure."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from ..words.quantities import CURRENCIES, MEASURES, POWERS_OF_MONEY, POWERS_OF_TEN
from .readings import Notation, Reading, Readings, has_ideographs

MOST_DIGITS = 15  # all that a spreadsheet or a JSON reader keeps

_AMOUNT = re.compile(r"(\D{0,12}?)([0-9](?:[0-9.,' ]*[0-9])?|(?<![^\W\d])\.[0-9]+)(?:[.,]--?)?(\D{0,24}|\D{0,12}m[23])")
_COMPOUND = re.compile(r"(?<=\d)(?:[亿億](\d,?\d{3}|\d{1,3})(?=[万萬])|[万萬](\d,?\d{3}|\d{3})(?![\d,]))")
_POWER = re.compile(rf"({'|'.join(map(re.escape, sorted(POWERS_OF_TEN, key=len, reverse=True)))})(?![a-zа-я])", re.I)
_RATE = re.compile(r" ?(?:/|\bper ) ?[^\W\d_]{1,8}[23.]?$")


def _figures(mark: str, decimal: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<mark>[{mark}' ])\d{{3}}(?:(?P=mark)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{mark}]\d\d)+[{mark}]\d{{3}}" if mark == "," else "(?!)"
    return re.compile(rf"(?P<whole>\d*|{thousands}|{lakhs})(?:[{decimal}](?P<part>\d+))?")


_FIGURES = {Notation.DECIMAL_POINT: _figures(",", "."), Notation.DECIMAL_COMMA: _figures(".", ",")}


class Setting(NamedTuple):
    """All of an amount but its figures."""

    sign: str  # "-", "+", "(" or none
    before: str  # a currency
    power: int
    after: str  # a currency or a measure

    @property
    def unit(self) -> str:
        return f"{self.before} {self.after}".strip().replace(" /", "/")


class Amount(NamedTuple):
    figures: str
    setting: Setting

    def reading(self, notation: Notation, magnitude: str = "") -> Reading | None:
        """Where the header has a `magnitude`, an amount that names its own is brought to that."""
        if not (found := _FIGURES[notation].fullmatch(self.figures)):
            return None
        whole = found["whole"].replace(found["mark"] or ",", "")
        power, unit = self.setting.power, self.setting.unit
        if power and magnitude:
            power, unit = power - POWERS_OF_TEN[magnitude], magnitude + unit
        value = Decimal(f"{whole or 0}.{found['part'] or ''}E{power}")
        return Reading(value.copy_negate() if value and self.setting.sign in ("-", "(") else value, unit)

    def readings(self) -> Readings:
        return {notation: reading for notation in _FIGURES if (reading := self.reading(notation))}

    @property
    def is_bare(self) -> bool:
        return self.figures.isdecimal() and not (self.setting.unit or self.setting.power)

    @property
    def is_too_long(self) -> bool:
        wholes = (len(str(abs(int(one.value)))) for one in self.readings().values() if isinstance(one.value, Decimal))
        return sum(map(str.isdecimal, self.figures)) > MOST_DIGITS or min(wholes, default=0) > MOST_DIGITS

    @property
    def is_code(self) -> bool:
        """With a leading zero, or the plus of a telephone number."""
        is_dialled = self.setting.sign == "+" and re.fullmatch(r"[\d ]{8,}", self.figures) and not self.setting.unit
        return bool(is_dialled or re.match(r"0\d", self.figures))


def amount_in(text: str) -> Amount | None:
    """The text is `plain`."""
    if not text.isascii():  # "1亿2000万" is "12000万"
        text = _COMPOUND.sub(lambda found: (found[1] or found[2]).replace(",", "").zfill(4), text)
    if not (found := _AMOUNT.fullmatch(text)) or not (setting := _setting(found[1], found[3])):
        return None
    is_serial = found[1][-1:].isascii() and found[1][-1:].isalpha() and re.fullmatch(r"\d{6,}", found[2])
    return None if is_serial else Amount(found[2], setting)


@lru_cache(maxsize=1024)
def _setting(head: str, tail: str) -> Setting | None:
    sign, before, after = _unsigned(head, tail)
    if before and not _is_currency(before):
        return None
    power = 0
    if not _is_unit(after) and (found := _POWER.match(after)):
        power, after = POWERS_OF_TEN.get(found[1].lower(), 0), after[found.end() :].strip()
    if not power and after[:1].lower() in POWERS_OF_MONEY:
        rest = after[1:].strip()
        if not _is_currency(after) and (_is_currency(rest) if rest else before):
            power, after = POWERS_OF_MONEY[after[0].lower()], rest
    is_rate = before and _RATE.fullmatch(after)
    return Setting(sign, before, power, after) if not after or is_rate or _is_unit(after) else None


def _unsigned(head: str, tail: str) -> tuple[str, str, str]:
    if "(" in head and ")" in tail:
        return "(", head.replace("(", "", 1).strip(), tail.replace(")", "", 1).strip()
    if found := re.fullmatch(r"([-+]) ?(.*)|(.*[^A-Za-z])([-+])", head.strip() if head[:1] in "-+" else head):
        return found[1] or found[4], (found[2] or found[3] or "").strip(), tail.strip()
    return (
        ("-", head.strip(), tail[1:].strip())
        if tail[:1] == "-" and not tail[1:2].strip()
        else ("", head.strip(), tail.strip())
    )


def _is_unit(text: str) -> bool:
    unit = _RATE.sub("", text)
    return text.lower() in MEASURES or unit.lower() in MEASURES or _is_currency(unit)


def _is_currency(text: str) -> bool:
    if sign := re.fullmatch(r"(?:[A-Z]{1,3} ?)?(\W)(?: ?[A-Z]{2,3})?", text):
        return unicodedata.category(sign[1]) == "Sc"
    return text.lower() in CURRENCIES or (len(text) == 3 and text.isupper() and text in _currency_codes())


@cache
def _currency_codes() -> set[str]:
    from babel.numbers import list_currencies

    return list_currencies()


def notation_implied(amounts: Collection[Amount]) -> Notation | None:
    """For a column in which every mark has three digits after it, as in 1,234 or 1.234."""
    marked = [amount for amount in amounts if re.search("[.,]", amount.figures)]
    whole = [amount.figures for amount in amounts if amount.figures.isdecimal() and int(amount.figures)]
    if any(has_ideographs(amount.setting.unit) or amount.setting.power in (4, 8) for amount in amounts):
        return Notation.DECIMAL_POINT
    if all("," in amount.figures for amount in marked):
        # Whoever writes three decimals gives them to whole numbers too, and seldom to a price.
        is_price = all(amount.setting.before for amount in marked)
        return Notation.DECIMAL_POINT if whole or is_price else None
    if any("," in amount.figures for amount in marked):
        return None
    if all(amount.setting.after == "%" for amount in marked):
        return Notation.DECIMAL_POINT
    is_price = all(_is_currency(amount.setting.after) and not amount.setting.power for amount in marked)
    is_padded = any(amount.figures.endswith("0") for amount in marked)  # unlike 2.125 beside 3
    is_grouped = whole and (is_padded or max(map(len, whole)) == 3)
    return Notation.DECIMAL_COMMA if is_price or is_grouped else None
