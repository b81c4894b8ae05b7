"""Learns a line's template by aligning the line across records: what recurs is the site's, and the rest are values.

Every recurring separator and word may be a joint between two values. One stays a joint only if the values on its two
sides bear it out, since names and addresses have commas, and "Department of" recurs too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from statistics import fmean

from ...words import fields
from ..texts.citations import citation_template
from ..texts.kinds import ends_sentence, is_date, is_excerpt, share
from ..texts.spans import DOCUMENT_NUMBER, SHAPES, is_of_kind, kind_of
from ..texts.templates import CHOICE, LONGEST_LINE, NAME, TEXT, LineTemplate
from .joints import STRONG, Joint, Stretch, borne_out, is_mark

LEAST_LINES, SAMPLE = 3, 150
RECURRING = 0.6  # of the lines, which have a constant word or fit a template
OPTIONAL = 0.15  # of the lines, which have a word that is known to lead to values, or share a skeleton
READINGS = 3  # of the commonest skeletons, which are tried on all the lines
MOST_SLOTS = 9
LONGEST_LEAD = 4  # words
_LETTER = r"[^\W\d_a-z]"  # of a script that may have no spaces
_BRACKETED = r"\([^()]+\)|\[[^][]+\]|（[^（）]+）|【[^【】]+】"
_BARE_KINDS = ("date", "time", "year", "size", "code")  # around an amount, brackets may mean that it is owed
_AREA_CODE = r"\(\d{2,4}\) \d{3}"
_TOKEN = (
    rf"(?i)(?P<date>{SHAPES['date']})|(?P<price>(?<![^ ])[$€£¥￥]\d[\d.,]*\d(?![^ ]))"
    rf"|(?P<code>(?<![^ ]){DOCUMENT_NUMBER})"
    rf"|(?P<aside>(?<![^ ])(?!{_AREA_CODE})[(\[][^()\[\]]+[)\]](?![^ ,;（])|[（【][^（）【】]+[）】])"
    rf"|(?P<separator>{STRONG}|[,;:]+(?: [-–—] | |$)|[，；])"
    r"|(?P<gap>(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff]))|(?P<space> )"
    rf"|(?P<word>{fields.UNSPACED_LEADS}|(?:(?!{fields.UNSPACED_LEADS}){_LETTER})+|[a-z\d]+(?:[.,'’/:_-][a-z\d]+)*\.?|.)"
)

Token = tuple[str, str]  # its type and its text


def learn_template(texts: Sequence[str]) -> str:
    """The template that explains the most lines with the fewest slots, or "" if each line is one value."""
    lines = list(texts[:: len(texts) // SAMPLE + 1])
    if len(lines) < LEAST_LINES or kind_of(lines):
        return ""
    if template := citation_template(lines) or _captioned(lines):
        return template
    brackets = lines[0][:1] + lines[0][-1:]
    if all(re.fullmatch(_BRACKETED, line) and line[0] == brackets[0] for line in lines):
        inner = learn_template(bare := [line[1:-1] for line in lines])
        stretch = Stretch(Joint(), tuple(bare))
        is_tag = brackets in ("[]", "【】") and not stretch.kind and len(set(bare)) > 1
        inner = inner or f"{{{TEXT}}}" * (is_tag or stretch.is_choice or stretch.kind in _BARE_KINDS)
        return inner and Joint(brackets=brackets).around(inner)
    if all(line.endswith((".", "。")) and not is_excerpt(line) for line in lines) and _are_formulaic(lines):
        inner = learn_template([line[:-1] for line in lines])
        if inner and TEXT not in inner:
            return inner + lines[0][-1]
    candidates = [] if _are_sentences(lines) else list(_candidates(lines))
    merits = {text: merit for text in [*candidates, _dangling(lines)] if text and (merit := _merit(text, lines))}
    return max(merits, key=lambda text: merits[text], default="")


def numbering(texts: Sequence[str]) -> str:
    """The template of titles that open with their places in the list, or ""."""
    found = [one for text in texts if (one := re.match(r"(\d{1,6})([.)] |、|[.．](?=[^\x00-\x7f]))(?=.)", text))]
    counted = sum(int(after[1]) - int(one[1]) == 1 for one, after in pairwise(found))
    return f"{{number}}{found[0][2]}{{{TEXT}}}" if len(found) == len(texts) > 2 and counted > 0.7 * len(found) else ""


def before_a_date(texts: Sequence[str]) -> str:
    """The template of names that a date follows with no label of its own, or ""."""
    if share(texts[:SAMPLE], lambda text: len(text) < 80 and is_date(text[-24:])) < 0.9:
        return ""
    template = learn_template(texts)
    return template if re.fullmatch(rf"\{{{TEXT}\}}(?: |{STRONG})\{{date\}}", template) else ""


def _captioned(lines: list[str]) -> str:
    """A count after the word for what it counts, or a number before the verb that leads to the next value."""
    forms = {re.sub(r"\d+(?:[.,]\d+)*", "{number}", line) for line in lines}
    form = forms.pop() if len(forms) == 1 and len(set(lines)) > 1 else ""
    if found := re.fullmatch(r"([^\W\d]+(?: [a-z]+)?) ?([(（])?\{number\}(?(2)[)）])", form):
        return form if found[2] or found[1].lower() in fields.COUNTERS else ""
    found = re.fullmatch(r"#?\{number\} ([a-z]+)(?: on| by)?", form)
    return form.removeprefix("#") if found and found[1] in fields.AUTHORING_WORDS else ""


def _are_formulaic(lines: list[str]) -> bool:
    """Whether only their dates and numbers tell them apart."""
    short = (
        line if len(line) > LONGEST_LINE else re.sub(rf"(?i){SHAPES['date']}|\d+", "", line) for line in lines[:30]
    )
    return len(set(short)) <= min(READINGS, len(set(lines[:30])) / 3)


def _are_sentences(lines: list[str]) -> bool:
    is_long = fmean(map(len, lines)) > LONGEST_LINE / 2
    return is_long or share(lines, _holds_a_sentence) > 0.4 or share(lines, is_excerpt) > 0.2


def _holds_a_sentence(line: str) -> bool:
    return (ends_sentence(line) and line.count(" ") > 4) or bool(re.search(r"[。！？]| [a-z]{3,}\. [A-Z]", line))


def _dangling(lines: list[str]) -> str:
    """A separator at either end parts the line from a neighbour in other markup."""
    ends = (re.fullmatch(r"([-–—|·•,:] )?.*?( [-–—|·•]|,| :|(?<=\d\d):)?", line) for line in lines)
    before, after = Counter(found.groups("") for found in ends if found).most_common(1)[0][0]
    return f"{before}{{{TEXT}}}{after}" if before or after else ""


def _merit(text: str, lines: list[str]) -> tuple[float, int] | None:
    template = LineTemplate(text)
    worths = [template.read(line)[0] for line in lines]
    return (sum(worths), -len(template.slots)) if sum(map(bool, worths)) >= RECURRING * len(lines) else None


def _candidates(lines: list[str]) -> Iterator[str]:
    tokens = [_tokens(line) for line in lines if len(line) <= LONGEST_LINE]
    counts = Counter(word for line in tokens for word in {text.lower() for name, text in line if name == "word"})
    shares = ((word, count / len(lines)) for word, count in counts.items() if word not in "{}")
    constant = {word for word, part in shares if part >= (OPTIONAL if is_mark(word) else RECURRING)}
    skeletons: dict[tuple[tuple[Joint, ...], str], list[list[str]]] = defaultdict(list)
    for line in tokens:
        joints, values, tail = _skeleton(line, constant)
        skeletons[joints, tail].append(values)
    merged: list[Stretch] = []
    for (joints, tail), rows in sorted(skeletons.items(), key=lambda item: -len(item[1]))[:READINGS]:
        if len(rows) >= max(LEAST_LINES, OPTIONAL * len(lines)) and len(joints) <= 2 * MOST_SLOTS:
            found = borne_out(
                [one for whole in map(Stretch, joints, zip(*rows, strict=True)) for one in whole.parted()]
            )
            if _ends_in_a_verb(found):
                yield _with_all_choices(found[:-1], found[-1].values[0] + tail, lines)
            elif 1 < len(found) <= MOST_SLOTS or (len(found) == 1 and found[0].joint.lead):
                yield _with_all_choices(found, tail, lines)
                before, merged = merged, _merged(merged, found)
                if before and len(found) < len(merged) > len(before):
                    yield _with_all_choices(merged, tail, lines)


def _merged(known: list[Stretch], found: list[Stretch]) -> list[Stretch]:
    """Lines may have other words in one place, as "Opened on" and "Closed on". Each then has a slot."""
    old, new = ([(one.joint, one.kind) for one in own] for own in (known, found))
    merged = []
    for change, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        added = [] if change == "equal" else [one for one in found[first:last] if one.joint.lead and one.kind]
        merged += known[start:end] + added
    return merged if known and len(merged) <= MOST_SLOTS else known or found


def _ends_in_a_verb(found: list[Stretch]) -> bool:
    """Chinese says what was done on a date straight after it."""
    is_dated = 1 < len(found) <= MOST_SLOTS and found[-2].kind == "date" and found[-1].joint == Joint()
    return is_dated and len(set(found[-1].values)) == 1 and found[-1].values[0].isalpha()


def _tokens(line: str) -> list[Token]:
    return [(str(found.lastgroup), found[0]) for found in re.finditer(_TOKEN, line)]


def _skeleton(tokens: list[Token], constant: set[str]) -> tuple[tuple[Joint, ...], list[str], str]:
    """A line's joints, the values after them, and what is left at its end."""
    joints: list[Joint] = []
    values: list[str] = []
    joint, is_open = Joint(), False
    for name, text in _with_leads(tokens, constant):
        if is_open and name in ("word", "space"):
            values[-1] += text
            continue
        if is_open and values[-1].endswith(" "):
            joint, values[-1] = Joint(" "), values[-1].rstrip()
        is_open = name == "word"
        if name in ("separator", "space", "gap"):
            joint = replace(joint, separator=joint.separator + text)
        elif name == "lead":
            joint = replace(joint, lead=joint.lead + text)
        else:
            joints.append(replace(joint, brackets=text[0] + text[-1]) if name == "aside" else joint)
            values.append(text[1:-1] if name == "aside" else text)
            joint = Joint()
    return tuple(joints), values, joint.separator + joint.lead


