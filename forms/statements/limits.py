"""The limits that a site states: the shortest query, the longest list, the size of the collection."""

from collections.abc import Iterator

from ..words import concepts, find_matches, says, tokenize

_SMALLEST_CAP = 5
_LONGEST_MINIMUM = 20
_NUMERALS = {
    " two ": " 2 ",
    " three ": " 3 ",
    " four ": " 4 ",
    " five ": " 5 ",
    "两": "2",
    "兩": "2",
    "三": "3",
    "四": "4",
}


def min_length_in(text: str) -> int | None:
    for numeral, value in _NUMERALS.items():
        text = text.replace(numeral, value)
    if says(text, "login"):
        return None  # a rule for passwords
    return next((number for number in _numbers_of(text, "min_length") if 0 < number <= _LONGEST_MINIMUM), None)


def cap_in(text: str) -> int | None:
    """Words such as "up to 100" state a cap only in a sentence about results, and not about one page of them."""
    said = concepts(text)
    if "cap" not in said or said.isdisjoint(("counted", "shown", "truncated", "search", "total", "too_many")):
        return None
    return next((number for number in _numbers_of(text, "cap", "other_number") if number >= _SMALLEST_CAP), None)


def size_in(text: str) -> int | None:
    """An exact figure only: "over 2,000 documents" proves nothing."""
    words, numbers = tokenize(text)
    if says(text, "about") and any(match.concept == "about" and match.end in numbers for match in find_matches(words)):
        return None
    sizes = [] if "+" in words else list(_numbers_of(text, "size", "other_number", "cap", "span", "min_length"))
    return sizes[0] if len(set(sizes)) == 1 and sizes[0] >= _SMALLEST_CAP and not _is_year(text, sizes[0]) else None


def _is_year(text: str, number: int) -> bool:
    return 1800 <= number <= 2100 and str(number) in text and not says(text, "counted")


def _numbers_of(text: str, concept: str, *unless: str) -> Iterator[int]:
    words, numbers = tokenize(text)
    matches = find_matches(words) if numbers else ()
    taken = {at for match in matches if match.concept in unless for at in range(match.start, match.end)}
    for match in matches:
        if match.concept == concept:
            yield from (numbers[at] for at in range(match.start, match.end) if at in numbers and at not in taken)
