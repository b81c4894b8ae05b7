"""What a column's name says of its values."""

import re
from dataclasses import dataclass

from ..statements.calendars import Calendar, calendar_named
from ..words.dates import says_date
from ..words.quantities import LABEL_ENDINGS, LABELS, OPENING_LABELS, QUANTITIES, QUANTITY_SIGNS
from ..words.vocabulary import IDENTIFIER_WORDS
from .readings import has_ideographs, plain

_LABELS = IDENTIFIER_WORDS | LABELS
_GLUED_ID = re.compile(r"\w{4,}(?<!pa|qu|al|br)id")  # "userid", and not "unpaid"
_COUNTING = re.compile(r"(?:\b(?:number|no|num|nr)|#)\.? of\b|^(?:num|total) (?!\d)")


@dataclass(frozen=True)
class ColumnName:
    is_label: bool  # an identifier, a telephone number or a postcode
    is_quantity: bool
    is_date: bool
    is_chinese: bool  # or Japanese: either has a decimal point, and the year first
    is_republic: bool
    magnitude: str  # as in "金额（万元）", whose figures are in ten thousands

    @classmethod
    def of(cls, name: str) -> "ColumnName":
        whole = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", plain(name)).lower()
        core = re.sub(r"\(.*?\)|[\d\s:.*]+$", "", whole).strip()
        words = re.findall(r"[\u3400-\u9fff]+|[^\W\d\u3400-\u9fff]+|[#№]", core) or [""]
        is_quantity = bool(_COUNTING.search(core)) or words[-1] in QUANTITIES or core.endswith(tuple(QUANTITY_SIGNS))
        is_date = says_date(whole)
        # The noun that counts is the last in English, and the first in "Code postal" or "Phone at work".
        is_label = words[-1] in _LABELS or bool(_GLUED_ID.fullmatch(words[-1]))
        is_label |= core.endswith(LABEL_ENDINGS) or (words[0] in OPENING_LABELS and not is_date)
        magnitude = re.search(r"[(/:][^每]*?([百千]?[万萬]|[亿億])", whole)
        is_republic = calendar_named(name) is Calendar.REPUBLIC
        return cls(
            is_label and not is_quantity,
            is_quantity,
            is_date,
            has_ideographs(name),
            is_republic,
            magnitude[1] if magnitude else "",
        )
