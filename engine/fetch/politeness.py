"""How we behave towards a site, and the name that we give it."""

import math
from dataclasses import dataclass
from urllib.parse import quote

from ..base.errors import UsageError
from ..base.product import software


@dataclass(frozen=True, slots=True)
class Politeness:
    delay: float = 1.0  # the least rest between two requests to a host
    concurrency: int = 1  # requests in flight to a host
    contact: str | None = None
    ignore_robots: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.delay < math.inf:
            raise UsageError(f"--delay must be 0 or more seconds, not {self.delay}")
        if self.concurrency < 1:
            raise UsageError(f"--concurrency must be 1 or more, not {self.concurrency}")

    @property
    def user_agent(self) -> str:
        contact = quote((self.contact or "").strip(), safe=" !#$%&'*+,/:;<=>?@[]", errors="replace")
        return f"{software()} (+{contact})" if contact else software()
