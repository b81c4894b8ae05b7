"""A few lines at the foot of a terminal, redrawn in place. Everything shown is a `Text`, so nothing is markup."""

import time
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from ..base.terminal import plain
from ..runs.meter import Meter
from ..runs.progress import Progress, Watcher

BAR_WIDTH = 24


class LiveDisplay(Watcher):
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._spinner = Spinner("dots", style="cyan")
        self._shown: tuple[str, float, list[str]] | None = None  # replaced whole, since another thread draws it
        self._live = Live(
            console=Console(stderr=True), transient=True, redirect_stdout=False, get_renderable=self._draw
        )

    def __enter__(self) -> Self:
        self._live.start(refresh=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def update(self, progress: Progress) -> None:
        self._meter.note(time.monotonic(), progress)
        self._shown = progress.doing, self._meter.coverage or 0, self._meter.figures()

    def notify(self, notice: str) -> None:
        self._live.console.print(Text(f"Note: {plain(notice)}", "yellow"))

    def _draw(self) -> RenderableType:
        if self._shown is None:
            return _row(self._spinner, Text("Reading the form"))
        doing, share, (*counts, coverage, time_left) = self._shown
        bar = ProgressBar(1, share, BAR_WIDTH, complete_style="cyan", finished_style="green")
        return Group(
            _row(self._spinner, Text(" · ".join(counts), "bold")),
            _row(" ", bar, Text(f"{coverage} · {time_left}")),
            Text(f"  {plain(doing)}", "dim", no_wrap=True, overflow="ellipsis"),
        )


def _row(*cells: RenderableType) -> Table:
    row = Table.grid(padding=(0, 1))
    row.add_row(*cells)
    return row
