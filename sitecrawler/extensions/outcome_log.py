"""Puts the outcome in Scrapy's log: for a project's own spider, which has no summary, and for a LOG_FILE."""

import logging
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from sitecrawler import outcome
from sitecrawler.middlewares.yielded import YieldedPagesMiddleware

logger = logging.getLogger(__name__)


class OutcomeLog:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        log = cls(crawler)
        crawler.signals.connect(log._report, signals.engine_stopped)
        return log

    def _report(self) -> None:
        crawler, stats = self._crawler, self._crawler.stats
        if not (crawler.settings["LOG_FILE"] or crawler.get_spider_middleware(YieldedPagesMiddleware)):
            return
        warnings = stats.get_value(outcome.WARNINGS, [])
        for note in stats.get_value(outcome.NOTES, []):
            logger.log(logging.WARNING if note in warnings else logging.INFO, "%s", note)
        for key, count in stats.get_stats().items():
            if (reason := key.removeprefix(outcome.SKIPPED)) != key:
                logger.info(
                    "Skipped %d: %s, such as %s", count, reason, stats.get_value(outcome.EXAMPLE + reason)
                )
        if error := stats.get_value(outcome.ERROR):
            logger.error("%s", error)
        elif not stats.get_value("item_scraped_count") and stats.get_value("finish_reason_error"):
            logger.error("The crawl gave no rows. LOG_LEVEL=INFO shows what was skipped.")
