"""Connects to the user's Dask scheduler, or starts a cluster of processes that listens on loopback alone."""

import logging
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from importlib.machinery import ModuleSpec
from importlib.metadata import PackageNotFoundError, version
from tempfile import TemporaryDirectory

import dask.config
from distributed import Client, LocalCluster
from distributed.utils import silence_logging_cmgr

from ..base.errors import FormdiverError, UsageError
from ..base.product import PRODUCT
from ..jobs.cluster import ClusterSettings

CONNECT_SECONDS = 15
SILENT = logging.CRITICAL + 1
LOOPBACK = "127.0.0.1"
_LOCAL_SETTINGS = {
    "distributed.scheduler.work-stealing": False,  # a host's browser and session are warm where it is
    "distributed.worker.profile.enabled": False,  # it would sample every waiting task a hundred times a second
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.worker.daemon": True,
}


@asynccontextmanager
async def dask_client(cluster: ClusterSettings) -> AsyncIterator[Client]:
    async with AsyncExitStack() as stack:
        stack.enter_context(silence_logging_cmgr(SILENT))  # what fails reaches the user as our own error
        try:
            address = cluster.scheduler or await _local_cluster(stack, cluster.workers or 1)
            client = Client(address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS)
            stack.push_async_callback(client.close)  # also if it never connects
            await client
        except ValueError:
            raise UsageError(f"--scheduler takes an address such as tcp://10.0.0.5:8786, not {address!r}") from None
        except (OSError, RuntimeError) as error:
            doing = f"reach the Dask scheduler at {cluster.scheduler}" if cluster.scheduler else "start the workers"
            reason = str(error.__cause__ or "") or str(error)  # a timeout, as a cause, has no message
            raise FormdiverError(f"cannot {doing}: {reason}".splitlines()[0]) from None
        if cluster.scheduler:
            await _check_installations(client)
        yield client


async def _check_installations(client: Client) -> None:
    """The scheduler loads the tasks too. Dask itself would answer with a traceback from another machine."""
    found = await client.run(version, PRODUCT, on_error="return")
    try:
        found["the scheduler"] = await client.run_on_scheduler(version, PRODUCT)
    except PackageNotFoundError:
        found["the scheduler"] = None
    if odd := [place for place, theirs in found.items() if theirs != version(PRODUCT)]:
        raise FormdiverError(f"install formdiver {version(PRODUCT)} with its cluster extra on {', '.join(odd)}")


async def _local_cluster(stack: AsyncExitStack, workers: int) -> str:
    stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
    stack.enter_context(_without_main_module())
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # Dask has nothing to spill, and would pause a worker for what its sites hold
        local_directory=stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)),
        preload=[f"{__package__}.local_worker"],
        silence_logs=SILENT,
        asynchronous=True,
    )
    await stack.enter_async_context(cluster)
    return str(cluster.scheduler_address)


@contextmanager
def _without_main_module() -> Iterator[None]:
    """Python would run the user's script again in each new process, and so begin the crawl there too."""
    main = sys.modules["__main__"]
    spec, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = spec
