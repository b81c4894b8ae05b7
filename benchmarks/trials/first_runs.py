"""The record of each blind trial's first run. It only grows, and only in the committed order."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.trials.trial import FOLDER


class OutOfOrderError(Exception):
    pass


@dataclass(frozen=True)
class FirstRuns:
    folder: Path = FOLDER

    def waiting(self):
        """The blind trials that have neither been run nor passed over, in order."""
        lines = (self.folder / "order.txt").read_text().splitlines()
        done = {entry["trial"] for entry in self.entries()}
        return [line for line in lines if line and not line.startswith("#") and line not in done]

    def entries(self):
        path = self.folder / "first_runs.jsonl"
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path.exists() else []

    def require_turn(self, name):
        waiting = self.waiting()
        if name not in waiting:
            raise OutOfOrderError(f"{name} is not a blind trial that is still to be run.")
        if name != waiting[0]:
            raise OutOfOrderError(f"{name} must stay unseen: the next blind trial is {waiting[0]}.")

    def append(self, entry):
        self.require_turn(entry["trial"])
        with (self.folder / "first_runs.jsonl").open("a", encoding="utf-8") as record:
            print(json.dumps(entry, ensure_ascii=False), file=record)
