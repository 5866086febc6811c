"""Downloads a sweep's requests side by side, and hands them back in the order in which they were made.

The order decides which pages are the learner's sample and which fall within a limit. With it fixed, a
resumed sweep retraces the first run exactly, and an unchanged site gives the same pages every time.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from twisted.python.failure import Failure

from sitecrawler.crawling import urls
from sitecrawler.sweeps.visits import Visit

_REDIRECTS = frozenset({301, 302, 303, 307, 308})


@dataclass(slots=True)
class Errand:
    request: Request
    key: str
    known: Visit | None = None
    journalled: Visit | None = None
    is_conditional: bool = False
    download: "asyncio.Task[Response | Exception] | None" = None
    trail: list[str] = field(default_factory=list)
    """Where it was redirected to, whether or not the crawl went there."""

    @property
    def is_start(self) -> bool:
        return "fallbacks" in self.request.meta


class Errands:
    def __init__(self, crawler: Crawler, at_once: int) -> None:
        self._crawler, self._room = crawler, asyncio.Semaphore(at_once)
        self.queue: deque[Errand] = deque()
        crawler.signals.connect(self._downloaded, signals.response_downloaded)

    def send(self, errand: Errand, conditions: dict[str, str] | None = None) -> None:
        errand.request.meta["trail"] = errand.trail
        if conditions:
            errand.request.headers.update(conditions)
            errand.is_conditional = True
        errand.download = asyncio.create_task(self._download(errand.request))

    async def result(self, errand: Errand) -> Response | Exception:
        """A 304 is only ever for the page that the errand knows."""
        assert errand.download
        result = errand.download.result() if errand.download.done() else await asyncio.shield(errand.download)
        if isinstance(result, Response) and result.status == 304 and errand.is_conditional:
            assert errand.known and result.request
            if result.url != errand.known.url != urls.clean(result.url):  # It now redirects elsewhere.
                request, errand.is_conditional = result.request.copy(), False
                for name in errand.known.conditions:
                    del request.headers[name]
                return await asyncio.shield(self._download(request))
        return result

    async def outputs(self, errand: Errand, result: Response | Exception) -> list[Any]:
        """What the request's callback or errback gives, through the spider middlewares."""
        if isinstance(result, Response):
            middlewares = self._crawler.engine.scraper.spidermw
            return [
                each async for each in await middlewares.scrape_response_async(_call, result, errand.request)
            ]
        return [each async for each in await _call(Failure(result), errand.request)]  # type: ignore[no-untyped-call]

    async def _download(self, request: Request) -> Response | Exception:
        try:
            async with self._room:
                if not self._crawler.engine.running:
                    return IgnoreRequest("not asked for, since the sweep has stopped")
                return await self._crawler.engine.download_async(request)
        except Exception as error:
            return error

    def _downloaded(self, response: Response, request: Request) -> None:
        if response.status in _REDIRECTS and "trail" in request.meta:
            location = (response.headers.get(b"Location") or b"").decode("latin-1")
            try:
                request.meta["trail"].append(urljoin(request.url, location))
            except ValueError:
                request.meta["trail"].append(location)


async def _call(result: Response | Failure, request: Request) -> AsyncIterator[Any]:
    """Scrapy's own way to call a spider pauses first, which one request after another cannot afford."""
    output: Iterable[Any] | AsyncIterator[Any]
    assert request.callback and request.errback
    if isinstance(result, Response):
        output = request.callback(result, **request.cb_kwargs)
    else:
        result.request = request  # type: ignore[attr-defined]
        output = request.errback(result)
    return as_async_generator(output or ())
