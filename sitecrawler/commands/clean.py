"""`scrapy clean PAGE` prints a page repaired, or without its noise."""

import argparse

from scrapy.commands import ScrapyCommand

from sitecrawler.commands.one_page import add_url_option, print_page
from sitecrawler.page import Page


class Command(ScrapyCommand):
    def syntax(self) -> str:
        return "[options] <file or url>"

    def short_desc(self) -> str:
        return "Print a page repaired as XHTML, or denoised as HTML, Markdown or text"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_url_option(parser)
        parser.add_argument(
            "-f",
            "--format",
            choices=("xhtml", "html", "markdown", "text"),
            default="html",
            help="xhtml is the whole page; the others are its title and main content (default: html)",
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitecrawler.article import clean  # Every `scrapy` command imports this module.

        def render(page: Page, method: str) -> str:
            if opts.format == "xhtml":
                return clean.as_xhtml(page)
            denoised = {"html": clean.as_html, "markdown": clean.as_markdown, "text": clean.as_text}
            return denoised[opts.format](page, method)

        print_page(self, args, opts, render)
