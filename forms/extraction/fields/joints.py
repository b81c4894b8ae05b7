"""Weighs the joints of a line: whether the values on the two sides of each are two fields, or one."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ...words import fields, vocabulary
from ..texts.kinds import has_words, share
from ..texts.spans import kind_of, share_of_kind, unit_of

STRONG = r"(?:^| )[-–—|/·•»@](?: |$)|｜"  # separators that are seldom met within a name
MOST_CHOICES = 25
_SELF_BOUNDED = frozenset({"date", "code", "price", "size", "email", "url", "phone"})  # kinds that no name holds
_OPENERS = _SELF_BOUNDED | {"number", "year"}  # unlike "3 km", which goes on with "from the coast"


@dataclass(frozen=True)
class Joint:
    """What stands before a value."""

    separator: str = ""
    lead: str = ""
    brackets: str = ""

    @property
    def is_number_mark(self) -> bool:
        """A number is cited with its "No.", as an amount is with its unit."""
        return (
            self.lead.lower().replace("#", " #").rstrip().rpartition(" ")[2] in fields.NUMBER_MARKS
            and not self.lead[-1].isalpha()
        )

    def around(self, value: str) -> str:
        return f"{self.lead}{self.brackets[:1]}{value}{self.brackets[1:]}"


@dataclass(frozen=True)
class Stretch:
    """What follows one joint, line by line."""

    joint: Joint
    values: tuple[str, ...]

    @cached_property
    def kind(self) -> str:
        return kind_of(self.values)

    @cached_property
    def is_choice(self) -> bool:
        """Whether a few values take turns."""
        few = set(self.values)
        is_plain = all(len(value) < 50 and not re.search(r"[{|}]|\d{3}", value) for value in few)
        return not self.kind and is_plain and 1 < len(few) <= min(len(self.values) / 3, MOST_CHOICES)

    def parted(self) -> list["Stretch"]:
        """An amount may follow a choice with only a space between them."""
        heads, _, ends = zip(*(value.rpartition(" ") for value in self.values), strict=True)
        left, right = Stretch(self.joint, heads), Stretch(Joint(" "), ends)
        return [left, right] if all(heads) and not self.joint.brackets and _is_amount_after(left, right) else [self]


def _is_amount_after(left: Stretch, right: Stretch) -> bool:
    """The number of a house is short, and a postcode always as long."""
    lengths = set(map(len, right.values))
    return len(lengths) > 2 and max(lengths) > 3 and right.kind == "number" and left.is_choice


def is_mark(word: str) -> bool:
    """Whether the word is one that may lead to a value."""
    return word in fields.PREPOSITIONS or word in fields.NUMBER_MARKS or _names_a_field(word)


def _names_a_field(word: str) -> bool:
    return word in vocabulary.FIELD_NAMES or word in fields.REGISTERS or _is_participle(word)


def _is_participle(word: str) -> bool:
    return word in fields.IRREGULAR_PARTICIPLES or bool(re.fullmatch(rf"[a-z]{{3,}}ed|{fields.UNSPACED_LEADS}", word))


def borne_out(found: list[Stretch]) -> list[Stretch]:
    """Gives each joint that the values do not bear out back to them. A line that has one sure joint is asked less."""
    sure = _pruned(found, is_composite=False)
    is_composite = len(sure) > 1 or any(one.joint.lead for one in sure) or any(map(_is_amount_after, found, found[1:]))
    is_composite |= sum(bool(re.search(STRONG, one.joint.separator)) for one in found) > 1 and _are_disjoint(found)
    return _pruned(found, is_composite=True) if is_composite else sure


def _are_disjoint(found: list[Stretch]) -> bool:
    """Unlike the members of a list, which may take any place in it."""
    return sum(len(set(one.values)) for one in found) == len({value for one in found for value in one.values})


def _pruned(found: list[Stretch], *, is_composite: bool) -> list[Stretch]:
    for index, one in enumerate(found):
        if one.joint.lead and not _is_lead(one, found[index - 1] if index else None, is_composite):
            mended = Stretch(Joint(one.joint.separator), tuple(map(one.joint.around, one.values)))
            return _pruned([*found[:index], mended, *found[index + 1 :]], is_composite=is_composite)
    for index, (left, right) in enumerate(pairwise(found)):
        if not right.joint.lead and not _is_boundary(left, right, is_composite):
            return _pruned([*found[:index], _joined(left, right), *found[index + 2 :]], is_composite=is_composite)
    return found


def _joined(left: Stretch, right: Stretch) -> Stretch:
    starts, ends = map(Joint(brackets=left.joint.brackets).around, left.values), map(right.joint.around, right.values)
    values = (start + right.joint.separator + end for start, end in zip(starts, ends, strict=True))
    return Stretch(replace(left.joint, brackets=""), tuple(values))


def _is_lead(one: Stretch, before: Stretch | None, is_composite: bool) -> bool:
    words = one.joint.lead.lower().replace("#", " #").split()
    last, is_varied = words[-1], len(set(one.values)) > 1
    is_within_text = before is not None and before.kind not in _OPENERS and one.joint.separator.strip() in ("", ":")
    is_within_text &= before is not None and not before.joint.brackets
    if words == ["#"]:
        return False
    if re.fullmatch(fields.UNSPACED_LEADS, last):
        return True
    if one.kind == "date":
        is_plain = last in ("on", "at") or any(map(_names_a_field, words))
        return is_plain or (not is_within_text and last not in ("of", "for"))
    if last in fields.NUMBER_MARKS:
        return not is_within_text and share(one.values, lambda text: re.match(r"\S*\s?\S*\d", text)) > 0.9
    if last in fields.BY_WORDS:
        return one.kind in ("", "email", "code") and (is_varied or not is_within_text)
    if last not in fields.PREPOSITIONS:
        return bool(one.kind) and not is_within_text and _names_a_field(last)
    if is_within_text:
        is_sure = is_composite or one.kind == "price"
        return is_sure and is_varied and (bool(one.kind) or one.is_choice or last == "in")
    return (_is_participle(words[0]) or (len(words) == 1 and one.joint.lead.islower())) and (
        last != "for" or bool(one.kind)
    )


def _is_boundary(left: Stretch, right: Stretch, is_composite: bool) -> bool:
    kinds, separator = {left.kind, right.kind} - {""}, right.joint.separator
    if _are_alike(left, right) or not all(share(one.values, has_words) > 0.5 for one in (left, right)):
        return False
    is_bracketed = bool(right.joint.brackets or (left.joint.brackets and separator))
    is_apart = _vary_apart(left, right)
    if _is_serial(left) and (is_bracketed or separator.strip() or not right.values[0].isascii()):
        return True
    if re.search(STRONG, separator):
        return bool(kinds) or is_apart or (is_composite and len(set(left.values)) > 1)
    if is_bracketed:
        is_closed = bool(left.joint.brackets) and (is_composite or (bool(right.kind) and not left.kind))
        is_tag = is_composite and right.joint.brackets in ("[]", "【】")
        return bool(kinds - {"number", "duration"}) or is_apart or is_closed or is_tag
    if separator.strip() == ":":
        return bool(kinds & _SELF_BOUNDED and len(set(left.values)) > 1)
    if separator.strip():
        is_sure = bool(kinds & _SELF_BOUNDED) or right.kind in ("year", "count")
        return is_sure or (is_composite and (bool(left.kind) or (is_apart and not _is_street(left))))
    return _is_unmarked_boundary(left, right, is_composite)


def _is_unmarked_boundary(left: Stretch, right: Stretch, is_composite: bool) -> bool:
    """Where only a space stands between them, or nothing."""
    kinds, separator = {left.kind, right.kind} - {""}, right.joint.separator
    is_unspaced = not (left.values[0][-1] + right.values[0][0]).isascii()  # so that a space is a separator
    if separator and is_unspaced:
        is_bounded = bool(kinds & _SELF_BOUNDED) or right.kind == "year"
        return is_bounded or _vary_apart(left, right) or (is_composite and bool(kinds))
    if separator and left.kind == "code" and (right.is_choice or right.kind):
        return True
    if separator and _is_amount_after(left, right):
        return True
    return ("date" in kinds and (bool(separator) or is_unspaced)) or (is_composite and "price" in kinds)


def _is_serial(one: Stretch) -> bool:
    return one.kind == "number" and len(set(map(len, one.values))) == 1 and len(one.values[0]) > 4


def _is_street(one: Stretch) -> bool:
    return share(one.values, lambda text: any(map(str.isdigit, text))) > 0.5


def _are_alike(left: Stretch, right: Stretch) -> bool:
    """As the ends of a range are, or the members of a list."""
    if left.kind == right.kind == "count":
        return unit_of(left.values) == unit_of(right.values)
    if left.kind in ("number", "year") and right.kind in ("count", "duration", "size", "price"):
        return not right.joint.brackets and not right.joint.separator.strip(" -–—")
    if left.kind == "number" and len(set(right.values)) == 1 and not right.kind:  # the second is the first's unit
        return not right.joint.brackets and not right.joint.separator.strip()
    if (left.kind, right.kind) == ("size", "count"):
        return bool(right.joint.brackets)
    if left.kind and right.kind:
        return left.kind == right.kind
    pairs = ((one.kind, other.values) for one, other in ((left, right), (right, left)) if one.kind)
    return any(share_of_kind([re.split("[,;] ", text)[0] for text in texts], kind) > 0.3 for kind, texts in pairs)


def _vary_apart(left: Stretch, right: Stretch) -> bool:
    """One side has a few values that take turns, which the other neither has nor settles, as a town does its state."""
    few, many = sorted((left, right), key=lambda one: (not one.is_choice, len(set(one.values))))
    if not few.is_choice or not set(few.values).isdisjoint(many.values) or len(set(many.values)) < 2:
        return False
    beside: dict[str, list[str]] = defaultdict(list)
    for own, other in zip(few.values, many.values, strict=True):
        beside[other].append(own)
    repeated = [values for values in beside.values() if len(values) > 1]
    return len(repeated) < 3 or any(len(set(values)) > 1 for values in repeated)
