"""How a process that crawls handles its memory."""

import atexit
import ctypes
import gc
import sys


def spare_collector_while_loading() -> None:
    """Loading the program makes objects that all stay."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def tune_collector() -> None:
    """For a process that does nothing else, once the program is loaded."""
    gc.freeze()
    gc.set_threshold(50_000)  # a crawl makes many small containers and hardly any cycles
    atexit.register(gc.freeze)  # or Python would go through every object again as it ends


def release_memory() -> None:
    """The C library keeps what a page's tree has freed, and Python's own objects cannot use that."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
