"""The optional parts of an installation."""

from importlib.util import find_spec

from .errors import UsageError


def require_extra(module: str, extra: str, job: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f"{job} needs {module}: run pip install '.[{extra}]' in formdiver's checkout")
