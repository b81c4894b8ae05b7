"""A glossary in the default theme, with the local search that comes with it."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("VitePress 1.6.4", "script", "en", seeds=("language", "network", "memory"))
COUNT = 300
HOME_PAGE = """---
layout: home
hero:
  name: A Glossary of Computing
  tagline: Terms old and new, briefly explained
  actions:
    - text: Start reading
      link: /entry-1
---
"""


def build(home):
    installing.npm(home, "vitepress@1.6.4")
    docs = installing.emptied(home / "docs")
    (docs / "index.md").write_text(HOME_PAGE)
    letters = {}
    for number, article in enumerate(contents.articles(COUNT), 1):
        (docs / f"entry-{number}.md").write_text("# {title}\n\n{text}\n".format(**article), encoding="utf-8")
        link = {"text": article["title"], "link": f"/entry-{number}"}
        letters.setdefault(article["title"][0].upper(), []).append(link)
    sidebar = [{"text": letter, "collapsed": True, "items": links} for letter, links in letters.items()]
    theme = {"nav": [{"text": "Home", "link": "/"}], "sidebar": sidebar, "search": {"provider": "local"}}
    settings = {"title": "A Glossary of Computing", "themeConfig": theme}
    (installing.emptied(docs / ".vitepress") / "config.mjs").write_text(f"export default {json.dumps(settings)}")
    installing.run("node_modules/.bin/vitepress", "build", "docs", cwd=home)


def serve(home, port):
    return serving.files(home / "docs/.vitepress/dist", port)


def truth():
    # A hit shows its heading alone. The script needs the page; the index is an asset.
    return Truth(contents.shown(contents.articles(COUNT), "title"), "title", script_requests=1)
