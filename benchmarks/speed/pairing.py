"""A shared machine changes its speed from minute to minute, so short runs are repeated beside the long one."""

from concurrent.futures import ThreadPoolExecutor


def side_by_side(run, sizes, rounds=1):
    """For each size, what its runs gave. The last is the largest."""
    *smaller, largest = sizes
    found = {size: [] for size in sizes}
    with ThreadPoolExecutor(1) as beside:
        for _ in range(rounds):
            running = beside.submit(run, largest)
            while not running.done():
                for size in smaller:
                    found[size].append(run(size))
            found[largest].append(running.result())
    return list(found.values())
