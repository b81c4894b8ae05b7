"""How a process that crawls handles its memory."""

import atexit
import ctypes
import gc
import sys


def tune_collector() -> None:
    """For a process that does nothing else. It pays both before the program is loaded and after."""
    gc.freeze()
    gc.set_threshold(50_000)  # a crawl makes many small containers and hardly any cycles
    atexit.register(gc.freeze)  # or Python would go through every object again as it ends


def release_memory() -> None:
    """The C library keeps what a page's tree has freed, and Python's own objects cannot use that."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
