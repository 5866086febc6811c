"""Holds redirects to the rules that links obey, and hangs up on files that are not pages."""

from typing import Self
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Headers

from sitecrawler.crawling import links, urls
from sitecrawler.spiders.site import SiteSpider

_BINARY_TYPES = tuple(
    b"image/ video/ audio/ font/ application/pdf application/zip application/msword "
    b"application/vnd.ms- application/vnd.openxml".split()
)
# Servers send HTML as application/octet-stream too, but not this much of it.
_LARGEST_UNTYPED_PAGE = 2**20


class ScopeMiddleware:
    def __init__(self, spider: SiteSpider) -> None:
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, SiteSpider)
        middleware = cls(crawler.spider)
        crawler.signals.connect(middleware._headers_received, signals.headers_received)
        return middleware

    def process_request(self, request: Request) -> None:
        if (earlier := request.meta.get("redirect_urls")) and (reason := self._refusal(request, earlier)):
            raise IgnoreRequest(reason)

    def _refusal(self, request: Request, earlier: list[str]) -> str | None:
        known, url, meta = self._spider.plan.links, urls.clean(request.url), request.meta
        if url is None:
            return "redirects to an invalid address"
        if "fallbacks" in meta or meta.get("is_robotstxt_request"):
            # The address that the user gave may have moved, but not into the user's own network.
            if urls.is_local(urlsplit(url)) and not urls.is_local(urlsplit(earlier[0])):
                return "redirects to a private address"
            if "fallbacks" in meta:
                known.sites = {urls.site_of(earlier[0]), urls.site_of(url)}
                known.is_new(url)
            return None
        if urls.site_of(url) not in known.sites:
            return "redirects to another site"
        if "link" not in meta or meta.get("admitted") == url:  # A sitemap, or a retry.
            return None
        meta["admitted"] = url
        # Gaining a slash, a scheme or a cookie, a page may come back to an address of its own.
        if urls.identity(url) in {urls.identity(urls.clean(step) or step) for step in earlier}:
            return None
        return known.refusal(url) or (None if known.is_new(url) else links.REPEAT)

    def _headers_received(self, headers: Headers, body_length: int | str, request: Request) -> None:
        kind = (headers.get(b"Content-Type") or b"").lower()
        large = isinstance(body_length, int) and body_length > _LARGEST_UNTYPED_PAGE
        if "link" in request.meta and (kind.startswith(_BINARY_TYPES) or (large and b"octet-stream" in kind)):
            raise StopDownload(fail=False)
