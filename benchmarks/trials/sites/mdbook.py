"""A glossary as a book. Its search runs in the browser and shows the best thirty hits."""

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("mdBook 0.5.2", "script", "en", seeds=("language", "network", "memory"))
COUNT = 320


def build(home):
    installing.conda(home, "mdbook=0.5.2")
    source = installing.emptied(home / "src")
    (home / "book.toml").write_text('[book]\ntitle = "A Glossary of Computing"\nlanguage = "en"\n')
    summary = ["# Summary\n"]
    for number, article in enumerate(contents.articles(COUNT), 1):
        (source / f"entry-{number}.md").write_text("# {title}\n\n{text}\n".format(**article), encoding="utf-8")
        summary.append(f"- [{article['title']}](entry-{number}.md)")
    (source / "SUMMARY.md").write_text("\n".join(summary))
    installing.run(home / "env/bin/mdbook", "build", home)


def serve(home, port):
    return serving.files(home / "book", port)


def truth():
    # A hit is named "chapter » heading". Its teaser changes with the query, and so is left out.
    records = [{"name": "{title} » {title}".format(**article)} for article in contents.articles(COUNT)]
    return Truth(records, "name", script_requests=1)  # the page; its index is a script
