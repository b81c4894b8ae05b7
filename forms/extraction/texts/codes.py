"""Whether a column's values are codes, such as licence numbers, by their shape alone."""

import re
from collections import Counter
from collections.abc import Collection

from .kinds import is_date, is_price, is_size, share

LEAST_CODES = 8  # fewer may be those of groups
MOST_SHAPES = 6
_CODE = re.compile(r"(?=.*\d)[\w#][\w#./()（）〔〕\[\]【】 -]{2,39}")
_QUANTITY = re.compile(r"[\d ]+(?:\.\d+)?(?: ?[^\W\dA-Z]{1,4})?")
_CONTACT = re.compile(r"phone|\btel\b|fax|mobile|post ?code|postal|zip|address|电话|電話|手机|传真|邮编|地址")


def are_codes(name: str, values: Collection[str], is_first: bool) -> bool:
    """Of a column's distinct values. An amount or a name may look like a code, so a row's first is asked less of."""
    if len(values) < LEAST_CODES or _CONTACT.search(name.lower()) or share(values, _CODE.fullmatch) < 1:
        return False
    if share(values, lambda text: is_price(text) or is_size(text) or _is_only_date(text)) > 0.2:
        return False
    if share(values, _QUANTITY.fullmatch) > 0.8:
        length = len(next(iter(values)))
        is_padded = any(text[0] == "0" for text in values)
        is_long = length >= (3 if is_padded else 5 if is_first else 8)
        return is_long and all(text.isdecimal() and len(text) == length for text in values)
    if share(values, lambda text: " " in text and re.search("[a-z]{3}", text)) > 0.2:
        return False
    if not is_first and share(values, lambda text: re.search(r"\d{3}|\d[A-Za-z]+\d", text)) < 0.8:
        return False
    shapes = Counter(re.sub(r"[^\x00-\x7f]+", "字", re.sub(r"[A-Za-z\d]+", "9", text)) for text in values)
    return sum(number for _, number in shapes.most_common(MOST_SHAPES)) >= 0.9 * len(values)


def _is_only_date(text: str) -> bool:
    """Unlike "HR-2024-03-117", which holds one."""
    return is_date(text) and text[0].isdigit() and not re.search(r"[-/.]\d{3}$|\d{5}", text)
