"""Food hygiene ratings: a data table that loads one file, then searches and pages it in the browser."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Vuetify 4.3.3", "script", "en", seeds=("cafe", "street"))
BUSINESSES = contents.food_businesses(870)


def build(home):
    installing.npm(home, "vuetify@4.3.3", "vue@3.5.47", "@mdi/font@7.4.47")
    installing.copy_own_files("vuetify", home)
    (home / "ratings.json").write_text(json.dumps(BUSINESSES))


serve = serving.files


def truth():
    return Truth(BUSINESSES, "licence", script_requests=1)  # the file behind the table
