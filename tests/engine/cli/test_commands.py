import csv
import json
import re
import signal
import subprocess
import sys
from operator import attrgetter
from pathlib import Path
from threading import Event

import pytest
from typer.main import get_command

from fixtures.server import serve
from fixtures.small_register import firms, register
from formdiver.engine.cli import app
from formdiver.engine.demo.springs import register as springs

MANUAL = (Path(__file__).parents[3] / "docs/commands.md").read_text(encoding="utf-8")
COMMANDS = get_command(app).commands
PROGRAM = [sys.executable, "-X", "importtime", "-c", "from formdiver.engine.cli import main; main()"]
QUICK = ["--delay", "0", "--browser", "never"]


@pytest.fixture
def formdiver(formdiver_here, monkeypatch, tmp_path):
    """Gives a command's exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: attrgetter("returncode", "stdout", "stderr")(formdiver_here(*words))


@pytest.fixture
def server():
    with serve(register(firms())) as server:
        yield server


def section(heading):
    return MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_and_flag_is_documented(name):
    own = section(f"`{name}`")
    shared = "".join(section(f"{kind} flags") for kind in ("Site", "Cluster") if f"(#{kind.lower()}-flags)" in own)
    flags = {flag for one in COMMANDS[name].params for flag in one.opts + one.secondary_opts if flag[0] == "-"}
    assert f"formdiver {name}" in own
    assert flags <= set(re.findall(r"`(--?[a-z-]+)", own + shared))


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(formdiver, name):
    status, out, _ = formdiver(name, "--help")
    assert status == 0
    assert f"Example: formdiver {name}" in out


@pytest.mark.parametrize("arguments", ["crawl --dely 1", "report", "nosuch", "verify x.db -n 0", "crawl"])
def test_wrong_usage_is_one_line(formdiver, arguments):
    status, out, err = formdiver(*arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)


def test_help_loads_nothing_heavy():
    loaded = subprocess.run([*PROGRAM, "--help"], capture_output=True, text=True, check=True).stderr
    assert not re.search(r"\| +(rich|sqlalchemy|aiohttp|lxml|asyncio)$", loaded, re.MULTILINE)


def test_the_demo_proves_its_table(formdiver):
    status, out, err = formdiver("demo", "--browser", "never", "--json")
    summary = json.loads(out)
    assert (status, summary["coverage_basis"]) == (0, "proved")
    assert all(f"`{name}`" in section("The summary") for name in summary)
    assert "Table: formdiver-demo.csv" in err
    with Path("formdiver-demo.csv").open(encoding="utf-8-sig") as file:
        assert sorted((row["Number"], row["Name"]) for row in csv.DictReader(file)) == [one[:2] for one in springs()]


def test_a_short_crawl_through_every_command(formdiver, server):
    status, out, err = formdiver("crawl", server.url, "--db", "x.db", "--max-requests", "5", "-v", *QUICK)
    assert (status, out) == (0, "")
    assert len(re.findall(r"^\d+ records, .*, page \d$", err, re.MULTILINE)) >= 3
    assert "Stopped at a budget" in formdiver("status", "x.db")[1]
    assert "of the total that the site states" in formdiver("export", "x.db", "-o", "x.csv")[2]
    status, out, _ = formdiver("verify", "x.db", *QUICK)
    assert (status, "missing from it" in out) == (0, True)
    assert formdiver("crawl", server.url, "--db", "x.db", "-q", *QUICK) == (0, "", "")
    assert json.loads(formdiver("verify", "x.db", "--json", *QUICK)[1])["missing"] == 0
    assert "has since found every missing record" in formdiver("report", "x.db", "-o", "-")[1]


def test_a_preview_brackets_the_crawl_and_leaves_no_file(formdiver, server):
    status, out, _ = formdiver("crawl", server.url, "--preview", "--max-requests", "6", "--json", *QUICK)
    preview = json.loads(out)
    (site,) = preview["sites"]
    assert (status, preview["rows"][0]["Number"], site["plan"]["stated_total"]) == (0, "0000", 137)
    assert any("Only the first 60" in said["message"] for said in site["messages"])
    assert not list(Path().iterdir())
    least, most = site["forecast"]["requests"]
    assert least <= json.loads(formdiver("crawl", server.url, "--json", *QUICK)[1])["requests"] <= most


def test_a_preview_without_a_total_says_that_it_cannot_know(formdiver, server):
    counting = server.site
    server.site = lambda hit: re.sub(r"\d+ results found\.", "", counting(hit))
    assert "cannot be known" in formdiver("crawl", server.url, "--preview", "--max-requests", "5", *QUICK)[1]


def test_ctrl_c_says_how_to_resume(server, tmp_path):
    working, is_under_way = server.site, Event()
    server.site = lambda hit: (len(server.hits) > 4 and is_under_way.set()) or working(hit)
    command = [*PROGRAM, "crawl", server.url, "--delay", "0.2", "--browser", "never", "-o", "x.csv"]
    with (tmp_path / "err").open("w") as err, subprocess.Popen(command, cwd=tmp_path, stderr=err) as process:
        assert is_under_way.wait(60)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    said = (tmp_path / "err").read_text()
    assert all(words in said for words in ("Interrupted: ", "x.csv (may lack records)", "same command again"))
    assert not re.search(r"\| +rich.console$", said, re.MULTILINE)
