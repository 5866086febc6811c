"""Tells a site that has started to refuse the crawler from one that merely has closed pages.

After a run of refusals all requests are held, and a page that the site served before is asked for again.
If that is refused too, it is the crawler that is refused.
"""

import asyncio
import time
from collections import Counter, defaultdict, deque
from contextlib import suppress
from typing import Self

from scrapy import Request, signals
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError

from sitecrawler import outcome
from sitecrawler.crawling import copies, urls, walls
from sitecrawler.middlewares.noise import page_of
from sitecrawler.page import Page
from sitecrawler.spiders.failures import SENT_AWAY, Cause, Lost, explain, explain_wall

LONG_RUN = 10
# So many refusals among a crawl's last answers are checked too. They may have overtaken slower pages.
CLOSING_REFUSALS, LAST_ANSWERS = 3, 12
# A cache may go on serving earlier pages. This many captchas or 429s in a row need no check.
PLAIN_RUN = 30
# How long a site may be busy or unreachable, and the longest wait before it is asked again.
OUTAGE_SECONDS = 60
_LONGEST_WAIT = 5
_STOCK = Cause(copies.STOCK, refusal=True)


class BlockingMiddleware:
    """The spider tells it of each page, since only the spider knows a wall when it sees one."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._served: dict[str, deque[tuple[str, int]]] = {}
        self._stock: set[int] = set()
        self._runs: Counter[str] = Counter()
        self._plain_runs: Counter[str] = Counter()
        self._were_refused: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=LAST_ANSWERS))
        self._check: asyncio.Task[None] | None = None
        self._is_blocked = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._idle, signals.spider_idle)
        return middleware

    async def process_request(self, request: Request) -> None:
        if "link" in request.meta:
            if self._check:
                await asyncio.shield(self._check)
            if self._is_blocked:
                raise Lost("not asked for, since the site refuses")

    def served(self, url: str, page: Page | None = None) -> None:
        if (site := urls.site_of(url)) not in self._served:
            self._served[site] = deque(maxlen=2 * copies.MOST_ADDRESSES)
        self._served[site].append((url, hash(page.html) if page else 0))
        self._were_refused[site].append(False)
        self._runs.pop(site, None)
        self._plain_runs.pop(site, None)

    def served_stock(self, url: str, page: Page) -> None:
        self._stock.add(hash(page.html))
        self.refused(url, _STOCK)

    def refused(self, url: str, cause: Cause) -> None:
        if not cause.refusal or (site := urls.site_of(url)) not in self._served:
            return
        self._were_refused[site].append(True)
        self._runs[site] += 1
        self._plain_runs[site] += cause.reason in {walls.BLOCKED, "HTTP 429"}
        if self._plain_runs[site] >= PLAIN_RUN:
            self._give_up(site, cause)
        elif self._runs[site] >= LONG_RUN and not (self._check or self._is_blocked):
            self._check = asyncio.create_task(self._check_site(site))

    def _idle(self) -> None:
        site = next(
            (site for site, last in self._were_refused.items() if sum(last) >= CLOSING_REFUSALS), None
        )
        if site and not (self._check or self._is_blocked):
            self._check = asyncio.create_task(self._check_site(site))
        if self._check:
            raise DontCloseSpider

    async def _check_site(self, site: str) -> None:
        crawler, wait = self._crawler, 0.5
        url = next((url for url, content in reversed(self._served[site]) if content not in self._stock), None)
        deadline = time.monotonic() + crawler.settings.getfloat("SITECRAWLER_OUTAGE_SECONDS", OUTAGE_SECONDS)
        try:
            while (
                (cause := await self._ask(url) if url else None)
                and cause.brief
                and time.monotonic() < deadline
            ):
                await asyncio.sleep(wait := min(2 * wait, _LONGEST_WAIT))
                if crawler.engine.state is EngineState.SPIDER_CLOSING:  # Ctrl-C.
                    return
            if cause and cause.refusal:
                self._give_up(site, cause)
        finally:
            self._check = None
            self._were_refused.pop(site, None)
            self._runs.pop(site, None)

    async def _ask(self, url: str) -> Cause | None:
        request = Request(
            url, NO_CALLBACK, meta={"dont_retry": True, "dont_cache": True, "dont_redirect": True}
        )
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            return explain(error)
        if response.status >= 400:
            return explain(HttpError(response))
        with suppress(ValueError):  # An invalid address, or a refused page.
            if walls.is_gate((response.headers.get("Location") or b"").decode("latin-1")):
                return SENT_AWAY
            if (page := page_of(response)) and (kind := walls.wall(page)):
                return explain_wall(kind, url)
            if page and hash(page.html) in self._stock:
                return _STOCK
        return None

    def _give_up(self, site: str, cause: Cause) -> None:
        self._is_blocked = True
        outcome.fail(
            self._crawler, f"{site} has started to refuse the crawler ({cause.reason}), so it stopped."
        )
