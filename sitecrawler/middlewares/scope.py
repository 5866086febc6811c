"""Holds redirects to the rules that links obey, and hangs up on files that are not pages."""

from typing import Self
from urllib.parse import urljoin, urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Headers
from scrapy.utils.httpobj import urlparse_cached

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
        self._own_slots = spider.settings.getdict("DOWNLOAD_SLOTS")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, SiteSpider)
        middleware = cls(crawler.spider)
        crawler.signals.connect(middleware._headers_received, signals.headers_received)
        return middleware

    def process_request(self, request: Request) -> None:
        # With and without `www.` it is one server, which must not be given two paces.
        host = urlparse_cached(request).hostname or ""
        request.meta["download_slot"] = host if host in self._own_slots else host.removeprefix("www.")
        if page := request.meta.get("resource_of"):  # A rendered page's scripts may be on any public host.
            if _is_inward(page, request.url):
                raise IgnoreRequest("on a private network")
        elif (earlier := request.meta.get("redirect_urls")) and (reason := self._refusal(request, earlier)):
            raise IgnoreRequest(reason)

    def _refusal(self, request: Request, earlier: list[str]) -> str | None:
        known, url, meta = self._spider.plan.links, urls.clean(request.url), request.meta
        if url is None:
            return "redirects to an invalid address"
        # An address that the user gave may have moved, but not into the user's own network.
        is_start = "fallbacks" in meta
        if is_start or meta.get("is_robotstxt_request"):
            if _is_inward(earlier[0], url):
                return "redirects to a private address"
        elif urls.site_of(url) not in known.sites:
            return "redirects to another site"
        if "link" not in meta or meta.get("admitted") == url:  # Not for a page's sake, or a retry.
            return None
        meta["admitted"] = url
        # Gaining a slash, a scheme or a cookie, a page may come back to an address of its own.
        if urls.identity(url) in {urls.identity(urls.clean(step) or step) for step in earlier}:
            return None
        return (None if is_start else known.refusal(url)) or (None if known.is_new(url) else links.REPEAT)

    def _headers_received(self, headers: Headers, body_length: int | str, request: Request) -> None:
        if (location := headers.get(b"Location")) and not _is_address(location, request.url):
            request.meta["dont_redirect"] = True  # Scrapy would raise a ValueError.
        kind = (headers.get(b"Content-Type") or b"").lower()
        large = isinstance(body_length, int) and body_length > _LARGEST_UNTYPED_PAGE
        if "link" in request.meta and (kind.startswith(_BINARY_TYPES) or (large and b"octet-stream" in kind)):
            raise StopDownload(fail=False)


def _is_inward(source: str, target: str) -> bool:
    return urls.is_local(urlsplit(target)) and not urls.is_local(urlsplit(source))


def _is_address(location: bytes, base: str) -> bool:
    try:
        return urls.clean(urljoin(base, location.decode("latin-1"))) is not None
    except ValueError:
        return False
