"""The production server: granian, in one process.

Bodies are read, and batches wait for their commit, on the event loop, so a slow or stalled
sender holds no thread. Every other request then goes to the Flask app on a pool of threads.
"""

import asyncio
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from a2wsgi import WSGIMiddleware
from flask import Flask
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.embed.asyncio import Server

from crowdtell.schema import InputError

from .intake import Refusal, Reply, Sender
from .intake.limits import BODY_SECONDS, MAX_WAITING_BYTES, REPLY_SECONDS, check_size
from .intake.reply import OVERLOADED, UNAVAILABLE

PAGE_THREADS = 12
MAX_HEADER_BYTES = 64 * 1024


def serve(app: Flask, host: str, port: int, on_ready: Callable[[str], object]) -> None:
    """Serve until SIGINT or SIGTERM, then finish the requests in hand. Port 0 takes a free one."""
    asyncio.run(_serve(app, *_claim(host, port), on_ready))


async def _serve(app: Flask, host: str, port: int, on_ready: Callable[[str], object]) -> None:
    loop, stop, front = asyncio.get_running_loop(), asyncio.Event(), Front(app)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    server = Server(
        front,
        address=host,
        port=port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(max_buffer_size=MAX_HEADER_BYTES),
        websockets=False,
        backlog=4096,
        backpressure=2**16,  # our own limits come first, since their 503 says when to retry
        log_level=LogLevels.error,
    )
    serving = asyncio.create_task(server.serve())
    serving.add_done_callback(lambda _: stop.set())
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while not stop.is_set():
        with suppress(OSError), socket.create_connection((local, port)):
            on_ready(f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}")
            break
        await asyncio.sleep(0.01)
    await stop.wait()
    await front.drain()
    server.stop()
    await serving


def _claim(host: str, port: int) -> tuple[str, int]:
    """Check that the port is free, since granian would share it with another collector."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[:2]
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


class Front:
    """The ASGI app in front of Flask."""

    def __init__(self, app: Flask) -> None:
        self._intake = app.extensions["intake"]
        self._pages: Any = WSGIMiddleware(app, workers=PAGE_THREADS)  # type: ignore[arg-type]
        self._open_requests = 0
        self._body_bytes = 0
        self._draining = False

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._open_requests += 1
        try:
            if self._draining:
                raise Refusal(503, "The collector is shutting down. Send again later.")
            headers = dict(scope["headers"])
            body = await self._read(headers, receive)
            if scope["path"] == "/events" and scope["method"] == "POST":
                await _send(send, await self._store(body, scope, headers))
            else:
                await self._render(body, scope, send)
        except Refusal as refusal:
            await _send(send, refusal.reply)
        finally:
            self._open_requests -= 1

    async def drain(self) -> None:
        self._draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(REPLY_SECONDS):
                while self._open_requests:
                    await asyncio.sleep(0.02)

    async def _read(self, headers: dict[bytes, bytes], receive: Any) -> bytes:
        check_size(int(headers.get(b"content-length", 0)))
        body = bytearray()
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while True:
                    message = await receive()
                    body += message.get("body", b"")
                    self._body_bytes += len(message.get("body", b""))
                    check_size(len(body))
                    if not message.get("more_body"):
                        return bytes(body)
                    if self._body_bytes > MAX_WAITING_BYTES:
                        raise Refusal(503, OVERLOADED)
        except TimeoutError as error:
            raise Refusal(408, f"The body did not arrive in {BODY_SECONDS} seconds.") from error
        finally:
            self._body_bytes -= len(body)

    async def _store(
        self, body: bytes, scope: dict[str, Any], headers: dict[bytes, bytes]
    ) -> Reply:
        loop = asyncio.get_running_loop()
        reply = loop.create_future()

        def settle(outcome: Reply) -> None:
            if not reply.done():
                reply.set_result(outcome)

        sender = Sender(
            scope["client"][0],
            headers.get(b"x-forwarded-for", b"").decode("latin-1"),
            headers.get(b"origin", b"").decode("latin-1") or None,
        )
        deadline = loop.call_later(REPLY_SECONDS, settle, UNAVAILABLE)
        self._intake.receive(
            body, sender, lambda outcome: loop.call_soon_threadsafe(settle, outcome)
        )
        try:
            return await reply
        finally:
            deadline.cancel()

    async def _render(self, body: bytes, scope: dict[str, Any], send: Any) -> None:
        if not scope["query_string"].isascii():
            raise Refusal(400, "The query must be percent-encoded.")
        framing = (b"content-length", b"transfer-encoding")
        headers = [header for header in scope["headers"] if header[0] not in framing]
        headers.append((b"content-length", b"%d" % len(body)))

        async def replay() -> dict[str, Any]:
            return {"type": "http.request", "body": body}

        await self._pages(scope | {"headers": headers}, replay, send)


async def _send(send: Any, reply: Reply) -> None:
    headers = [(name.encode(), value.encode()) for name, value in reply.headers.items()]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    await send({"type": "http.response.body", "body": reply.body})
