"""Scrapy's `crawl`, with one clear line in place of a traceback for a mistake in its input."""

import argparse
import asyncio
import gc
import logging
import os
import sys

from scrapy import Spider, signals
from scrapy.commands import crawl

from sitecrawler.extensions.terminal import printable
from sitecrawler.outcome import InputError
from sitecrawler.page import GC_THRESHOLD

logger = logging.getLogger(__name__)


class Command(crawl.Command):
    def _run_crawler(self, spidercls: type[Spider] | str, opts: argparse.Namespace) -> None:
        assert self.crawler_process
        gc.set_threshold(GC_THRESHOLD)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and our arrays are small.
        try:
            crawler = self._create_crawler(spidercls)
            crawler.signals.connect(_freeze, signals.engine_started)
            task = self.crawler_process.crawl(crawler, **opts.spargs)
            self.crawler_process.start()
            if isinstance(task, asyncio.Task) and task.done() and not task.cancelled():
                task.result()
        except InputError as error:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
            if self.settings and self.settings["LOG_FILE"]:  # All that Scrapyd shows of a job.
                logger.error("%s", error)
            self.exitcode = 2
        else:
            failed = self.crawler_process.bootstrap_failed or crawler.stats.get_value("finish_reason_error")
            self.exitcode = 1 if failed else 0


def _freeze() -> None:
    """What start-up made lives to the end, so no collection needs to look at it."""
    gc.freeze()
