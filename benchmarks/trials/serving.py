"""Two ways to put a site on loopback: its own server, or static files with a small JSON backend."""

import json
import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

HOST = "127.0.0.1"
START_SECONDS = 300


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def process(home, port, *command, env=None):
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(
            [str(word) for word in command],
            cwd=home,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,
        )
    try:
        _await_port(server, port, home)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _await_port(server, port, home):
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((HOST, port)):
            return
        time.sleep(0.2)
    raise RuntimeError(f"The server did not start; see {home / 'server.log'}")


@contextmanager
def files(folder, port, api=None):
    """`api` maps a path to a function from the request's values to its reply."""
    with ThreadingHTTPServer((HOST, port), partial(_Handler, api or {}, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, api, *args, **kwargs):
        self.api = api
        super().__init__(*args, **kwargs)

    def do_GET(self):
        address = urlsplit(self.path)
        if address.path in self.api:
            self._answer(dict(parse_qsl(address.query)))
        else:
            super().do_GET()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self._answer(json.loads(body) if "json" in self.headers.get_content_type() else dict(parse_qsl(body)))

    def _answer(self, values):
        try:
            body = json.dumps(self.api[urlsplit(self.path).path](values), ensure_ascii=False).encode()
        except (KeyError, TypeError, ValueError):
            self.send_error(400)
            return
        self.send_response(200)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def matching(records, values, *, containing=(), equal=()):
    """The records that pass each filled input; an input has the name of its field."""
    return [
        record
        for record in records
        if all(str(values.get(field) or "").strip().casefold() in record[field].casefold() for field in containing)
        and all(values.get(field) in (None, "", record[field]) for field in equal)
    ]


def ordered(records, field, *, descending=False):
    return sorted(records, key=lambda record: record[field] or "", reverse=descending) if field else records


def page_of(records, number, size):
    start = (max(int(number), 1) - 1) * int(size)
    return records[start : start + int(size)]
