"""An existing Scrapy project that gains one line of settings."""

import json
import subprocess
import sys

import pytest

from tests.e2e.harness import Reply, catalogue, facts, finish, item, item_paths, read_rows, redirect

# Without cookies or consoles, Scrapy's defaults contact no other host and listen on no port.
SETTINGS = """
SPIDER_MODULES = ["shop.spiders"]
ITEM_PIPELINES = {"shop.spiders.Stamp": 1}
LOG_FORMATTER = "shop.spiders.Terse"
LOG_LEVEL = "INFO"
FEED_MODE = "append"
COOKIES_ENABLED = TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
"""
ADD_ON = 'ADDONS = {"sitecrawler.addon.Addon": 0}'
SPIDERS = """
import scrapy
from scrapy.exceptions import DropItem
from scrapy.logformatter import LogFormatter


class Terse(LogFormatter):
    def dropped(self, item, exception, response, spider):
        return {"level": 30, "msg": "Lost one", "args": {}}


class Stamp:
    def process_item(self, item):
        if isinstance(item, dict) and item.get("unwanted"):
            raise DropItem("unwanted")
        print(type(item).__name__)
        return item


class Members(scrapy.Spider):
    name = "members"

    async def start(self):
        yield scrapy.Request(self.url + "login", self.logged_in)

    def logged_in(self, response):
        yield {"user": "ann", "roles": ["a", "b"]}
        yield {"unwanted": True}
        for path in self.paths.split():
            yield response.follow(path, headers={"Token": response.text}, meta={"page": 7})

    def parse(self, response):
        assert response.meta["page"] == 7
        yield response


class Offer(scrapy.Item):
    name = scrapy.Field()
    title = scrapy.Field()
    price = scrapy.Field(serializer=lambda pence: f"-{pence / 100:.2f} off")
    tags = scrapy.Field()
    note = scrapy.Field()


class Offers(scrapy.Spider):
    name = "offers"

    async def start(self):
        yield scrapy.Request(self.url + "offers.xml")

    def parse(self, response):
        for name in response.xpath("//offer/Name/text()").getall():
            yield Offer(name=name, title="Sale", price=250, tags=["x", "y"])
"""


@pytest.fixture
def scrapy(tmp_path):
    """Runs a command in the project, with or without the add-on."""
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "spiders.py").write_text(SPIDERS)
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = shop.settings\n")

    def run(*words, add_on=True):
        (tmp_path / "shop" / "settings.py").write_text(SETTINGS + (ADD_ON if add_on else ""))
        command = [sys.executable, "-B", "-m", "scrapy", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return finish(subprocess.Popen(command, cwd=tmp_path, encoding="utf-8", **pipes))

    return run


def test_yielded_responses_become_records_beside_the_spiders_own_items(scrapy, serve, tmp_path):
    def for_members(page):
        return lambda hit: page if hit.headers.get("Token") == "t0ken" else redirect("/login")

    pages = catalogue(120) | {"/item/0": item(0, fields={"Maker": "景德镇陶瓷有限公司"}).encode("gbk")}
    pages |= {
        "/expired": "<h1>Please log in</h1>",
        "/logo": Reply(b"\0\1", headers={"Content-Type": "image/png"}),
    }
    site = serve({path: for_members(page) for path, page in pages.items()} | {"/login": "t0ken"})
    paths = " ".join([*item_paths(120), "/expired", "/logo"])
    result = scrapy("crawl", "members", f"-aurl={site.url}", f"-apaths={paths}", "-Oout.jsonl", "-Oout.csv")
    assert result.returncode == 0
    own, *records = read_rows(tmp_path / "out.jsonl")
    assert own == {"user": "ann", "roles": ["a", "b"]}
    expected = {f"Thing {n}": facts(n) for n in range(120)}
    expected["Thing 0"]["Maker"] = "景德镇陶瓷有限公司"
    assert {record["title"]: record["fields"] for record in records} == expected
    assert result.stdout.split() == ["dict", *["Record"] * 120]
    assert result.stderr.count("] WARNING") == result.stderr.count("Lost one") == 1
    assert "Skipped 1: a login page" in result.stderr
    assert "Skipped 1: not an HTML page" in result.stderr
    assert len(list((tmp_path / "data" / "models").iterdir())) == 1
    own, *rows = read_rows(tmp_path / "out.csv")
    assert (own["roles"], {row["Weight"] for row in rows}) == (
        "a,b",
        {facts(n)["Weight"] for n in range(120)},
    )


def test_a_spider_that_yields_no_pages_writes_what_it_did_before(scrapy, serve, tmp_path):
    xml = "<offers><p>Today</p><offer><Name>Jug</Name></offer><offer><Name>=Mug</Name></offer></offers>"
    site = serve({"/offers.xml": Reply(xml, headers={"Content-Type": "text/xml"})})
    for name in ("before", "after"):
        feeds = [f"-O{name}.{kind}" for kind in ("csv", "jsonl")]
        assert scrapy("crawl", "offers", f"-aurl={site.url}", *feeds, add_on=name == "after").returncode == 0
    assert len(read_rows(tmp_path / "before.csv")) == 2
    for kind in ("csv", "jsonl"):
        assert (tmp_path / f"after.{kind}").read_bytes() == (tmp_path / f"before.{kind}").read_bytes()
    site.pages.clear()
    assert scrapy("crawl", "offers", f"-aurl={site.url}").returncode == 0  # No items is no failure here.
    assert not (tmp_path / "data").exists()


def test_a_workbook_is_never_added_to(scrapy, serve, tmp_path):
    site = serve(catalogue(5) | {"/login": "t0ken"})
    (tmp_path / "out.xlsx").write_text("earlier")
    feeds = json.dumps({"out.xlsx": {"format": "xlsx"}})
    result = scrapy("crawl", "members", f"-aurl={site.url}", "-apaths=/item/1", f"-sFEEDS={feeds}")
    assert result.returncode == 1
    assert "Cannot add to out.xlsx" in result.stderr
    assert (tmp_path / "out.xlsx").read_text() == "earlier"
