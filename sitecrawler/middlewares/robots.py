"""Obeys robots.txt as RFC 9309 asks.

Scrapy's own middleware crawls on when the file cannot be had, and reads rules out of error pages.
"""

import asyncio
import codecs
import re
import time
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    DecompressionError,
    DownloadCancelledError,
    IgnoreRequest,
    NotConfigured,
    ResponseDataLossError,
)
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import build_from_crawler, load_object

from sitecrawler.page import decode
from sitecrawler.spiders.failures import Postponed, explain

FORBIDDEN = "forbidden by robots.txt"
FRESH_SECONDS = 24 * 3600  # The RFC's limit on a cached copy.
MAX_RULES_LENGTH = 2**20  # The RFC asks for 500 KiB. Parsed, rules take 30 times their size.

_TOKEN = re.compile(r"[\w-]+")
_AGENT_LINE = re.compile(r"\s*user[- ]?agent\b[\s:]*([\w-]+)", re.IGNORECASE)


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
        size = crawler.settings.getint("DOWNLOAD_MAXSIZE")  # A low limit for pages is none for the rules.
        meta = {"is_robotstxt_request": True, "download_maxsize": size and max(size, MAX_RULES_LENGTH)}
        request = Request(f"{origin}/robots.txt", NO_CALLBACK, meta=meta)
        try:
            response = await crawler.engine.download_async(request)
        except IgnoreRequest:  # Redirects that lead nowhere: there is no such file.
            return None
        except (DecompressionError, DownloadCancelledError, ResponseDataLossError) as error:
            raise Postponed(f"robots.txt cannot be read ({explain(error).reason})") from None
        if response.status >= 500 or response.status == 429:
            raise Postponed(f"robots.txt answers HTTP {response.status}, which forbids crawling for now")
        if response.status >= 300:
            return None
        parser: type[RobotParser] = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        rules = build_from_crawler(parser, crawler, _for_parser(response.body, self._agent))
        await crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=cause, response=response
        )
        return rules


def robots_agent(crawler: Crawler) -> str:
    """The product token alone: rules for another crawler must not match the rest of the user agent."""
    settings = crawler.settings
    # In "Mozilla/5.0 (compatible; acmebot/1.0)" it is not the first word.
    token = _TOKEN.search((settings["USER_AGENT"] or "").rpartition("compatible;")[2])
    return str(settings["ROBOTSTXT_USER_AGENT"] or (token[0] if token else "*"))


def _for_parser(body: bytes, agent: str) -> bytes:
    # The parser drops what is not UTF-8, which can leave `Disallow: /` of a rule in another charset.
    text = decode(body.removeprefix(codecs.BOM_UTF8))
    lines = text[:MAX_RULES_LENGTH].splitlines()
    if len(text) > MAX_RULES_LENGTH:
        lines.pop()  # Half a rule says something else.
    ours = _TOKEN.findall(agent.lower())
    for number, line in enumerate(lines):
        # The parser would take the group of `site` for ours, and that of `sitecrawler/0.1` for another's.
        if named := _AGENT_LINE.match(line):
            lines[number] = f"User-agent: {named[1] if named[1].lower() in ours else '(another)'}"
    return "\n".join(lines).encode()
