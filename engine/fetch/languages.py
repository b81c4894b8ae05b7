"""When a request names a language."""

from ..base.urls import WebOrigin


class Languages:
    """Left alone, a site answers in its own language. But some applications crash unless one is named."""

    def __init__(self) -> None:
        self._is_needed: dict[WebOrigin, bool] = {}

    def note(self, origin: WebOrigin, status: int, content_type: str) -> None:
        """The first page decides, so that the language never changes in the midst of a crawl."""
        if status == 500 or (status == 200 and "html" in content_type):
            self._is_needed.setdefault(origin, status == 500)

    def headers_for(self, origin: WebOrigin) -> dict[str, str]:
        return {"Accept-Language": "en-US,en;q=0.9"} if self._is_needed.get(origin) else {}
