"""Building permits: a single-page application whose data table has a row of filters, and is paged by the server."""

from datetime import date

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("PrimeVue 4.5.5", "script", "en", seeds=("extension", "street"))
PERMITS = [{"id": serial, **permit} for serial, permit in enumerate(contents.permits(1080), 1)]


def build(home):
    parts = ["primevue@4.5.5", "@primeuix/themes@2.0.3", "primeicons@7.0.0", "vue@3.5.47"]  # the last under MIT's terms
    installing.npm(home, *parts, "vite@6.4.6", "@vitejs/plugin-vue@5.2.4")
    installing.copy_own_files("primevue", home)
    installing.run("node_modules/.bin/vite", "build", cwd=home)


def serve(home, port):
    return serving.files(home / "dist", port, {"/api/permits": _search})


def _search(values):
    found = serving.matching(PERMITS, values, containing=["number", "address"], equal=["town", "status"])
    words = values.get("q", "").casefold()
    found = [one for one in found if words in "{number} {address} {work}".format(**one).casefold()]
    found = serving.ordered(found, values.get("sortField"), descending=values.get("sortOrder") == "-1")
    first = int(values.get("first", 0))
    return {"data": found[first : first + min(int(values.get("rows", 10)), 100)], "totalRecords": len(found)}


def truth():
    records = [
        permit | {"filed": f"{date.fromisoformat(permit['filed']):%m/%d/%Y}", "value": f"${permit['value']:,.2f}"}
        for permit in PERMITS
    ]
    records = contents.shown(records, "number", "address", "town", "work", "value", "filed", "status")
    return Truth(records, "number", script_requests=22)  # an empty search, at the menu's largest size of 50
