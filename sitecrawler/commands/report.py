"""`scrapy report SITE -O report.html` writes one page about a crawled or swept site."""

import argparse
import sys
from pathlib import Path

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from sitecrawler.extensions.terminal import printable
from sitecrawler.outcome import InputError


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[options] <site name, url or folder> -O FILE.html"

    def short_desc(self) -> str:
        return "Write an HTML report on a crawled or swept site"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O", "-o", dest="file", metavar="FILE", help="the HTML file to write, or replace"
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1 or not opts.file:
            raise UsageError("Name one site, and the file to write: scrapy report SITE -O report.html")
        try:
            self._write(args[0].strip(), Path(opts.file).expanduser())
        except InputError as error:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
            self.exitcode = 2

    def _write(self, name: str, path: Path) -> None:
        # Every `scrapy` command imports this module, and none but this needs Jinja or the store.
        from sitecrawler.report.render import render
        from sitecrawler.report.sources import find_account
        from sitecrawler.sites import Site, data_dir, read_sites
        from sitecrawler.template import Options
        from sitecrawler.template.model import replace_file

        assert self.settings is not None
        if path.suffix.lower() not in (".html", ".htm"):  # A slip must not replace a feed.
            raise InputError(f"A report is an HTML page, so its file must end in .html, unlike {path}.")
        site = read_sites(data_dir(self.settings) / "sites.toml").get(name) or Site(name)
        account = find_account(name, self.settings, Options(delimiters=site.delimiters))
        try:
            replace_file(path, render(account, site.overrides).encode())
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
        print(f"Report: written to {path}", file=sys.stderr)
