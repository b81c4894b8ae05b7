"""Puts pinned software into a trial's own folder, outside the repository, with each registry's ordinary client."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.trials.trial import FOLDER

CACHE = Path(os.environ.get("TRIALS_HOME") or Path.home() / ".cache" / "formdiver-trials")


def built(name, site):
    home = CACHE / name
    if not (home / ".built").exists():
        home.mkdir(parents=True, exist_ok=True)
        site.build(home)
        (home / ".built").touch()
    return home


def run(*command, cwd=None, env=None, stdin=""):
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, env=os.environ | (env or {}), input=stdin, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def pip(home, *packages):
    run(sys.executable, "-m", "venv", "--without-pip", home / "venv")
    run(sys.executable, "-m", "pip", "--python", home / "venv/bin/python", "install", "--no-compile", *packages)


def npm(home, *packages):
    run("npm", "install", "--prefix", home, "--no-audit", "--no-fund", "--no-update-notifier", *packages)


def conda(home, *packages):
    run("micromamba", "create", "--yes", "--prefix", home / "env", "--channel", "conda-forge", *packages)


def apt(*packages):
    """Installs for the whole machine, so it needs root. A pin ends in `*`, since Debian drops superseded revisions."""
    run("apt-get", "install", "--yes", "--no-install-recommends", *packages, env={"DEBIAN_FRONTEND": "noninteractive"})


def unpacked(package):
    """The files of a Debian package that holds only data."""
    folder = CACHE / "data" / package.partition("=")[0]
    if not (folder / "usr").exists():
        run("apt-get", "download", package, cwd=emptied(folder))
        run("dpkg", "--extract", next(folder.glob("*.deb")), folder)
    return folder


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def copy_own_files(name, folder):
    """What the site's owner wrote: pages, settings, models."""
    shutil.copytree(FOLDER / "owners" / name, folder, dirs_exist_ok=True)
