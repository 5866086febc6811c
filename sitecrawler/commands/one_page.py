"""What `scrapy clean` and `scrapy extract` share: they read one file or address and print a result."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.http import Response
from scrapy.settings import BaseSettings

from sitecrawler import outcome
from sitecrawler.crawling.links import NOT_HTML
from sitecrawler.crawling.start import find_start
from sitecrawler.extensions.terminal import printable
from sitecrawler.outcome import InputError
from sitecrawler.page import Page, PageRefused, decode, parse
from sitecrawler.pipelines.learn import read_options
from sitecrawler.sources.entries import Unusable
from sitecrawler.sources.files import read_file
from sitecrawler.spiders.site import SiteSpider
from sitecrawler.spiders.tuning import reading_of

# A page could drive the terminal with these.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def add_url_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", help="the address that a saved page came from, for its links and images")


def print_page(
    command: ScrapyCommand, args: list[str], opts: argparse.Namespace, render: Callable[[Page, str], str]
) -> None:
    """`render` is given the page and the text method."""
    if len(args) != 1 or not args[0].strip():
        raise UsageError("Name one page: a file or a web address.")
    assert command.settings is not None
    try:
        method = read_options(command.settings, ()).text_method
        source = find_start(args[0])
        page = (
            _read(source, opts.url, command.settings)
            if isinstance(source, Path)
            else _fetch(command, args[0])
        )
    except InputError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        command.exitcode = 2
        return
    sys.stdout.buffer.write(_CONTROLS.sub("", render(page, method)).encode(errors="replace") + b"\n")


def _read(path: Path, url: str | None, settings: BaseSettings) -> Page:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one page.")
    url = url or path.as_uri()
    try:
        body, fetched, content_type = read_file(path, reading_of(settings))
        return parse(decode(body, content_type, url), url, fetched=fetched)
    except (Unusable, PageRefused) as error:
        raise InputError(f"{path}: {error}.") from None


class _OnePageSpider(SiteSpider):
    """Asks for its start page as a crawl would, and follows no link."""

    page: Page | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # With no rows to learn from or report on, the project's pipelines and extensions have no work.
        reporters = {
            f"sitecrawler.extensions.{name}": None for name in ("progress.Progress", "summary.Summary")
        }
        settings.set("EXTENSIONS", settings.getdict("EXTENSIONS") | reporters, "cmdline")
        settings.set("ITEM_PIPELINES", {}, "cmdline")

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        self.page = response.meta.get("page")
        if not self.page:
            outcome.fail(self.crawler, f"{self.source}: {response.meta.get('refusal', NOT_HTML)}.")
        return iter(())


def _fetch(command: ScrapyCommand, url: str) -> Page:
    assert command.crawler_process
    crawler = command.crawler_process.create_crawler(_OnePageSpider)
    command.crawler_process.crawl(crawler, url=url)
    command.crawler_process.start()
    if not isinstance(crawler.spider, _OnePageSpider) or not crawler.spider.page:
        raise InputError(crawler.stats.get_value(outcome.ERROR) or "That address gave no HTML page.")
    return crawler.spider.page