def _with_leads(tokens: list[Token], constant: set[str]) -> Iterator[Token]:
    """Within each run of constant words, those that lead to the value after them become one token."""
    position = 0
    for is_constant, group in groupby(
        tokens, lambda token: token[0] in ("space", "gap") or token[1].lower() in constant
    ):
        run = list(group)
        is_opening = not position or _closes_a_value(tokens[position - 1]) or run[0][0] == "gap"
        position += len(run)
        following = tokens[position][0] if position < len(tokens) else "separator"
        start, end = _lead_within(run, is_opening, following) if is_constant else (0, 0)
        yield from run[:start]
        yield from [("lead", "".join(text for _, text in run[start:end]))] * (start < end)
        yield from run[end:]


def _closes_a_value(token: Token) -> bool:
    return token[0] != "word" or (is_of_kind(token[1], "code") and not is_of_kind(token[1], "number"))


def _lead_within(run: list[Token], is_opening: bool, following: str) -> tuple[int, int]:
    """The other words of the run are values that happen to be the same, as "team" is in "by Core team on"."""
    places = [index for index, (name, _) in enumerate(run) if name == "word"]
    words = [run[index][1].lower() for index in places]
    before_value = words if following != "separator" else words[:-1]
    marks = [index for index, word in enumerate(before_value) if is_mark(word)]
    last = len(words) - 1 if following == "date" and is_opening else max(marks, default=-1)
    if last < 0:
        return 0, 0
    is_whole = is_opening and last < LONGEST_LEAD
    first = 0 if is_whole else last - (last > 0 and is_mark(words[last - 1]))
    return places[first], places[last + 1] if last + 1 < len(places) else len(run)


