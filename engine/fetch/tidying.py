"""Some sites redirect each search to its own address less the unused inputs. Going there at once halves its cost."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from ...forms.model import Request

SEARCHES_SEEN = 2  # that lost the same parameters, since one alone may have lost them for what it asked

Parameter = tuple[str, str]


class Tidying:
    def __init__(self) -> None:
        self._dropped: set[Parameter] = set()
        self._seen_in: set[str] = set()

    def note(self, request: Request, reached: str) -> None:
        """`reached` is the address at which the search was answered."""
        asked, tidy = _parameters(request.url), _parameters(reached)
        is_same_page = request.method == "GET" and urlsplit(request.url)[:3] == urlsplit(reached)[:3]
        if is_same_page and tidy and tidy < asked:
            if asked - tidy != self._dropped:
                self._dropped, self._seen_in = asked - tidy, set()
            self._seen_in.add(request.url)

    def applied(self, request: Request) -> Request:
        """Only to a search that leaves every one of those inputs as it was."""
        if len(self._seen_in) < SEARCHES_SEEN or not self._dropped < _parameters(request.url):
            return request
        address = urlsplit(request.url)
        kept = (pair for pair in address.query.split("&") if self._dropped.isdisjoint(_parameters(f"?{pair}")))
        return replace(request, url=address._replace(query="&".join(kept)).geturl())


def _parameters(url: str) -> set[Parameter]:
    return set(parse_qsl(urlsplit(url).query, keep_blank_values=True, encoding="latin-1"))
