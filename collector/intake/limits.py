"""How much the collector takes. docs/http.md states these limits."""

import time
from collections import Counter
from ipaddress import ip_address

from .reply import Refusal

MAX_BODY_BYTES = 2**20
MAX_EVENTS = 2_000
MAX_NESTING = 64
MAX_WAITING_BYTES = 16 * 2**20  # of bodies not yet stored; a small one counts as REQUEST_BYTES
REQUEST_BYTES = 4096
BODY_SECONDS = 30
REPLY_SECONDS = 15  # a write that takes longer is answered with a 503
DEFAULT_RATE = 1_000
WINDOW_SECONDS = 10
TOO_LARGE = f"The body is over the limit of {MAX_BODY_BYTES:,} bytes."


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal(413, TOO_LARGE)


class RateLimit:
    """Requests a second from one address, on average over a window. A large one counts as several.

    Addresses are counted by a hash, in memory, and forgotten with the window.
    """

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._used: Counter[int] = Counter()
        self._ends = 0.0

    def check(self, peer: str, forwarded_for: str | None, size: int) -> None:
        if _is_near(peer) and forwarded_for:
            peer = forwarded_for.rpartition(",")[2].strip()  # the entry our own proxy added
        elif peer in ("127.0.0.1", "::1"):
            return  # this machine, or a proxy that hides all the workers behind one address
        if (now := time.monotonic()) >= self._ends:
            self._used, self._ends = Counter(), now + WINDOW_SECONDS
        self._used[hash(peer)] += 1 + size // REQUEST_BYTES
        if self._used[hash(peer)] > self._rate * WINDOW_SECONDS:
            raise Refusal(429, f"Over the limit of {self._rate:,} requests a second per address.")


def _is_near(peer: str) -> bool:
    """Whether the peer can be our reverse proxy, and so be believed about the sender."""
    try:
        return peer == "127.0.0.1" or ip_address(peer).is_private
    except ValueError:
        return False
