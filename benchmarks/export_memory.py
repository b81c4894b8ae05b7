"""Peak memory and time of exporting generated records, each format in a process of its own.

python benchmarks/export_memory.py [--records N] [--typed] [FORMAT ...]
"""

from __future__ import annotations

import argparse
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from formdiver.engine.base.table import Table
from formdiver.engine.exports import FORMATS, export, with_types

MARK_MB = 300


def records(count: int) -> Iterator[dict[str, str]]:
    for number in range(count):
        yield {
            "Licence": f"{number:09}",
            "Name": f"Riverside Trading Company {number}",
            "Name_url": f"https://example.org/company/{number}",
            "地址": f"杭州市西湖区文三路{number % 9973}号",
            "Balance": f"{number % 2000 - 1000}.50",
            "Fee": f"{number * 7919 % 10**7 / 100:,.2f}万元" if number % 50 else "waived",
            "Issued": f"{number % 28 + 1}/{number % 12 + 1}/{1950 + number % 73}",
            "Notes": f'Inspection {number} found the stores, the yard and the "north" office in good order.',
            "_id": f"{number * 0x9E3779B97F4A7C15 % 2**64:016x}",
            "_source": f"https://example.org/search?q=river&page={number // 50}",
        }


def measure(format: str, count: int, typed: bool) -> tuple[float, float, float]:
    """Peak resident megabytes, CPU seconds and megabytes written."""
    with TemporaryDirectory() as folder:
        target = Path(folder, f"records.{format}")
        started = time.process_time()
        table = Table(list(next(records(1))), lambda: records(count))
        export(with_types(table) if typed else table, target)
        seconds = time.process_time() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return peak / 1e6, seconds, target.stat().st_size / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--typed", action="store_true")
    parser.add_argument("formats", nargs="*", default=FORMATS)
    arguments = parser.parse_args()
    print("| Format | Peak memory (MB) | CPU (s) | File (MB) |\n| --- | ---: | ---: | ---: |")
    peaks = []
    for format in arguments.formats:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            peak, seconds, size = process.submit(measure, format, arguments.records, arguments.typed).result()
        print(f"| {format} | {peak:.0f} | {seconds:.1f} | {size:.0f} |", flush=True)
        peaks.append(peak)
    return int(max(peaks) >= MARK_MB)


if __name__ == "__main__":
    sys.exit(main())
