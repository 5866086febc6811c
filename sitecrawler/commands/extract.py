"""`scrapy extract PAGE` prints one page's record."""

import argparse
from io import BytesIO

from scrapy.commands import ScrapyCommand

from sitecrawler import extract
from sitecrawler.commands.one_page import add_url_option, print_page
from sitecrawler.exporters import JsonExporter
from sitecrawler.page import Page


class Command(ScrapyCommand):
    def syntax(self) -> str:
        return "[options] <file or url>"

    def short_desc(self) -> str:
        return "Print the record of one news page or hub as JSON"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_url_option(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        print_page(self, args, opts, _record_as_json)


def _record_as_json(page: Page, method: str) -> str:
    record = extract(page.html, page.url, fetched=page.fetched, text_method=method)
    return JsonExporter(BytesIO(), indent=2).json(record)
