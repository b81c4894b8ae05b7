"""A list whose script fetches the page behind each of its links, to quote from it. That is a request for every hit."""

from typing import Any

MARK = "#formdiver-preview"  # activity.js puts it on their addresses
MOST_SENT = 40  # their words are still needed to guess with
BURST = 5  # after one action. A pager or a router asks for one page at a time


def is_preview(event: dict[str, Any]) -> bool:
    return bool(event["request"].get("urlFragment") == MARK)


class Previews:
    def __init__(self) -> None:
        self._sent: set[str] = set()
        self._since_action = 0
        self._come_in_bursts = False
        self.are_withheld = False

    def act(self) -> None:
        self._since_action = 0

    def admits(self, url: str) -> bool:
        self._since_action += 1
        self._come_in_bursts |= self._since_action >= BURST
        if url in self._sent or len(self._sent) < MOST_SENT or not self._come_in_bursts:
            self._sent.add(url)
            return True
        self.are_withheld = True
        return False
