"""Which processes a run is spread over, as the user asked."""

import re
from dataclasses import dataclass

from ..base.errors import UsageError
from ..base.extras import require_extra
from .options import CommonOptions, count_in, words_in

HOSTS_AT_ONCE = 32
MOST_WORKERS = 256  # on one machine


@dataclass(frozen=True)
class ClusterSettings:
    hosts_at_once: int = HOSTS_AT_ONCE  # in each process
    workers: int | None = None
    scheduler: str | None = None
    peer: str | None = None
    peers: tuple[str, ...] = ()

    @property
    def is_shared(self) -> bool:
        return bool(self.workers or self.scheduler or self.peer)


def cluster_in(options: CommonOptions) -> ClusterSettings:
    names = (name.strip() for listed in words_in(options.get("peers")) for name in re.split("[,，]", listed))
    cluster = ClusterSettings(
        count_in(options.get("hosts_at_once"), "--hosts-at-once") or HOSTS_AT_ONCE,
        count_in(options.get("workers"), "--workers"),
        options.get("scheduler"),
        (options.get("peer") or "").strip() or None,
        tuple(sorted(set(filter(None, names)))),
    )
    if (cluster.peer or cluster.peers) and cluster.peer not in cluster.peers:
        raise UsageError("--peers lists the names of all peers, and --peer says which of them this one is")
    if (cluster.workers or 0) > MOST_WORKERS:
        raise UsageError(f"--workers starts at most {MOST_WORKERS} processes; for more, use --scheduler")
    flags = [f"--{name}" for name in ("workers", "scheduler", "peer") if getattr(cluster, name)]
    if len(flags) > 1:
        raise UsageError(f"give only one of {' and '.join(flags)}")
    for flag in flags:
        if options.get("record") or options.get("replay"):
            raise UsageError(f"one process writes and reads a capture, so --record and --replay cannot go with {flag}")
        for module in ("uhashring",) if cluster.peer else ("uhashring", "distributed"):
            require_extra(module, "cluster", flag)
    return cluster
