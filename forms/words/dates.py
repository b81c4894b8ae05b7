"""What dates and their parts are called, in all our languages."""

import re

from .tokens import normalize

_UNITS = {
    "era": "元号|年号|和暦",
    "year": r"y{2,4}|year|\w*jahr|jjjj|aaaa|annee|ano|год|гггг|年[份度代]?|ปี|พ\.ศ\.?",
    "month": "mm|month|monat|mois|mes|месяц|мм|月份?|เดือน",
    "day": "dd|day|tag|tt|jour|jj|dia|день|дд|日|วัน",
}
_YEAR = re.compile(r"\b(?<!per )(y{3,4}|year|\w*jahr|annee|ano|год)\b|年[份度代]|年\W*$|พ\.ศ")
_DATE = re.compile(r"\b(dates?|\w*datum|fecha|data d\w|дата)\b|(日期|时间|時間|日付|年月|[^\x00-\u303f]日)\W*$")
_PERIOD = re.compile(
    r"\b(date ?range|range of dates|zeitraum|период)\b|[期间間](范围|範圍|区间|區間|段)|起[止讫訖迄]|期[间間]"
)
_BEGINNINGS = (
    "jan ene gen янв มกร ม.ค 一月",
    "feb fev фев กุม ก.พ 二月",
    "mar mae мар มีน มี.ค 三月",
    "apr avr abr апр เมษ เม.ย 四月",
    "may mai mag mei май мая พฤษ พ.ค 五月",
    "jun juin giu июн มิถ มิ.ย 六月",
    "jul juil lug июл กรก ก.ค 七月",
    "aug aou ago авг สิง ส.ค 八月",
    "sep set сен กัน ก.ย 九月",
    "oct okt out ott окт ตุล ต.ค 十月",
    "nov ноя พฤศ พ.ย 十一月",
    "dec dez dic дек ธัน ธ.ค 十二月",
)


def unit_named(text: str) -> str | None:
    """The part of a date, where the text is no more than its name."""
    word = normalize(text).strip(" :*()-/.")
    return next((unit for unit, names in _UNITS.items() if re.fullmatch(names, word)), None)


def says_year(text: str) -> bool:
    return bool(_YEAR.search(normalize(text)))


def says_date(text: str) -> bool:
    """In so many words, unlike "Registered", which may go on with "name"."""
    return bool(_DATE.search(normalize(text))) or says_period(text)


def says_period(text: str) -> bool:
    return bool(_PERIOD.search(normalize(text)))


def month_named(text: str) -> int | None:
    name = normalize(text.strip())
    return next(
        (at for at, known in enumerate(_BEGINNINGS, 1) if name.startswith(tuple(normalize(known).split()))), None
    )
