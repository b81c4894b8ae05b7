"""Runs the manual's commands and examples, page by page and in order, against a site of our own."""

import re
import shlex
from pathlib import Path

import pytest

from fixtures.register import Register
from fixtures.server import serve
from fixtures.town_permits import TownPermits
from formdiver import engine
from formdiver.engine.cli import app
from formdiver.engine.jobs import job, options

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "docs/first-crawl.md", "docs/recipes.md", "docs/captures.md", "docs/python.md", "docs/lookup.md"]
SCOPED = ["docs/parts.md", "docs/watching.md"]
QUICKLY = {"delay": 0, "browser": "never"}


class Growing(TownPermits):
    """It has a new permit for each run."""

    def __call__(self, hit):
        self.records += [self.permit(len(self.records)) | {"Town": "Ashby"}] * (hit.path == "/")
        return super().__call__(hit)


def run_commands(block, formdiver):
    for words in (shlex.split(line, comments=True) for line in block.splitlines() if line.startswith("formdiver ")):
        flags = ["--delay", "0", "--browser", "never"] * (words[1] in ("crawl", "lookup", "inspect", "verify"))
        done = formdiver(*words[1:], *flags)
        assert done.returncode == 0, (words, done.stderr)


def run_python(block, folder):
    exec(block, names := {})
    for name in names:
        if name.startswith("test_"):
            names[name](folder)


@pytest.mark.parametrize("page", PAGES + SCOPED)
def test_the_examples_run(page, formdiver, formdiver_here, tmp_path, monkeypatch):
    def prepare(urls, given, *asked):
        return job.prepare(urls, given | QUICKLY, *asked)

    for module in ("api", "jobs.lookup"):
        monkeypatch.setattr(f"formdiver.engine.{module}.prepare", prepare)
    blocks = re.findall(r"```(sh|python|toml|csv)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    with serve(Growing(size=24) if page in SCOPED else Register(size=90, cap=40)) as server:
        for kind, block in blocks:
            block = block.replace("https://example.org/search", server.url)
            if kind == "sh":
                run_commands(block, formdiver if page == "README.md" else formdiver_here)
            elif kind == "python":
                run_python(block, tmp_path)
            elif kind == "csv":
                Path("wanted.csv").write_text(block)
            else:
                Path("example.toml").write_text(block)
                assert engine.crawl(server.url, recipe="example.toml").summary["records"] == 90
    assert page != "docs/watching.md" or "added," in next(Path().glob("news-*.csv")).read_text(encoding="utf-8")


def test_the_python_interface_is_documented_and_mirrors_the_flags():
    from typer.main import get_command

    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    public = [*engine.__all__, *(f".{name}" for name in vars(engine.Crawl) if not name.startswith("_"))]
    assert [name for name in public if f"`{name}" not in manual] == []
    flags = {parameter.name for parameter in get_command(app).commands["crawl"].params}
    own = {parameter.name for parameter in get_command(app).commands["lookup"].params}
    taken = options.LookupOptions.__annotations__.keys() - options.NOT_FOR_LOOKUPS
    assert own - {"url", "from_", "json", "quiet", "verbose"} == taken
    assert flags - {"urls", "json", "preview", "quiet", "verbose"} == options.Options.__annotations__.keys()
    flags = {parameter.name for parameter in get_command(app).commands["refresh"].params} | {"all"}
    assert flags - {"db", "everything", "watch", "json", "quiet", "verbose"} == set(
        options.RefreshOptions.__annotations__
    )


def test_links_between_pages_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, path, anchor)
