"""`scrapy export`: writes a site's stored records."""

import argparse
import signal
from collections.abc import Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.utils.conf import feed_process_params_from_cli

from sitecrawler.outcome import InputError

if TYPE_CHECKING:
    from sitecrawler.sweeps.store import Store, Sweep


class Command(ScrapyCommand):
    requires_project = True
    requires_crawler_process = False

    def syntax(self) -> str:
        return "SITE [-O FILE] [--sweep N | --list]"

    def short_desc(self) -> str:
        return "Write the stored records of a site's last sweep, or of an earlier one"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            metavar="FILE",
            action="append",
            help="write to FILE or FILE:FORMAT (default: JSON Lines on standard output)",
        )
        parser.add_argument("-o", "--output", metavar="FILE", action="append", help="add to the end of FILE")
        parser.add_argument("--sweep", type=int, metavar="N", help="the sweep's number (default: the last)")
        parser.add_argument("--list", action="store_true", help="list the site's sweeps instead")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        # Scrapy imports every command for any one of them, and a plain crawl has no use for the store.
        from sitecrawler.sweeps.store import Store, StoreError
        from sitecrawler.sweeps.telling import tell_error

        assert self.settings
        if len(args) != 1:
            raise UsageError
        overwritten = opts.overwrite_output or (None if opts.output else ["-:jsonl"])
        feeds = feed_process_params_from_cli(self.settings, opts.output, overwrite_output=overwritten)
        if list(feeds) == ["stdout:"] and hasattr(signal, "SIGPIPE"):  # As with `| head`.
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        try:
            if not Store.exists(self.settings):
                raise InputError("Nothing has been swept yet: run `scrapy sweep` first.")
            with Store.open(self.settings) as store:
                sweeps = _sweeps(store, args[0])
                if opts.list:
                    print(*_listing(sweeps), sep="\n")
                else:
                    self.write(store, _chosen(sweeps, opts.sweep), opts.sweep is not None, feeds)
        except (InputError, StoreError) as error:
            tell_error(error)
            self.exitcode = 2 if isinstance(error, InputError) else 1

    def write(self, store: "Store", sweep: "Sweep", is_named: bool, feeds: dict[str, Any]) -> None:
        from sitecrawler.sweeps.export import export_records
        from sitecrawler.sweeps.telling import tell, tell_warning

        assert self.settings
        good = sweep if sweep.has_records else None if is_named else store.latest(sweep.site)
        if not good:
            raise InputError(
                f"Sweep {sweep.number} of {sweep.site} failed, and has no records: {sweep.error}"
            )
        if good is not sweep:
            tell_warning(f"Sweep {sweep.number} of {sweep.site} failed: {sweep.error}")
        export_records(store, good, feeds, self.settings)
        tell(f"{good.rows:,} rows, from sweep {good.number} of {_day(good)}.", self.settings)


def _sweeps(store: "Store", site: str) -> "list[Sweep]":
    if sweeps := store.sweeps(site):
        return sweeps
    close = get_close_matches(site, store.sites(), n=1)
    raise InputError(f"{site!r} has not been swept." + (f" Did you mean {close[0]}?" if close else ""))


def _chosen(sweeps: "list[Sweep]", number: int | None) -> "Sweep":
    ended = [sweep for sweep in sweeps if sweep.status != "unfinished"]
    if chosen := [sweep for sweep in ended if number in (None, sweep.number)]:
        return chosen[-1]
    if not ended:
        raise InputError(f"The first sweep of {sweeps[0].site} has not finished.")
    raise InputError(f"{sweeps[0].site} has no finished sweep {number}; the last is {ended[-1].number}.")


def _listing(sweeps: "list[Sweep]") -> Iterator[str]:
    yield f"Sweep  {'Started':16}  {'Status':10}{'Rows':>9}{'New':>9}{'Changed':>9}{'Removed':>9}"
    for sweep in sweeps:
        counts = (sweep.rows, sweep.new, sweep.changed, sweep.removed) if sweep.has_records else ()
        figures = "".join(f"{count:9,}" for count in counts)
        yield f"{sweep.number:5}  {_day(sweep)}  {sweep.status:10}{figures}".rstrip()


def _day(sweep: "Sweep") -> str:
    return f"{sweep.started.astimezone():%Y-%m-%d %H:%M}"
