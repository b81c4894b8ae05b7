"""A Chinese list of administrative penalties: a query bar over a grid that the server pages, in its own row format."""

import math

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("jqGrid 5.9.0", "script", "zh", seeds=("食品", "建设"))
PENALTIES = contents.penalties(760)


def build(home):
    installing.npm(home, "jqGrid@5.9.0", "jquery@3.7.1", "jquery-ui-dist@1.13.3")
    installing.copy_own_files("jqgrid", home)


def serve(home, port):
    return serving.files(home, port, {"/penalty/query": _search})


def _search(values):
    found = serving.matching(PENALTIES, values, containing=["party", "number"], equal=["office"])
    found = [one for one in found if values.get("from", "") <= one["decided"] <= values.get("to", "9999")]
    found = serving.ordered(found, values.get("sidx"), descending=values.get("sord") == "desc")
    page, size = int(values.get("page", 1)), max(int(values.get("rows", 20)), 1)
    rows = [{"id": PENALTIES.index(one) + 1, "cell": list(one.values())} for one in serving.page_of(found, page, size)]
    return {"page": page, "total": math.ceil(len(found) / size), "records": len(found), "rows": rows}


def truth():
    return Truth(PENALTIES, "number", script_requests=16)  # an empty search, at the menu's largest size of 50
