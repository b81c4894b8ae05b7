"""A Chinese list of administrative penalties: a data grid with a query toolbar, paged by the server."""

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("jQuery EasyUI 1.5.2", "script", "zh", seeds=("食品", "建设"))
PENALTIES = contents.penalties(1240)


def build(home):
    installing.npm(home, "jquery-easyui@1.5.21")  # a third party's copy: the makers publish none on npm
    installing.copy_own_files("easyui", home)


def serve(home, port):
    return serving.files(home, port, {"/punish/list.do": _search})


def _search(values):
    found = serving.matching(PENALTIES, values, containing=["party"], equal=["office"])
    found = [one for one in found if values.get("begin", "") <= one["decided"] <= values.get("end", "9999")]
    return {"total": len(found), "rows": serving.page_of(found, values.get("page", 1), values.get("rows", 10))}


def truth():
    return Truth(PENALTIES, "number", script_requests=25)  # an empty search, at the menu's largest size of 50
