"""The search page of a new project, over pages of the tutorial's kind."""

import json
import re

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial(
    "Wagtail 8.0.1",
    "server",
    "en",
    seeds=("language", "network", "memory"),
    start="/search/",
    changes="(POST|PUT|PATCH|DELETE) ",
)
COUNT = 350


def _pages():
    return [page | {"intro": re.match(r".{1,150}(?=\s|$)", page["text"])[0]} for page in contents.articles(COUNT)]


def build(home):
    installing.pip(home, "wagtail==8.0.1", "django==5.2.*")
    project = installing.emptied(home / "project")
    installing.run(home / "venv/bin/wagtail", "start", "glossary", project)
    installing.copy_own_files("wagtail", project)
    (project / "pages.json").write_text(json.dumps(_pages()))
    with (project / "glossary/settings/base.py").open("a") as settings:
        print("WAGTAIL_ENABLE_UPDATE_CHECK = False", file=settings)
    for words in (["makemigrations"], ["migrate"], ["shell", "-c", "import fill"], ["update_index"]):
        installing.run(home / "venv/bin/python", "manage.py", *words, cwd=project)


def serve(home, port):
    command = ["venv/bin/python", "project/manage.py", "runserver", "--noreload", f"{serving.HOST}:{port}"]
    return serving.process(home, port, *command)


def truth():
    records = [{"title": "Home"}, *contents.shown(_pages(), "title", "intro")]
    # An empty search gives nothing. "a", "the" and "of" reach 99% between them, at ten to a page.
    return Truth(records, "title", script_requests=91)
