"""`scrapy sweep`: crawls the sites of sites.toml into the store."""

import argparse
import gc
import os
import signal
from dataclasses import replace
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict

from sitecrawler import extras
from sitecrawler.outcome import InputError
from sitecrawler.page import GC_THRESHOLD

if TYPE_CHECKING:
    from sitecrawler.sweeps.job import Job

BROKER = "SITECRAWLER_BROKER"
AT_ONCE = 4  # A polite sweep mostly waits, so this suits even two cores.
INTERRUPTED = 130


class Command(ScrapyCommand):
    requires_project = True
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[SITE ...] [--due | --watch] [options]"

    def short_desc(self) -> str:
        return "Crawl the sites of sites.toml, store their records and find what changed"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        when = parser.add_mutually_exclusive_group()
        when.add_argument(
            "--due", action="store_true", help="sweep the sites whose schedule is due, and exit"
        )
        when.add_argument("--watch", action="store_true", help="stay up and keep the schedules")
        add_shared_options(parser)
        parser.add_argument(
            "--wait", action="store_true", help="with a broker, wait until the workers are done"
        )
        parser.add_argument(
            "-a",
            dest="arguments",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="override an argument",
        )
        parser.add_argument(
            "--accept-losses", action="store_true", help="count as removed what is unreached or unreadable"
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        gc.set_threshold(GC_THRESHOLD)
        # Scrapy imports every command for any one of them, and a plain crawl has no use for the store.
        from sitecrawler.sweeps.store import StoreError
        from sitecrawler.sweeps.telling import tell_error

        if unknown := [word for word in args if word.startswith("-")]:
            raise UsageError(f"Unknown option {unknown[0]}", print_help=False)
        if opts.accept_losses and (opts.due or opts.watch):
            raise UsageError("--accept-losses is for one sweep, not for a schedule", print_help=False)
        try:
            self._sweep(args, opts)
        except (InputError, StoreError) as error:
            tell_error(error)
            self.exitcode = 2 if isinstance(error, InputError) else 1

    def _sweep(self, names: list[str], opts: argparse.Namespace) -> None:
        from sitecrawler.sites import data_dir
        from sitecrawler.sweeps.runner import Runner
        from sitecrawler.sweeps.telling import tell

        assert self.settings
        jobs, dispatch = self._jobs(names, opts), None
        if (opts.due or opts.watch) and not any(job.schedule for job in jobs):
            tell("No site has a schedule in sites.toml.", self.settings)
        if url := broker_url(self, opts):
            extras.require("workers", "--broker")
            from sitecrawler.sweeps.workers import Broker

            dispatch = Broker(url, self.settings).dispatch
        runner = Runner(self.settings, opts.jobs, opts.due or opts.watch, dispatch)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            if opts.watch:
                runner.watch(lambda: self._jobs(names, opts), data_dir(self.settings) / "sites.toml")
            else:
                runner.run(jobs, wait_for_workers=opts.wait)
            self.exitcode = int(runner.has_failed)
        except KeyboardInterrupt:
            tell("Stopped. The next sweep carries on from here.", self.settings)
            self.exitcode = 0 if opts.watch else INTERRUPTED
        finally:
            runner.stop()

    def _jobs(self, names: list[str], opts: argparse.Namespace) -> "list[Job]":
        from sitecrawler.sweeps.job import read_jobs

        assert self.settings
        try:
            arguments = arglist_to_dict(opts.arguments)
        except ValueError:
            raise InputError("Write an argument as -a NAME=VALUE.") from None
        jobs = read_jobs(self.settings, names, arguments)
        return [replace(job, accepts_losses=opts.accept_losses) for job in jobs]


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """With `scrapy worker`."""
    parser.add_argument("--broker", metavar="URL", help=f"the workers' Redis (default: {BROKER})")
    parser.add_argument(
        "-j", "--jobs", type=_count, default=AT_ONCE, metavar="N", help=f"sites at once (default: {AT_ONCE})"
    )


def broker_url(command: ScrapyCommand, opts: argparse.Namespace) -> str | None:
    """The environment can give it too, since it may hold a password."""
    assert command.settings
    return opts.broker or command.settings.get(BROKER) or os.environ.get(BROKER)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)
