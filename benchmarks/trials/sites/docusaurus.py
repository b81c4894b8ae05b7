"""A Chinese gazetteer in the classic theme. Its own search is a hosted service, so it has the usual local plugin."""

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Docusaurus 3.10.2", "script", "zh", seeds=("文物", "建筑", "书院"), start="/search/")
SIGHTS = contents.sights(240)


def build(home):
    parts = ["@docusaurus/core@3.10.2", "@docusaurus/preset-classic@3.10.2", "react@19.3.1", "react-dom@19.3.1"]
    installing.npm(home, *parts, "@easyops-cn/docusaurus-search-local@0.55.3")
    installing.copy_own_files("docusaurus", home)
    docs = installing.emptied(home / "docs")
    for number, sight in enumerate(SIGHTS, 1):
        slug = "---\nslug: /\n---\n\n" if number == 1 else ""
        (docs / f"sight-{number:03}.md").write_text(slug + "# {title}\n\n{text}\n".format(**sight), encoding="utf-8")
    installing.run("node_modules/.bin/docusaurus", "build", "--no-minify", cwd=home, env={"NO_UPDATE_NOTIFIER": "1"})


def serve(home, port):
    return serving.files(home / "build", port)


def truth():
    # Snippets change with the query, and so are left out. The script needs the page and its index.
    return Truth(contents.shown(SIGHTS, "title"), "title", script_requests=2)
