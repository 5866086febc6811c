"""The project, deployed as an egg to a real Scrapyd on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.e2e.harness import ROOT, TIMEOUT, catalogue, facts, read_rows, wait_until

PACKED = ("pyproject.toml", "setup.py", "scrapy.cfg", "requirements.txt", "README.md", "LICENSE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}


@pytest.fixture
def scrapyd(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free, socket.create_connection(free.getsockname()):
        port = free.getsockname()[1]
        free.accept()[0].close()  # In TIME_WAIT, the port is given to no other test while Scrapyd starts.
    (tmp_path / "scrapyd.conf").write_text(
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\nitems_dir = items\npoll_interval = 0.1\n"
    )
    command = [sys.executable, "-m", "scrapyd"]
    with subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def call(url, /, **form):
    with build_opener(ProxyHandler({})).open(url, urlencode(form, doseq=True).encode() or None) as answer:
        return json.load(answer)


def test_the_project_deploys_and_runs(scrapyd, serve, tmp_path):
    checkout = tmp_path / "checkout"  # Building an egg leaves files behind.
    shutil.copytree(
        ROOT / "sitecrawler", checkout / "sitecrawler", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in PACKED:
        shutil.copy(ROOT / name, checkout)
    with (checkout / "scrapy.cfg").open("a") as config:
        config.write(f"\n[deploy:test]\nurl = {scrapyd}\n")
    deploy = [sys.executable, "-m", "scrapyd_client.deploy", "test"]
    subprocess.run(deploy, cwd=checkout, env=ENVIRONMENT, check=True, timeout=2 * TIMEOUT)

    site, job = serve(catalogue(8)), {"project": "sitecrawler", "spider": "site"}
    call(f"{scrapyd}schedule.json", **job, jobid="good", url=site.url, setting="AUTOTHROTTLE_ENABLED=False")
    story = "The harbour reopened on Monday, after the storm had closed it for nine days in all."
    (tmp_path / "news.html").write_text("<h1>Harbour reopens</h1><time>2024-03-04</time>" + f"<p>{story}" * 9)
    call(f"{scrapyd}schedule.json", **job, jobid="news", url=tmp_path / "news.html")  # It needs data files.
    call(f"{scrapyd}schedule.json", **job, jobid="bad", url=site.url, limit="ten")
    wait_until(lambda: len(call(f"{scrapyd}listjobs.json")["finished"]) == 3)
    rows = read_rows(tmp_path / "items/sitecrawler/site/good.jl")
    assert {row["title"]: row["fields"] for row in rows} == {f"Thing {n}": facts(n) for n in range(8)}
    assert "limit must be a whole number" in (tmp_path / "logs/sitecrawler/site/bad.log").read_text()
    assert story in read_rows(tmp_path / "items/sitecrawler/site/news.jl")[0]["text"]
