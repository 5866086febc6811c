"""Redis and PostgreSQL servers of our own, on loopback, in folders that are thrown away."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from tests.e2e.harness import wait_until


def postgres_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def what_is_missing():
    needs = {
        "Redis (apt-get install redis-server)": shutil.which("redis-server"),
        "PostgreSQL (apt-get install postgresql)": postgres_programs(),
        "the workers extra": find_spec("celery") and find_spec("psycopg"),
    }
    return ", ".join(name for name, found in needs.items() if not found)


@contextmanager
def reserved_port():
    """No other test is given it meanwhile. A server can still listen on it, and until then it refuses."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@contextmanager
def running(command, stop=signal.SIGTERM, **options):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)


@contextmanager
def redis_server(*options):
    """Gives its URL, without a database number."""

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with reserved_port() as port, tempfile.TemporaryDirectory() as folder:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", *options]
        with running(command, cwd=folder):
            wait_until(is_up)
            yield f"redis://127.0.0.1:{port}"


@contextmanager
def postgres_server():
    """Gives a function that makes a new database and returns its URL."""
    import psycopg

    def is_up():
        try:
            psycopg.connect(f"{origin}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(name):
        with psycopg.connect(f"{origin}/postgres", autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return f"{origin}/{name}"

    with reserved_port() as port, tempfile.TemporaryDirectory() as folder:
        programs, origin = postgres_programs(), f"postgresql://sweeper@127.0.0.1:{port}"
        options = {"cwd": folder, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        create = [
            programs / "initdb",
            "-D",
            folder,
            "-U",
            "sweeper",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run(create, stdout=subprocess.DEVNULL, check=True, **options)
        serve = [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", ""]
        with running(serve, signal.SIGINT, **options):
            wait_until(is_up)
            yield new_database
