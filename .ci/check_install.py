"""Run by a clean environment's Python in an empty folder, with the path of the clone that it came from."""

import csv
import json
import os
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from pathlib import Path

import sitecrawler

CLONE = Path(sys.argv[1])
PAGES = 30
ENVIRONMENT = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def run(*words, expect=0):
    command = [Path(sys.executable).with_name("sitecrawler"), *words]
    result = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, timeout=120)
    assert result.returncode == expect, f"{words}: exit {result.returncode}\n{result.stderr}"
    return result.stdout + result.stderr


def page(number):
    facts = f"<tr><th>Maker:<td>Works {number % 5}<tr><th>Weight:<td>{100 + number} g"
    return f"<title>Thing {number}</title><h1>Thing {number}</h1><table>{facts}</table>"


def serve_site():
    Path("site").mkdir()
    for number in range(PAGES):
        Path(f"site/{number}.html").write_text(page(number))
    Path("site/index.html").write_text(
        "".join(f'<li><a href="{n}.html">See thing {n}</a>' for n in range(PAGES))
    )
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory="site"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def check_files():
    installed = Path(sitecrawler.__file__).parent
    assert installed.is_relative_to(sys.prefix), installed
    tracked = subprocess.check_output(["git", "ls-files"], cwd=CLONE / "sitecrawler", text=True).splitlines()
    missing = [name for name in tracked if not (installed / name).exists()]
    assert "py.typed" in tracked and not missing, f"not in the package: {missing}"
    assert "the sitecrawler authors" in distribution("sitecrawler").read_text("licenses/LICENSE")


def check_python_interface():
    model = sitecrawler.learn(map(page, range(PAGES)))
    assert model.extract(page(77)).fields == {"Maker": "Works 2", "Weight": "177 g"}
    assert "scrapy" not in sys.modules


def check_crawl(url):
    run("crawl", "site", "-a", f"url={url}", "-O", "out.csv", "-O", "out.xlsx")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        weights = {row["title"]: row["Weight"] for row in csv.DictReader(file)}
    assert weights == {f"Thing {number}": f"{100 + number} g" for number in range(PAGES)}, weights
    assert b"129 g" in zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml")
    assert list(Path("data/models").glob("*.json"))
    assert "1.000" in run("evaluate", "out.csv", "out.csv")


def check_other_commands(url):
    Path("data/sites.toml").write_text(f'[sites.things]\nurl = "{url}"\n')
    assert run("list").split() == ["site", "things"]
    run("sweep", "things", "-s", "AUTOTHROTTLE_ENABLED=False")
    run("export", "things", "-O", "stored.jsonl")
    assert len(Path("stored.jsonl").read_text().splitlines()) == PAGES
    run("changes", "things", "-O", "changes.jsonl")
    run("report", "things", "-O", "report.html")
    assert "Weight" in Path("report.html").read_text(encoding="utf-8")
    story = "<p>The harbour reopened on Monday, after the storm had closed it for nine days in all.</p>" * 9
    Path("news.html").write_text(f"<title>Harbour reopens</title><h1>Harbour reopens</h1>{story}")
    assert json.loads(run("extract", "news.html"))["text"].startswith("The harbour")
    assert "nine days" in run("clean", "news.html")
    for module in (CLONE / "sitecrawler" / "commands").glob("*.py"):
        if "class Command(" in module.read_text():
            assert module.stem in run(module.stem, "--help")


def check_missing_extras(url):
    crawl = ("crawl", "site", "-a", f"url={url}")
    assert "pip install 'sitecrawler[render]'" in run(*crawl, "-a", "render=true", expect=2)
    assert "pip install 'sitecrawler[rnn]'" in run(*crawl, "-s", "SITECRAWLER_LEARNER=rnn", expect=2)
    assert "pip install 'sitecrawler[workers]'" in run("worker", "--broker", "redis://127.0.0.1:1", expect=2)


check_files()
check_python_interface()
site = serve_site()
check_crawl(site)
check_other_commands(site)
check_missing_extras(site)
