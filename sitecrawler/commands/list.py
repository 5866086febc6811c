"""Scrapy's `list`, with one clear line in place of a traceback for a mistake in sites.toml."""

import argparse
import sys

from scrapy.commands import list as list_command

from sitecrawler.outcome import InputError


class Command(list_command.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            super().run(args, opts)
        except InputError as error:
            print(f"Error: {error}", file=sys.stderr)
            self.exitcode = 2
