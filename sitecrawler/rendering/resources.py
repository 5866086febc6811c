"""Fetches a page's scripts and data through Scrapy, so that the crawl's rules hold for them too."""

import asyncio
import re
from collections import OrderedDict
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError

from sitecrawler.crawling import urls

# A site's pages share their scripts, and an intercepted browser caches nothing.
CACHED_SCRIPTS = 64
# A page is not kept waiting by a counter or an advertiser.
THIRD_PARTY_SECONDS = 10
# Scrapy sets these itself.
_NOT_PASSED_ON = frozenset({"user-agent", "accept-encoding", "content-length", "host", "connection"})


class Resources:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._scripts: OrderedDict[str, asyncio.Task[Response | Exception]] = OrderedDict()
        self._dead_hosts: dict[str, Exception] = {}
        self._working: set[str] = set()

    async def fetch(self, wanted: BrowserRequest, page_url: str) -> Response | Exception:
        if wanted.resource_type != "script":
            return await self._download(wanted, page_url)
        task = self._scripts.pop(wanted.url, None) or asyncio.create_task(self._download(wanted, page_url))
        self._scripts[wanted.url] = task
        if len(self._scripts) > CACHED_SCRIPTS:
            self._scripts.popitem(last=False)
        if failure_of(result := await asyncio.shield(task)):
            self._scripts.pop(wanted.url, None)
        return result

    def has_worked(self, url: str) -> bool:
        """Whether any page has had an answer from an address like this one."""
        return _endpoint(url) in self._working

    async def _download(self, wanted: BrowserRequest, page_url: str) -> Response | Exception:
        host, is_foreign = urlsplit(wanted.url).netloc, not is_own(wanted.url, page_url)
        if host in self._dead_hosts:
            return self._dead_hosts[host]
        headers = {
            name: value
            for name, value in wanted.headers.items()
            if name not in _NOT_PASSED_ON and not name.startswith("sec-ch-")
        }
        meta: dict[str, Any] = {"resource_of": page_url}
        if is_foreign:
            meta |= {"third_party": True, "dont_retry": True, "download_timeout": THIRD_PARTY_SECONDS}
        try:
            request = Request(
                wanted.url, NO_CALLBACK, wanted.method, headers, wanted.post_data_buffer, meta=meta
            )
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            if is_foreign and isinstance(error, DownloadTimeoutError) and not self.has_worked(wanted.url):
                self._dead_hosts[host] = error
            return error
        if response.status < 400:
            self._working.add(_endpoint(wanted.url))
        return response


def failure_of(result: Response | Exception) -> Exception | None:
    """A 404 may be an answer, such as "no reviews yet"."""
    if isinstance(result, Exception):
        return result
    return HttpError(result) if result.status >= 400 and result.status not in {404, 410} else None


def is_own(url: str, page_url: str) -> bool:
    """On the page's site, or on a subdomain such as its `api.`."""
    return f".{urlsplit(url).netloc}".endswith(f".{urls.site_of(page_url)}")


def _endpoint(url: str) -> str:
    """Its host and the first two parts of its path, less any with a number."""
    parts = urlsplit(url)
    return "/".join(
        [parts.netloc, *(part for part in parts.path.split("/")[1:3] if not re.search(r"\d", part))]
    )
