"""Obeys Crawl-delay and Retry-After, which Scrapy ignores, by holding back the downloader's queue."""

import asyncio
import math
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request, signals
from scrapy.core.downloader import Slot
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.robotstxt import RobotParser

from sitecrawler import outcome
from sitecrawler.crawling import urls
from sitecrawler.middlewares.robots import robots_agent

# A site that asks for a longer pause has sent us away; waiting would look like a hang.
MAX_PAUSE_SECONDS = 900
# For a 429 that names no time; doubled on each retry.
FIRST_BACKOFF_SECONDS = 2
# One page may answer 503 for ever. This many in a row mean that the site is busy.
PAGES_OF_AN_OUTAGE = 3
# How long a closing crawl waits for its queue, which at a slow pace could take minutes.
CLOSING_SECONDS = 2
_SOME_DELAY = 1e-6  # The downloader looks at the clock only when a slot has a delay.


class Pace:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._crawl_delays: dict[str, float] = {}
        self._unavailable: set[str] = set()
        self._watch: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pace = cls(crawler)
        crawler.signals.connect(pace._robots_parsed, signals.robots_parsed)
        crawler.signals.connect(pace._response_downloaded, signals.response_downloaded)
        crawler.signals.connect(pace._engine_started, signals.engine_started)
        crawler.signals.connect(pace._spider_closed, signals.spider_closed)
        return pace

    def _robots_parsed(self, robotparser: RobotParser, request: Request) -> None:
        delay, site = robotparser.crawl_delay(robots_agent(self._crawler)) or 0, urls.site_of(request.url)
        if delay > self._crawl_delays.get(site, 0) and self._is_bearable(delay, "robots.txt"):
            self._crawl_delays[site] = delay
            outcome.note(self._crawler, f"robots.txt of {site} asks for {delay:g} s between requests.")
            self._crawler.signals.connect(self._keep_crawl_delay, signals.request_reached_downloader)
            # From the answer on: that request was sent before its connection was made, and arrived later.
            if slot := self._slot(request):
                slot.lastseen = max(slot.lastseen, time.monotonic())

    def _keep_crawl_delay(self, request: Request) -> None:
        delay = self._crawl_delays and self._crawl_delays.get(urls.site_of(request.url))
        if delay and (slot := self._slot(request)):
            slot.delay, slot.jitter = max(slot.delay, delay), 0

    def _response_downloaded(self, response: Response, request: Request) -> None:
        self._keep_crawl_delay(request)
        if request.meta.get("third_party"):  # A rendered page's advertiser has no say in the crawl.
            return
        if response.status not in {429, 503} or not (slot := self._slot(request)):
            self._unavailable.clear()
            return
        self._unavailable.add(request.url)
        pause = retry_after(response)
        if pause is None and (response.status == 429 or len(self._unavailable) >= PAGES_OF_AN_OUTAGE):
            pause = FIRST_BACKOFF_SECONDS * 2 ** request.meta.get("retry_times", 0)
        if pause and self._is_bearable(pause, "The site"):
            slot.delay = max(slot.delay, _SOME_DELAY)
            slot.lastseen = max(slot.lastseen, time.monotonic() + pause)

    def _is_bearable(self, pause: float, who: str) -> bool:
        if pause > MAX_PAUSE_SECONDS:
            outcome.fail(self._crawler, f"{who} asks for a pause of {pause:.0f} s, so the crawl stopped.")
            for slot in self._crawler.engine.downloader.slots.values():
                slot.delay, slot.lastseen = max(slot.delay, _SOME_DELAY), time.monotonic() + MAX_PAUSE_SECONDS
        return pause <= MAX_PAUSE_SECONDS

    def _slot(self, request: Request) -> Slot | None:
        return self._crawler.engine.downloader.slots.get(request.meta.get("download_slot", ""))

    def _engine_started(self) -> None:
        self._watch = asyncio.ensure_future(self._drop_queue_when_closing())

    def _spider_closed(self) -> None:
        if self._watch:
            self._watch.cancel()

    async def _drop_queue_when_closing(self) -> None:
        engine = self._crawler.engine
        while engine.state is not EngineState.SPIDER_CLOSING:  # No signal announces it.
            await asyncio.sleep(0.25)
        await asyncio.sleep(CLOSING_SECONDS)
        if engine.downloader.active:
            await engine.close_spider_async(mode="fast")


def retry_after(response: Response) -> float | None:
    """The header's seconds, or the time to its date by the server's own clock."""
    value, sent = ((response.headers.get(name) or b"").decode("latin-1") for name in ("Retry-After", "Date"))
    with suppress(ValueError):
        return max(seconds, 0) if math.isfinite(seconds := float(value)) else None
    with suppress(ValueError, OverflowError):
        if until := parsedate_tz(value):
            now = parsedate_tz(sent)
            return max(mktime_tz(until) - (mktime_tz(now) if now else time.time()), 0)
    return None
