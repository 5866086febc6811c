"""Keeps a site's cookies.

Scrapy's own middleware downloads the public suffix list, to keep one site's cookies from another.
A crawl of one site has no use for the list, and must not contact a host that the user did not name.
"""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar


class CookiesMiddleware:
    def __init__(self) -> None:
        self._jar = CookieJar()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        if len(self._jar):
            request.headers.pop(b"Cookie", None)  # A redirect or retry carries the old one.
            self._jar.add_cookie_header(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            self._jar.extract_cookies(response, request)
        return response
