"""A Chinese company register: a query form over a table that the server pages."""

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Bootstrap Table 1.27.3", "script", "zh", seeds=("科技", "商贸"))
COMPANIES = contents.companies(1130)


def build(home):
    installing.npm(home, "bootstrap-table@1.27.3", "bootstrap@5.3.9", "bootstrap-icons@1.13.2", "jquery@3.7.1")
    installing.copy_own_files("bootstrap-table", home)


def serve(home, port):
    return serving.files(home, port, {"/company/list": _search})


def _search(values):
    found = serving.matching(COMPANIES, values, containing=["name", "code"], equal=["district", "status"])
    found = serving.ordered(found, values.get("sort"), descending=values.get("order") == "desc")
    offset, limit = int(values.get("offset", 0)), min(int(values.get("limit", 10)), 100)
    return {"total": len(found), "rows": found[offset : offset + limit]}


def truth():
    return Truth(COMPANIES, "code", script_requests=12)  # an empty search, at the menu's largest size of 100
