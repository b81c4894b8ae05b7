"""A Chinese gazetteer built with Sphinx, whose search runs in the browser on words cut by jieba. Not blind."""

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Sphinx 8.2.3", "script", "zh", seeds=("文物", "建筑", "书院"), start="/search.html")
SIGHTS = contents.sights(300)
NAME = "江州名胜志"


def build(home):
    installing.pip(home, "sphinx==8.2.3", "jieba==0.42.1")  # in 9.0 the Chinese search stops at a script error
    source = installing.emptied(home / "source")
    (source / "conf.py").write_text(f"project = {NAME!r}\nlanguage = 'zh_CN'\n", encoding="utf-8")
    pages = {f"sight-{number:03}": sight for number, sight in enumerate(SIGHTS, 1)}
    pages["index"] = {"title": NAME, "text": ".. toctree::\n   :glob:\n\n   sight-*"}
    for name, page in pages.items():
        (source / f"{name}.rst").write_text(f"{page['title']}\n{'=' * 20}\n\n{page['text']}\n", encoding="utf-8")
    installing.run(home / "venv/bin/sphinx-build", source, home / "html")


def serve(home, port):
    return serving.files(home / "html", port)


def truth():
    # Snippets change with the query, and so are left out. The script needs the page; the index is an asset.
    return Truth([{"title": NAME}, *contents.shown(SIGHTS, "title")], "title", script_requests=1)
