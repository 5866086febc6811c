"""Obeys robots.txt as RFC 9309 asks.

Scrapy's own middleware crawls on when the file cannot be had, and reads rules out of error pages.
"""

import asyncio
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import build_from_crawler, load_object

FORBIDDEN = "forbidden by robots.txt"


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent = robots_agent(crawler)
        self._rules: dict[str, asyncio.Task[RobotParser | None]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("is_robotstxt_request") or request.meta.get("third_party"):
            return
        origin = "/".join(request.url.split("/", 3)[:3])
        if origin not in self._rules:
            self._rules[origin] = asyncio.create_task(self._fetch(origin, request))
        rules = await self._rules[origin]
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
            raise IgnoreRequest(f"robots.txt answers HTTP {response.status}, which forbids crawling for now")
        if response.status >= 300:
            return None
        parser: type[RobotParser] = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        rules = build_from_crawler(parser, crawler, response.body)
        await crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=cause, response=response
        )
        return rules


def robots_agent(crawler: Crawler) -> str:
    """The product token alone: rules for another crawler must not match the rest of the user agent."""
    settings = crawler.settings
    return str(settings["ROBOTSTXT_USER_AGENT"] or (settings["USER_AGENT"] or "*").partition("/")[0])
