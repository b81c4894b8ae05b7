"""A text that is nothing but a date is no record. It may be a field of one, or head those of that day."""

import re

from ..texts.kinds import is_date

# With its weekday at most.
_DATE_ALONE = (
    r"(?:[^\W\d]{3,10}(?<=day)\W+|[^\W\d]{2,10}\.?, )?(?:[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
    r"|\d\d?(?:st|nd|rd|th|\.)?(?: de)? [^\W\d]{3,10}\.?,?(?: de)? \d{4}|\d+(?: ?[-/.年月] ?\d+){2}日?)"
    r"(?: ?[(（]?(?:星期|周|週).[)）]?)?"
)


def is_date_alone(text: str) -> bool:
    return is_date(text) and bool(re.fullmatch(_DATE_ALONE, text))
