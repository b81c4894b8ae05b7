"""Dask loads this into each process that `--workers` starts."""

import signal

from ..base.tuning import tune_collector


def dask_setup(worker: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches them all, and the leader ends the run in order
    tune_collector()
