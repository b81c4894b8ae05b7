"""Fills the templates, in English or Chinese. The report's macros and phrases are at hand too."""

import tomllib
from functools import cache
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, FileSystemLoader

from ..report.rendering import environment
from ..results.explaining.language import Language

HERE = Path(__file__).parent


class Voice:
    """Says the phrases of these pages, whose Chinese is in `chinese.toml` beside this file."""

    def __init__(self, language: Language) -> None:
        self._language, self._own = language, _chinese() if language.code == "zh" else {}

    def say(self, phrase: str, /, **values: object) -> str:
        return self._language.say(self._own.get(phrase, phrase), **values)

    def duration(self, seconds: float) -> str:
        if seconds >= 2 * 86400:
            return self.say("{n:day}", n=round(seconds / 86400))
        if seconds >= 2 * 3600:
            return self.say("{n:hour}", n=round(seconds / 3600))
        if seconds >= 60:
            return self.say("{n:minute}", n=round(seconds / 60))
        return self.say("{n:second}", n=max(5 * round(seconds / 5), 5))


def fill(template: str, language: Language, /, **values: object) -> str:
    return _environment(language).get_template(template).render(values)


@cache
def _chinese() -> dict[str, str]:
    return tomllib.loads((HERE / "chinese.toml").read_text(encoding="utf-8"))


@cache
def _environment(language: Language) -> Environment:
    reports, voice = environment(language), Voice(language)
    assert reports.loader
    jinja = reports.overlay(loader=ChoiceLoader([FileSystemLoader(HERE / "templates"), reports.loader]))
    jinja.globals = reports.globals | {"say": voice.say, "duration": voice.duration}
    return jinja
