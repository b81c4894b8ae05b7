"""Fills the templates. Whatever they print is text, unless it was made by one of them."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..base.wording import percent
from ..results.explaining.language import Language

TEMPLATES = Path(__file__).with_name("templates")
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)


def render(template: str, language: Language, /, **values: object) -> str:
    return environment(language).get_template(template).render(values)


@cache
def environment(language: Language) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.globals |= {"language": language, "say": language.say, "retell": language.retell}
    jinja.filters |= {"figure": "{:,}".format, "percent": lambda share: language.retell(percent(share))}
    jinja.tests["web_address"] = _WEB_ADDRESS.fullmatch
    return jinja
