"""Building permits in a table that loads one file, then filters and pages it in the browser."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Tabulator 6.5.3", "script", "en", seeds=("extension", "street"))
PERMITS = contents.permits(930)


def build(home):
    installing.npm(home, "tabulator-tables@6.5.3")
    installing.copy_own_files("tabulator", home)
    (home / "permits.json").write_text(json.dumps([{"id": n, **permit} for n, permit in enumerate(PERMITS, 1)]))


serve = serving.files


def truth():
    records = contents.shown(PERMITS, "number", "address", "town", "work", "contractor", "status", "filed")
    return Truth(records, "number", script_requests=1)  # the file behind the table
