"""English and Chinese. Our own phrases are written in English where they are used, and `chinese.toml` has each of them.

A store keeps its reasons and causes as English messages, written for whoever runs the crawl. `messages.toml` knows them
by their wording, so those of an old store are retold too. One that it does not know stays as it is.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from string import Formatter
from typing import Any

from ....lvs.chinese import HAN, KANA
from ...base.errors import UsageError
from ...base.wording import counted

_MONTHS = "January February March April May June July August September October November December".split()


class _Counting(Formatter):
    """`{n}` parts a number's thousands. `{n:page}` and `{n:search/searches}` also add the noun."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec:
            return counted(value, *format_spec.split("/"))
        return f"{value:,}" if isinstance(value, int) else str(value)


class English:
    code, tag = "en", "en"  # as --lang and HTML name it
    colon, comma, stop, space = ": ", ", ", ".", " "

    def say(self, phrase: str, /, **values: object) -> str:
        return _Counting().format(phrase, **values)

    def retell(self, message: str, kind: str = "reason") -> str:
        return self._known(message, kind) or message

    def _known(self, message: str, kind: str) -> str | None:
        """What follows a colon is a cause of ours, or else somebody's own words."""
        head, colon, cause = message.partition(": ")
        if colon and (told := _retold(self.code, head, kind)):
            return told + self.colon + (self._known(cause, kind) or f"“{cause}”")
        return _retold(self.code, message, kind)

    def sentence(self, text: str) -> str:
        opening = text[:1] if text.startswith("http") else text[:1].upper()
        return opening + text[1:] + self.stop * (not text.rstrip("”").endswith(tuple(".!?。！？")))

    def listed(self, items: Iterable[str]) -> str:
        *others, last = list(items) or [""]
        return self.say("{others} and {last}", others=self.comma.join(others), last=last) if others else last

    def some(self, items: Sequence[str], most: int, joint: str = "") -> str:
        shown = (joint or self.comma).join(items[:most])
        return self.say("{shown} and {n} more", shown=shown, n=len(items) - most) if len(items) > most else shown

    def day(self, moment: str) -> str:
        day = date.fromisoformat(moment[:10])
        return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"

    def moment(self, moment: str) -> str:
        return self.say("{day}, {time} UTC", day=self.day(moment), time=moment[11:16])

    def period(self, first: str, last: str) -> str:
        if first[:10] != last[:10]:
            return self.say("{first} to {last}", first=self.day(first), last=self.day(last))
        time = "–".join(dict.fromkeys((first[11:16], last[11:16])))
        return self.say("{day}, {time} UTC", day=self.day(first), time=time)


class Chinese(English):
    code, tag = "zh", "zh-Hans"
    colon, comma, stop, space = "：", "、", "。", ""

    def say(self, phrase: str, /, **values: object) -> str:
        return super().say(_catalogue("chinese").get(phrase, phrase), **values)

    def day(self, moment: str) -> str:
        day = date.fromisoformat(moment[:10])
        return f"{day.year}年{day.month}月{day.day}日"


Language = English
LANGUAGES = {language.code: language for language in (English(), Chinese())}


def language_named(code: str) -> Language:
    """It may name a region too, as in zh-CN or en_GB."""
    if not (language := LANGUAGES.get(re.split("[-_]", code.lower())[0])):
        raise UsageError(f"--lang must be {' or '.join(LANGUAGES)}, not {code!r}")
    return language


def language_of(*texts: str) -> Language:
    """Chinese if one of the texts mostly is. Addresses and codes are no words, and Japanese shows by its kana."""

    def is_chinese(text: str) -> bool:
        han, kana = (len(re.findall(f"[{script}]", text)) for script in (HAN, KANA))
        words = re.findall(rf"(?<!\S)[^\W\d_{HAN}]{{2,}}(?![^\s,.:;!?])", text)
        return han > max(2 * len(words), 10 * kana)

    return LANGUAGES["zh" if any(map(is_chinese, texts)) else "en"]


@cache
def _catalogue(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _patterns(kind: str) -> list[tuple[re.Pattern[str], dict[str, str]]]:
    """Those with the most words of their own come first."""

    def pattern(message: str) -> Iterable[str]:
        for words, name, is_number, _ in Formatter().parse(message):
            yield re.escape(words)
            if name:
                yield f"(?P<{name}>{'[0-9,]+' if is_number else '.*?'})"

    entries = sorted(_catalogue("messages")[kind].items(), key=lambda entry: -len(re.sub("{.*?}", "", entry[0])))
    return [(re.compile("".join(pattern(message)), re.DOTALL), told) for message, told in entries]


@lru_cache(maxsize=1000)
def _retold(code: str, message: str, kind: str) -> str | None:
    for pattern, told in _patterns(kind):
        if match := pattern.fullmatch(message):
            values = match.groupdict()
            if "cause" in values:
                values["cause"] = LANGUAGES[code].retell(values["cause"], kind)
            return told[code].format(**values) if code in told else message
    return None
