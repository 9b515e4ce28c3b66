"""Run granian in this one process, from claiming the port to draining."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from flask import Flask
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.embed.asyncio import Server

from crowdtell.schema import InputError

from .front import Front

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

OPEN_FILES = 10_240
MAX_HEADER_BYTES = 64 * 1024


def serve(app: Flask, host: str, port: int, on_ready: Callable[[str], object]) -> None:
    """Serve until SIGINT or SIGTERM, then finish the requests in hand. Port 0 takes a free one."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _allow_many_connections()
    # A request's objects die with it, so looking for cycles among them is wasted.
    gc.freeze()
    gc.set_threshold(20_000)
    run(_serve(app, *_claim(host, port), on_ready))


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
        log_dictconfig={"loggers": {}},  # into the root logger, with ours
    )
    serving = asyncio.create_task(server.serve())
    serving.add_done_callback(lambda _: stop.set())
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while not stop.is_set() and not _accepts(local, port):
        await asyncio.sleep(0.01)
    if not stop.is_set():
        on_ready(f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}")
    await stop.wait()
    await front.drain()
    server.stop()
    await serving


def _accepts(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port)):
        return True
    return False


def _claim(host: str, port: int) -> tuple[str, int]:
    """Check that the port is free, since granian would share it with another collector."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[:2]
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def _allow_many_connections() -> None:
    """Each open task page holds a connection, and the usual limit is 1,024 or even 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
