"""The gaps that are not of records, but of their own pages and files."""

from collections import Counter

from ...forms.model import Gap
from ..base.wording import OWN_PAGES, counted
from ..store.own_pages import OwnPages
from ..store.store import FILE_COLUMNS
from .harvest import Harvest

MOST_CAUSES = 10
UNREAD = "they have not been fetched yet; a crawl with --details or --attachments goes on with them"


def list_lacks(harvest: Harvest, failures: Counter[str], *, details: bool = False, files: bool = False) -> None:
    """Once for each run. What an earlier run asked for is lacking too, whether or not this one asked."""
    search = harvest.search
    if harvest.gaps:
        return
    details, files = details or "details" in search.learned, files or not FILE_COLUMNS.keys().isdisjoint(search.columns)
    causes = failures.most_common(MOST_CAUSES)
    others = OwnPages(search).count_lacking(details=details, files=files) - sum(count for _, count in causes)
    for cause, count in [*causes, (UNREAD, others)]:
        if count > 0:
            harvest.gaps.append(Gap(f"{OWN_PAGES} {counted(count, 'record')})", cause, 0, count))