def _with_all_choices(found: list[Stretch], tail: str, lines: list[str]) -> str:
    """Lines of other skeletons have further values for the slots that take few."""
    first = LineTemplate(_written(found) + tail)
    divided = [values for line in lines if len(values := first.divide(line)) > 1]
    fuller = (
        replace(one, values=(*one.values, *_recurring([values.get(slot.key, "") for values in divided])))
        if slot.kind == CHOICE
        else one
        for one, slot in zip(found, first.slots, strict=False)
    )
    return _written(found, list(fuller)) + tail


def _recurring(values: list[str]) -> list[str]:
    return [value for value, count in Counter(values).items() if count > 1 and value and not re.search("[{|}]", value)]


def _written(found: list[Stretch], fuller: Sequence[Stretch] = ()) -> str:
    untyped = [one for one in found if not one.kind]
    free = [one for one in untyped if not one.is_choice or len(untyped) == 1]
    # Of two that are about as long, the first is the one that a line with only one of them has.
    longest = max(free, key=lambda one: fmean(map(len, one.values)) * (1.3 if one is free[0] else 1), default=None)
    text = ""
    for one, full in zip(found, fuller or found, strict=True):
        slot = TEXT if one is longest else NAME if one in free else one.kind or "|".join(sorted(set(full.values)))
        is_marked = one.joint.is_number_mark and not one.joint.brackets and "|" not in slot
        text += one.joint.separator + (f"{{{one.joint.lead}{slot}}}" if is_marked else one.joint.around(f"{{{slot}}}"))
    return text
