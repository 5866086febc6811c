"""Fetches a page's scripts and data through Scrapy, so that the crawl's rules hold for them too."""

import asyncio
from collections import OrderedDict
from urllib.parse import urlsplit

from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError

from sitecrawler.crawling import urls

# A site's pages share their scripts, and an intercepted browser caches nothing.
CACHED_SCRIPTS = 64
# Scrapy sets these itself.
_NOT_PASSED_ON = frozenset({"user-agent", "accept-encoding", "content-length", "host", "connection"})


class Resources:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._scripts: OrderedDict[str, asyncio.Task[Response]] = OrderedDict()

    async def fetch(self, wanted: BrowserRequest, page_url: str) -> Response:
        if wanted.resource_type != "script":
            return await self._download(wanted, page_url)
        task = self._scripts.pop(wanted.url, None) or asyncio.create_task(self._download(wanted, page_url))
        self._scripts[wanted.url] = task
        if len(self._scripts) > CACHED_SCRIPTS:
            self._scripts.popitem(last=False)
        try:
            return await asyncio.shield(task)
        except Exception:
            self._scripts.pop(wanted.url, None)
            raise

    async def _download(self, wanted: BrowserRequest, page_url: str) -> Response:
        headers = {
            name: value
            for name, value in wanted.headers.items()
            if name not in _NOT_PASSED_ON and not name.startswith("sec-ch-")
        }
        meta = {"resource_of": page_url, "dont_obey_robotstxt": not is_own(wanted.url, page_url)}
        request = Request(
            wanted.url,
            NO_CALLBACK,
            wanted.method,
            headers,
            wanted.post_data_buffer,
            meta=meta,
            dont_filter=True,
        )
        response = await self._crawler.engine.download_async(request)
        if response.status >= 500 or response.status == 429:
            raise HttpError(response)
        return response


def is_own(url: str, page_url: str) -> bool:
    return urlsplit(url).netloc.removeprefix("www.") == urls.site_of(page_url)
