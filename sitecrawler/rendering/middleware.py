"""Replaces a downloaded page with what its scripts draw.

Scrapy downloads the page as in any crawl, and the browser is handed the result. So redirects, robots.txt,
size limits, charsets and secrets are dealt with in one place, whether or not a crawl renders.
"""

import asyncio
import html
import logging
from typing import Self

from playwright.async_api import Error as BrowserError
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from sitecrawler import outcome
from sitecrawler.crawling.saved import is_binary
from sitecrawler.rendering.resources import Resources
from sitecrawler.rendering.visit import QUIET_SECONDS, Visit
from sitecrawler.spiders.failures import Lost, explain

logger = logging.getLogger(__name__)

# A page's own requests wait their turn in the throttle too.
RENDER_SECONDS = 120


class RenderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._resources = Resources(crawler)
        self._quiet_seconds = crawler.settings.getfloat("SITECRAWLER_RENDER_QUIET", QUIET_SECONDS)
        self._noted: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # It logs a traceback for each page that fails, and those are counted with their reasons.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)
        middleware = cls(crawler)
        crawler.signals.connect(middleware._handler.close, signals.spider_closed)
        return middleware

    async def process_response(self, request: Request, response: Response) -> Response:
        is_page = request.meta.get("playwright") and response.status == 200 and not is_binary(response.body)
        if not (is_page and isinstance(response, HtmlResponse)):
            return response
        visit = Visit(response, self._resources, self._quiet_seconds)
        text = await self._draw(visit, response)
        if 0 < self._crawler.settings.getint("DOWNLOAD_MAXSIZE") < len(text):
            raise DownloadCancelledError
        for url, error in visit.missing:
            self._account_for(url, error)
        if visit.forwards_to:
            text = f'<meta http-equiv="refresh" content="0; url={html.escape(visit.forwards_to)}">'
        # In its own charset still, which its links' queries are written in.
        return response.replace(body=text.encode(response.encoding, "xmlcharrefreplace"))

    async def _draw(self, visit: Visit, source: HtmlResponse) -> str:
        settings = self._crawler.settings
        meta = {
            "playwright": True,
            "playwright_context_kwargs": {
                "user_agent": settings["USER_AGENT"],
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": visit.open,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(visit.until_drawn)],
        }
        try:
            async with asyncio.timeout(settings.getfloat("SITECRAWLER_RENDER_TIMEOUT", RENDER_SECONDS)):
                drawn = await self._handler.download_request(Request(source.url, meta=meta))
        except TimeoutError:
            raise Lost("its scripts did not finish in time") from None
        except BrowserError as error:
            logger.info("Rendering %s failed: %s", source.url, error)
            if not self._crawler.stats.get_value("playwright/browser_count"):
                outcome.fail(self._crawler, "Chromium did not start. -L INFO shows what it said.")
            raise Lost("the browser failed on it") from None
        finally:
            await visit.close()
        assert isinstance(drawn, TextResponse)
        return drawn.text

    def _account_for(self, url: str, error: Exception) -> None:
        """Half a page would be a wrong row. What no page has ever had, such as a counter, may not matter."""
        reason = explain(error).reason
        if self._resources.has_worked(url):
            raise Lost(f"its script or data: {reason}")
        if reason not in self._noted and reason != "HTTP 401":  # That is how a visitor's profile answers.
            self._noted.add(reason)
            address = url.partition("?")[0]
            outcome.warn(self._crawler, f"Values may be missing: pages ask for {address} in vain ({reason}).")
