"""Throwaway PostgreSQL and nginx servers on loopback, from the installed binaries."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def find(program, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    return shutil.which(program, path=path) or pytest.skip(f"{program} is not installed")


@contextmanager
def unprivileged_folder():
    """A folder, and the `subprocess` options to run in it. PostgreSQL refuses to run as root."""
    with TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        yield Path(folder), options


class Postgres:
    def __init__(self, folder, options):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._binaries = Path(find("initdb", *debian)).resolve().parent
        self._options, self._data = options, folder / "data"
        self._port, self._databases = free_port(), 0
        self._run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-sync")

    def start(self):
        settings = f"-h 127.0.0.1 -p {self._port} -k '' -c shared_buffers=16MB"
        self._run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log", "-o", settings)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self, encoding=""):
        psycopg = pytest.importorskip("psycopg")
        self._databases += 1
        server = f"postgresql://test:hidden@127.0.0.1:{self._port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            settings = encoding and f"TEMPLATE template0 LOCALE 'C' ENCODING '{encoding}'"
            connection.execute(f"CREATE DATABASE test{self._databases} {settings}")
        return f"{server}/test{self._databases}"

    def _run(self, program, *arguments):
        command = [self._binaries / program, "-D", self._data, *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._options)


@contextmanager
def nginx(location, *, https=False, upstream=""):
    """Serve one `location` block, and yield the server's address. HTTPS is self-signed."""
    program, port = find("nginx", "/usr/sbin"), free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    with unprivileged_folder() as (folder, options):
        listen = f"listen 127.0.0.1:{port}"
        if https:
            certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
            subprocess.run([find("openssl"), *certify.split()], check=True, **options)
            listen += " ssl; ssl_certificate cert; ssl_certificate_key key"
        (folder / "nginx.conf").write_text(
            "daemon off; pid nginx.pid; error_log stderr; events {} http { access_log off;"
            + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
            + f"{upstream} server {{ {listen}; {location} }} }}"
        )
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        with subprocess.Popen(command, **options) as process:
            try:
                wait_until(lambda: process.poll() is not None or _accepts(port))
                yield f"{'https' if https else 'http'}://127.0.0.1:{port}"
            finally:
                process.terminate()


def _accepts(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
