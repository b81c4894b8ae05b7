"""Settings for a process that does nothing but crawl."""

import gc


def tune_collector() -> None:
    gc.freeze()
    gc.set_threshold(50_000)  # a crawl makes many small containers and hardly any cycles
