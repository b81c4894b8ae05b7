"""A Chinese company register: an inline form over a data table that the server pages. States travel as codes."""

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Naive UI 2.45.3", "script", "zh", seeds=("科技", "物流"))
COMPANIES = contents.companies(980)
ROWS = [
    {"id": serial, **company, "status": contents.COMPANY_STATES.index(company["status"]) + 1}
    for serial, company in enumerate(COMPANIES, 1)
]


def build(home):
    installing.npm(home, "naive-ui@2.45.3", "vue@3.5.47")
    installing.copy_own_files("naive-ui", home)


def serve(home, port):
    return serving.files(home, port, {"/api/enterprise/page": _search})


def _search(values):
    found = serving.matching(ROWS, values, containing=["name", "representative"], equal=["industry", "status"])
    rows = serving.page_of(found, values["page"], min(int(values["pageSize"]), 100))
    return {"code": 200, "message": "ok", "data": {"list": rows, "total": len(found)}}


def truth():
    records = contents.shown(COMPANIES, "name", "code", "representative", "industry", "founded", "status")
    return Truth(records, "code", script_requests=20)  # an empty search, at the menu's largest size of 50
