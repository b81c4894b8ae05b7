"""What a click's handler comes to, where it calls a short function of the page that only adds up texts."""

import re
from collections import Counter
from functools import cached_property
from urllib.parse import quote

from lxml.html import HtmlElement

LONGEST_BODY = 600  # characters
_LITERAL = r"""'[^'\\\n]*'|"[^"\\\n]*"|\d+\b"""
_NAME = r"[A-Za-z_$][\w$]*"
_ARGUMENT = rf"{_LITERAL}|{_NAME}"
_CALL = rf"(?<![\w$.])({_NAME})\s*\(\s*((?:(?:{_ARGUMENT})(?:\s*,\s*(?:{_ARGUMENT}))*)?)\s*\)"
_BODY = rf"\s*\(([\w$,\s]*)\)\s*\{{((?:[^{{}}]|\{{[^{{}}]*\}}){{1,{LONGEST_BODY}}})\}}"
_TERM = rf"{_LITERAL}|encodeURIComponent\(\s*{_NAME}\s*\)|(?<![\w$.]){_NAME}(?![\w$]|\s*(?:[.(\[:]|\+?=))"
_SUM = rf"(?:{_TERM})(?:\s*\+\s*(?:{_TERM}))*"
_STATEMENT = r"""(?:'[^'\n]*'|"[^"\n]*"|[+,({]\s*\n|\n\s*[+})]|[^;\n])+"""
_ASSIGNMENT = rf"(?<![\w$.])({_NAME})\s*(\+?)=(?!=)\s*"
_BRANCH = r"\)\s*\{|\belse\b|\bif\b(?![^;\n]*\breturn\b)"
_COMMENT = r"(?m)^[ \t]*(?://.*|/\*(?s:.*?)\*/)"  # one that opens a line, and so lies in no text

Known = dict[str, str]  # by name, each as a literal


class Functions:
    """Those of a page's own scripts."""

    def __init__(self, root: HtmlElement) -> None:
        self._source = "\n".join(re.sub(_COMMENT, "", script.text or "") for script in root.iter("script"))
        self._definitions: dict[str, re.Match[str] | None] = {}

    def inlined(self, handler: str) -> tuple[str, str]:
        """The name of the function that it calls, and its body with every known text written out; or two blanks."""
        for name, arguments in re.findall(_CALL, handler):
            if (function := self._definition(name)) and not re.search(_BRANCH, function[2]):
                parameters = re.findall(_NAME, function[1])
                given = zip(parameters, re.findall(_ARGUMENT, arguments), strict=False)
                known = {name: text for name, text in self._constants.items() if name not in parameters}
                return name, _run(function[2], known | {name: one for name, one in given if _is_literal(one)})
        return "", ""

    def _definition(self, name: str) -> re.Match[str] | None:
        if name not in self._definitions:
            head = rf"(?:function\s+{re.escape(name)}|\b{re.escape(name)}\s*=\s*function)"
            starts = [found.start() for found in re.finditer(rf"{head}\s*\(", self._source)]
            self._definitions[name] = re.compile(head + _BODY).match(self._source, starts[-1]) if starts else None
        return self._definitions[name]

    @cached_property
    def _constants(self) -> Known:
        """Texts such as the path under which the site lies. A number may be counted up."""
        declared = dict(re.findall(rf"\b(?:var|let|const)\s+({_NAME})\s*=\s*({_LITERAL})\s*[;\n]", self._source))
        assigned = Counter(name for name, _ in re.findall(_ASSIGNMENT, self._source)) if declared else Counter()
        return {name: text for name, text in declared.items() if assigned[name] == 1 and not text.isdecimal()}


def _run(body: str, known: Known) -> str:
    statements = []
    for written in re.findall(_STATEMENT, re.sub(r"`([^`']*)`", _as_sum, body)):
        statement = written.strip()
        if assignment := re.match(rf"(?:(?:var|let|const)\s+)?{_ASSIGNMENT}(?={_TERM})", statement):
            name, value = assignment[1], f"{assignment[1]} + " * bool(assignment[2]) + statement[assignment.end() :]
            statement = f"{name} = {(value := _folded(value, known))}"
            known = {one: text for one, text in (known | {name: value}).items() if _is_literal(text)}
        else:
            changed = {name for name, _ in re.findall(_ASSIGNMENT, re.sub(_LITERAL, "", statement))}
            known = {name: text for name, text in known.items() if name not in changed}
            statement = _folded(statement, known)
        statements.append(f"{statement};")
    return "".join(statements)


def _as_sum(template: re.Match[str]) -> str:
    return "'" + re.sub(r"\$\{([^}]*)\}", r"' + \1 + '", template[1]) + "'"


def _folded(statement: str, known: Known) -> str:
    def folded(found: re.Match[str]) -> str:
        terms = [_value(term, known) for term in re.findall(_TERM, found[0])]
        if not all(map(_is_literal, terms)) or (len(terms) > 1 and "".join(terms[:2]).isdecimal()):
            return found[0]
        return terms[0] if len(terms) == 1 else "'" + "".join(term.strip("'\"") for term in terms) + "'"

    return re.sub(_SUM, folded, statement)


def _value(term: str, known: Known) -> str:
    if inner := re.fullmatch(r"encodeURIComponent\(\s*(\S+)\s*\)", term):
        return "'" + quote(known[inner[1]].strip("'\""), safe="!()*~") + "'" if inner[1] in known else term
    return known.get(term, term)


def _is_literal(text: str) -> bool:
    return bool(re.fullmatch(_LITERAL, text))
