"""Obeys robots.txt as RFC 9309 asks.

Scrapy's own middleware crawls on when the file cannot be had, and reads rules out of error pages.
"""

import asyncio
import time
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import build_from_crawler, load_object

from sitecrawler.page import decode
from sitecrawler.spiders.failures import Postponed

FORBIDDEN = "forbidden by robots.txt"
FRESH_SECONDS = 24 * 3600  # The RFC's limit on a cached copy.


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent = robots_agent(crawler)
        self._rules: dict[str, asyncio.Task[RobotParser | None]] = {}
        self._fresh_until: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("is_robotstxt_request") or request.meta.get("third_party"):
            return
        origin = "/".join(request.url.split("/", 3)[:3])
        if self._fresh_until.get(origin, 0) <= time.monotonic():
            self._fresh_until[origin] = time.monotonic() + FRESH_SECONDS
            self._rules[origin] = asyncio.create_task(self._fetch(origin, request))
        try:
            rules = await self._rules[origin]
        except Exception:  # One bad moment must not close the origin for the whole crawl.
            self._fresh_until.pop(origin, None)
            raise
        if rules and not rules.allowed(request.url, self._agent):
            raise IgnoreRequest(FORBIDDEN)

    async def _fetch(self, origin: str, cause: Request) -> RobotParser | None:
        crawler = self._crawler
        request = Request(f"{origin}/robots.txt", NO_CALLBACK, meta={"is_robotstxt_request": True})
        try:
            response = await crawler.engine.download_async(request)
        except IgnoreRequest:  # Redirects that lead nowhere: there is no such file.
            return None
        if response.status >= 500 or response.status == 429:
            raise Postponed(f"robots.txt answers HTTP {response.status}, which forbids crawling for now")
        if response.status >= 300:
            return None
        parser: type[RobotParser] = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        # The parser drops what is not UTF-8, which can leave `Disallow: /` of a rule in another charset.
        rules = build_from_crawler(parser, crawler, decode(response.body).encode())
        await crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=cause, response=response
        )
        return rules


def robots_agent(crawler: Crawler) -> str:
    """The product token alone: rules for another crawler must not match the rest of the user agent."""
    settings = crawler.settings
    return str(settings["ROBOTSTXT_USER_AGENT"] or (settings["USER_AGENT"] or "*").partition("/")[0])
