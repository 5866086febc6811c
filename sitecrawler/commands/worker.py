"""`scrapy worker`: runs the sweeps that `scrapy sweep --broker` sends."""

import argparse
import gc

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from sitecrawler import extras
from sitecrawler.commands import sweep
from sitecrawler.outcome import InputError
from sitecrawler.page import GC_THRESHOLD


class Command(ScrapyCommand):
    requires_project = True
    requires_crawler_process = False

    def syntax(self) -> str:
        return "--broker URL [options]"

    def short_desc(self) -> str:
        return "Run the sweeps that `sweep --broker` sends"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        sweep.add_shared_options(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitecrawler.sweeps.store import Store, StoreError
        from sitecrawler.sweeps.telling import tell, tell_error

        assert self.settings
        gc.set_threshold(GC_THRESHOLD)
        if args:
            raise UsageError
        try:
            extras.require("workers", "A worker")
            if not (url := sweep.broker_url(self, opts)):
                raise InputError("Name the broker: --broker redis://HOST:6379/0.")
            from sitecrawler.sweeps.workers import Broker

            broker = Broker(url, self.settings)
            with Store.open(self.settings) as store:
                tell(f"Taking sweeps from {broker.name} into {store.database.name}.", self.settings)
            self.exitcode = broker.serve(opts.jobs)
        except (InputError, StoreError) as error:
            tell_error(error)
            self.exitcode = 2 if isinstance(error, InputError) else 1
