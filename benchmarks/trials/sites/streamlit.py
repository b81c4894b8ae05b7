"""Air samples in Chinese: filters in the sidebar and a data frame, which is drawn on a canvas from a socket."""

import json

from benchmarks.trials import contents, installing, serving
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth

TRIAL = Trial("Streamlit 1.67.0", "script", "zh", seeds=("人民路", "工业园"))
SAMPLES = contents.air_samples(540)


def build(home):
    installing.pip(home, "streamlit==1.67.0")
    installing.copy_own_files("streamlit", home)
    (home / "samples.json").write_text(json.dumps(SAMPLES))


def serve(home, port):
    quiet = ["--server.headless=true", "--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
    place = [f"--server.address={serving.HOST}", f"--server.port={port}"]
    return serving.process(home, port, "venv/bin/streamlit", "run", "app.py", *quiet, *place)


def truth():
    # The page, its two checks of the server, and the socket that brings the whole frame.
    return Truth(SAMPLES, "样品编号", script_requests=4)
