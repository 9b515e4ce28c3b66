"""What the collector answers. The snippet takes 200, 400, 403 and 413 as final."""

from typing import Any, NamedTuple

import msgspec

RETRY_SECONDS = 5
HEADERS = {
    "content-type": "application/json",
    "access-control-allow-origin": "*",  # a reply holds nothing private, and no cookie is read
    "access-control-expose-headers": "retry-after",
    "x-content-type-options": "nosniff",
}
RETRY_HEADERS = HEADERS | {"retry-after": str(RETRY_SECONDS)}


class Rejected(msgspec.Struct):
    """An event that will never be stored, so the sender may drop it."""

    seq: int | None
    reason: str


class Reply(NamedTuple):
    """In the order that a Flask view returns."""

    body: bytes
    status: int
    headers: dict[str, str]

    @classmethod
    def of(cls, status: int, **content: Any) -> "Reply":
        headers = RETRY_HEADERS if status in (408, 429, 503) else HEADERS
        return cls(msgspec.json.encode(content), status, headers)


class Refusal(Exception):
    """A request of which nothing is acknowledged."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.reply = Reply.of(status, error=cause)


UNAVAILABLE = Reply.of(503, error="The database is unavailable. Send again later.")
OVERLOADED = "The collector is overloaded. Send again later."
