"""One line on a terminal, redrawn while the crawl runs."""

import sys
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from sitecrawler import outcome
from sitecrawler.extensions.terminal import is_quiet

REDRAW_SECONDS = 0.2


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats
        self._timer = create_looping_call(self._draw)
        self._drawn = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not sys.stderr.isatty() or is_quiet(crawler.settings):
            raise NotConfigured
        progress = cls(crawler)
        crawler.signals.connect(progress._start, signals.spider_opened)
        crawler.signals.connect(progress._draw, outcome.phase_changed)
        crawler.signals.connect(progress._stop, signals.spider_closed)
        return progress

    def _start(self) -> None:
        self._timer.start(REDRAW_SECONDS)

    def _draw(self) -> None:
        get = self._stats.get_value
        rows = get("item_scraped_count", 0)
        phase = get(outcome.PHASE) or ("extracting" if rows else "sampling")
        counts = {"pages": get(outcome.PAGES), "in samples": get(outcome.HELD), "rows": rows}
        counts["waiting"] = get(outcome.WAITING)
        self._show(f"{phase}: " + ", ".join(f"{count or 0:,} {name}" for name, count in counts.items()))

    def _stop(self) -> None:
        if self._timer.running:
            self._timer.stop()
        self._show("")

    def _show(self, line: str) -> None:
        print(line.ljust(self._drawn), end="\r", file=sys.stderr, flush=True)
        self._drawn = len(line)
