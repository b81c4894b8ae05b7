"""The browsable pages of an API made as in the quickstart, with the search and field filters of the guide."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Django REST framework 3.18.3",
    "server",
    "en",
    seeds=("extension", "street"),
    start="/permits/",
    changes="(POST|PUT|PATCH|DELETE) ",
)
PERMITS = contents.permits(640)
ENVIRONMENT = {"DJANGO_SETTINGS_MODULE": "settings", "PYTHONPATH": "."}


def build(home):
    installing.pip(home, "django==5.2.*", "djangorestframework==3.18.3", "django-filter==26.2")
    installing.copy_own_files("django-rest-framework", home)
    rows = [{"model": "permits.permit", "pk": pk, "fields": permit} for pk, permit in enumerate(PERMITS, 1)]
    (home / "permits.json").write_text(json.dumps(rows))
    for words in (["migrate", "--run-syncdb"], ["loaddata", "permits.json"]):
        installing.run("venv/bin/django-admin", *words, cwd=home, env=ENVIRONMENT)


def serve(home, port):
    command = ["venv/bin/django-admin", "runserver", "--noreload", "--insecure", f"{serving.HOST}:{port}"]
    return serving.process(home, port, *command, env=ENVIRONMENT)


def truth():
    return Truth(PERMITS, "number", script_requests=64)  # ten to a page, and the size is fixed
