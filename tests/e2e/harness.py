"""A scriptable loopback server, and real `scrapy` processes to aim at it."""

import csv
import json
import os
import resource
import socket
import struct
import subprocess
import sys
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from data.demo_sites import MAKERS, MATERIALS

ROOT = Path(__file__).parents[2]
TIMEOUT = 180  # Only ends a hang, so it leaves room for a busy machine.
RESET = object()
ONE_AT_A_TIME = "-sCONCURRENT_REQUESTS_PER_DOMAIN=1"  # Answers arrive in the order of their requests.


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(to, status=302, **headers):
    return Reply(status=status, headers={"Location": to, **headers})


class Hit(NamedTuple):
    path: str
    time: float
    headers: dict
    body: bytes = b""


class Server(ThreadingHTTPServer):
    """`pages` maps a path to a body, a Reply, or a function from the Hit to either.

    "*" stands for every other path, and RESET breaks the connection in place of an answer.
    """

    request_queue_size = 64

    def __init__(self, pages, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages, self.hits = dict(pages), []
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        """The pages asked for, in order."""
        return [hit.path for hit in self.hits if hit.path not in ("/robots.txt", "/sitemap.xml")]

    def handle_error(self, request, client_address):
        """Crawls hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hit = Hit(self.path, time.monotonic(), dict(self.headers), sent)
        self.server.hits.append(hit)
        reply = self.server.pages.get(self.path, self.server.pages.get("*", Reply(status=404)))
        reply = reply(hit) if callable(reply) else reply
        if reply is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            return self.connection.close()
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in (
            {"Content-Type": "text/html", "Content-Length": len(body)} | reply.headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)
        return None

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Project:
    """Runs commands with a data folder and output files of their own."""

    def __init__(self, folder):
        self.folder, self.data = folder, folder / "data"
        self.data.mkdir()

    def start(self, *words, **streams):
        environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        command = [
            sys.executable,
            "-m",
            "scrapy",
            words[0],
            "-s",
            f"SITECRAWLER_DATA_DIR={self.data}",
            *words[1:],
        ]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        return subprocess.Popen(
            list(map(str, command)), cwd=ROOT, env=environment, encoding="utf-8", **streams
        )

    def run(self, *words, **streams):
        return finish(self.start(*words, **streams))

    def start_crawl(self, url, *options, feed="out.jsonl", throttle=False, streams=None, **arguments):
        words = ["crawl", "site", "-a", f"url={url}", "-s", f"AUTOTHROTTLE_ENABLED={throttle}", *options]
        words += [f"-a{name}={value}" for name, value in arguments.items()]
        return self.start(*words, *(["-O", self.folder / feed] if feed else []), **(streams or {}))

    def crawl(self, url, *options, **arguments):
        """A crawl that must succeed; returns what it printed."""
        result = finish(self.start_crawl(url, *options, **arguments))
        assert result.returncode == 0, result.stderr
        assert "Traceback" not in result.stderr
        assert "Warning" not in result.stderr
        return result.stderr

    def refusal(self, url, *options, **arguments):
        """A crawl that must fail with one line; returns that."""
        result = finish(self.start_crawl(url, *options, **arguments))
        assert result.returncode != 0
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr

    def rows(self, feed="out.jsonl"):
        return read_rows(self.folder / feed)

    def row_paths(self, feed="out.jsonl"):
        return sorted("/" + row["url"].split("/", 3)[3] for row in self.rows(feed))

    @property
    def models(self):
        return sorted((self.data / "models").glob("*"))


def read_rows(path):
    with path.open(encoding="utf-8-sig" if path.suffix == ".csv" else "utf-8", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


def finish(process):
    try:
        out, err = process.communicate(timeout=TIMEOUT)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def capped(megabytes=700, seconds=60):
    """Streams for a process that is killed if it takes more memory or CPU time than this."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    return {"preexec_fn": cap}


def gzip_bomb(start=b"", megabytes=1024):
    """Gzip data that expands to `start` and then spaces. It repeats one compressed block, and has no end."""
    packer = zlib.compressobj(wbits=31)
    head = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    return head + (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def facts(number):
    return {
        "Maker": MAKERS[number % 6],
        "Material": MATERIALS[number % 7],
        "Weight": f"{100 + 13 * number} g",
    }


def item(number, extra="", fields=None, padding=0):
    """A plain detail page; `padding` is bytes of script."""
    rows = "".join(f"<tr><th>{k}:</th><td>{v}</td></tr>" for k, v in (facts(number) | (fields or {})).items())
    script = f"<script>/*{'x' * padding}*/</script>"
    return f"<html><title>Thing {number}</title>{script}<h1>Thing {number}</h1><table>{rows}</table>{extra}"


def hub(*hrefs):
    links = "".join(
        f'<li><a href="{href}">A thing worth a look, number {n}</a>' for n, href in enumerate(hrefs)
    )
    return f"<html><title>Things</title><ul>{links}</ul>"


def item_paths(count):
    return [f"/item/{number}" for number in range(count)]


def catalogue(count, padding=0):
    """A home page that links to `count` detail pages."""
    pages = {path: item(number, padding=padding) for number, path in enumerate(item_paths(count))}
    return pages | {"/": hub(*pages)}


def save_pages(folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"{number}.html").write_text(item(number), encoding="utf-8")
    return folder
