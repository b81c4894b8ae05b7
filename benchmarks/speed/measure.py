"""Runs a command and counts the CPU of all its descendants. Linux only."""

import ctypes
import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

FORMDIVER = str(Path(sys.executable).with_name("formdiver"))
PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float  # of the largest process


def measure(*command):
    """It is started by a small process of its own, since a child's peak memory counts its parent's."""
    done = subprocess.run([sys.executable, "-S", __file__, *map(str, command)], stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(f"failed: {command}")
    return Cost(*map(float, done.stdout.split()))


def _cost_of(command):
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # Chromium orphans its renderers
    started = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    seconds = time.monotonic() - started
    with suppress(ChildProcessError):
        while os.wait():
            pass
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def hold(*marks):
    """Each is a title, a figure and the most that it may be. Prints them all, and fails if one is over."""
    for title, figure, most in marks:
        print(f"{title}: {figure:,.2f} (at most {most}){' MISSED' * (figure > most)}", flush=True)
    if any(figure > most for _, figure, most in marks):
        raise SystemExit(1)


if __name__ == "__main__":
    print(*_cost_of(sys.argv[1:]))
