"""The ASGI app in front of Flask.

Bodies are read, and batches wait for their commit, on the event loop, so a slow or stalled
sender holds no thread. Every other request then goes to the Flask app on a pool of threads.
"""

import asyncio
from collections import deque
from contextlib import suppress
from functools import partial
from typing import Any

from a2wsgi import WSGIMiddleware
from flask import Flask

from ..intake import Intake, Refusal, Reply, Sender
from ..intake.limits import BODY_SECONDS, MAX_WAITING_BYTES, REPLY_SECONDS, check_size
from ..intake.reply import OVERLOADED, UNAVAILABLE
from ..web.rate import COUNTED

PAGE_THREADS = 12
SMALL_BODY_BYTES = 16 * 1024  # a usual batch, which large stalled uploads must not crowd out
DISCARD_SECONDS = 0.5


class Front:
    def __init__(self, app: Flask) -> None:
        self._intake: Intake = app.extensions["intake"]
        self._pages: Any = WSGIMiddleware(app, workers=PAGE_THREADS)  # type: ignore[arg-type]
        self._open_requests = 0
        self._reading_bytes = 0
        self._rendering_bytes = 0
        self._draining = False
        self._replies: deque[tuple[asyncio.Future[Reply], Reply]] = deque()
        self._woken = False

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        sender = Sender(
            scope["client"][0],
            headers.get(b"x-forwarded-for", b"").decode("latin-1"),
            headers.get(b"origin", b"").decode("latin-1") or None,
        )
        late = self._draining
        self._open_requests += not late
        try:
            body = await self._read(int(headers.get(b"content-length", 0)), receive)
            if late:
                raise Refusal(503, "The collector is shutting down. Send again later.")
            if scope["path"] == "/events" and scope["method"] == "POST":
                await _send(send, await self._store(body, sender))
            else:
                await self._render(body, sender, scope, send)
        except Refusal as refusal:
            self._intake.metrics.replies.labels(refusal.reply.status).inc()
            await _send(send, refusal.reply)
        finally:
            self._open_requests -= not late

    async def drain(self) -> None:
        """Turn new requests away, and wait for the ones in hand."""
        self._draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(REPLY_SECONDS):
                while self._open_requests:
                    await asyncio.sleep(0.02)

    async def _read(self, declared: int, receive: Any) -> bytes:
        body, more = bytearray(), True
        try:
            check_size(declared)
            async with asyncio.timeout(BODY_SECONDS):
                while more:
                    message = await receive()
                    chunk, more = message.get("body", b""), message.get("more_body")
                    body += chunk
                    self._reading_bytes += len(chunk)
                    check_size(len(body))
                    if len(body) > SMALL_BODY_BYTES and self._reading_bytes > MAX_WAITING_BYTES:
                        raise Refusal(503, OVERLOADED)
            if len(body) < declared:
                raise Refusal(408, "The body was cut short.")
            return bytes(body)
        except TimeoutError as error:
            raise Refusal(408, f"The body did not arrive in {BODY_SECONDS} seconds.") from error
        except Refusal:
            if more:
                await _discard(receive)
            raise
        finally:
            self._reading_bytes -= len(body)

    async def _store(self, body: bytes, sender: Sender) -> Reply:
        loop = asyncio.get_running_loop()
        future = loop.create_future()
        deadline = loop.call_later(REPLY_SECONDS, self._post, future, UNAVAILABLE)
        self._intake.receive(body, sender, partial(self._post, future))
        try:
            return await future
        finally:
            deadline.cancel()

    def _post(self, future: asyncio.Future[Reply], reply: Reply) -> None:
        """Hand a reply over from any thread. A whole group's replies wake the loop only once."""
        self._replies.append((future, reply))
        if not self._woken:
            self._woken = True
            future.get_loop().call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._woken = False
        while self._replies:
            future, reply = self._replies.popleft()
            if not future.done():
                future.set_result(reply)

    async def _render(self, body: bytes, sender: Sender, scope: dict[str, Any], send: Any) -> None:
        self._intake.rate_limit.check(sender.peer, sender.forwarded_for, len(body))
        if not scope["query_string"].isascii():
            raise Refusal(400, "The query must be percent-encoded.")
        weight = max(len(body), SMALL_BODY_BYTES)
        if self._rendering_bytes + weight > MAX_WAITING_BYTES:
            raise Refusal(503, OVERLOADED)
        framing = (b"content-length", b"transfer-encoding")
        headers = [header for header in scope["headers"] if header[0] not in framing]
        headers.append((b"content-length", b"%d" % len(body)))

        async def replay() -> dict[str, Any]:
            return {"type": "http.request", "body": body}

        self._rendering_bytes += weight
        try:
            await self._pages(scope | {"headers": headers, COUNTED: True}, replay, send)
        finally:
            self._rendering_bytes -= weight


async def _discard(receive: Any) -> None:
    """Closing on unread data resets the connection, and the sender would never see why."""
    with suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass


async def _send(send: Any, reply: Reply) -> None:
    headers = [(name.encode(), value.encode()) for name, value in reply.headers.items()]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    await send({"type": "http.response.body", "body": reply.body})
