"""Adds a site's headers, cookies and proxy to a request as it leaves, and takes them off as it returns.

A redirect or a retry copies its request. So no copy carries a secret, and each hop is judged by itself.
"""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitecrawler.crawling.access import Access
from sitecrawler.spiders.site import SiteSpider


class AccessMiddleware:
    def __init__(self, access: Access) -> None:
        self._access = access

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, SiteSpider)
        if not ((access := crawler.spider.access).is_secret or access.proxy):
            raise NotConfigured
        return cls(access)

    def process_request(self, request: Request) -> None:
        if self._access.proxy:
            request.meta["proxy"] = self._access.proxy
        if not self._access.is_for(request.url):
            return
        added = self._access.headers_for(request.url)
        if self._access.cookies:
            added["Cookie"] = self._with_own_cookies((request.headers.get("Cookie") or b"").decode("latin-1"))
        request.headers.update(added)
        request.meta["access_headers"] = list(added)

    def process_response(self, request: Request, response: Response) -> Response:
        self._take_off(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._take_off(request)

    def _with_own_cookies(self, from_site: str) -> str:
        """A cookie that the site has set again replaces the given one, as in a browser."""
        renewed = {pair.partition("=")[0].strip() for pair in from_site.split(";")}
        own = [f"{name}={value}" for name, value in self._access.cookies.items() if name not in renewed]
        return "; ".join(filter(None, [*own, from_site]))

    def _take_off(self, request: Request) -> None:
        for name in request.meta.pop("access_headers", ()):
            request.headers.pop(name, None)
