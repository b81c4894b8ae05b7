"""Settings for a process that does nothing but crawl."""

import atexit
import gc


def tune_collector() -> None:
    """It pays both before the program is loaded and after."""
    gc.freeze()
    gc.set_threshold(50_000)  # a crawl makes many small containers and hardly any cycles
    atexit.register(gc.freeze)  # or Python would go through every object again as it ends
