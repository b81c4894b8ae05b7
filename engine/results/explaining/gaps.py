"""What is known to be missing, and the searches that it lies behind, in the words of the site's own form."""

from typing import NamedTuple

from ....forms.model import Gap
from ...base.wording import OWN_PAGES, Data, QueryWords
from .language import Language


class ToldGap(NamedTuple):
    place: str
    extent: str
    cause: str


class SearchWords(QueryWords):
    def __init__(self, form: Data, language: Language) -> None:
        super().__init__(form)
        self._language = language

    def value(self, name: str, value: str) -> str:
        is_blank = not value and not self._options.get((name, value))
        return self._language.say("(blank)") if is_blank else super().value(name, value)

    def pair(self, name: str, value: str) -> str:
        return f"{self.input(name)}{self._language.colon}{self.value(name, value)}"

    def query(self, query: str) -> str:
        return self._language.retell(query, "place") if query.startswith("(") else super().query(query)

    def gap(self, gap: Gap) -> ToldGap:
        language = self._language
        if gap.query.startswith(OWN_PAGES):
            extent = ""
        elif gap.stated:
            extent = language.say("{found} of {stated}", found=gap.found, stated=gap.stated)
        else:
            extent = language.say("{n:record}", n=gap.found)
        return ToldGap(self.query(gap.query), extent, language.sentence(language.retell(gap.cause)))
