"""One page's stay in the browser, from its downloaded source until its scripts have drawn it."""

import asyncio
from contextlib import suppress
from urllib.parse import urldefrag

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page, Route
from scrapy import Request
from scrapy.http import Response

from sitecrawler.page.charset import charset_of
from sitecrawler.rendering.resources import Resources, failure_of, is_own

# A page is drawn once it has waited for nothing, and its text has not changed, for this long.
QUIET_SECONDS = 0.5
# A clock, a carousel or a poll never rests; it is taken as it is after this much time of its own.
RESTLESS_SECONDS = 5
MAX_RESOURCES = 300
_LOOK_SECONDS = 0.1

_FETCHED = frozenset({"script", "xhr", "fetch"})
_UNDONE_BY_SCRAPY = frozenset({"content-encoding", "content-length", "transfer-encoding"})
# Whether it has loaded and shows more than "Loading...", and how much it holds.
_STATE = """(() => {
    const length = document.body?.innerText.trim().length ?? 0;
    return [document.readyState == "complete" && length > 20, document.all.length, length];
})()"""


class Visit:
    def __init__(self, source: Response, resources: Resources, quiet_seconds: float) -> None:
        self._source = source
        self._resources = resources
        self._quiet_seconds = quiet_seconds
        self._tab: Page | None = None
        self._shown = False
        self._pending = 0
        self._asked: set[str] = set()
        self.forwards_to: str | None = None
        self.missing: list[tuple[str, Exception]] = []
        """The site's own scripts and data that could not be had."""

    async def open(self, tab: Page, request: Request) -> None:
        self._tab = tab
        tab.on("popup", lambda popup: popup.close())
        await tab.route("**", self._answer)

    async def until_drawn(self, tab: Page) -> None:
        state, quiet, spent = None, 0.0, 0.0
        while quiet < self._quiet_seconds and not self.forwards_to:
            await asyncio.sleep(_LOOK_SECONDS)
            before, state = state, [*await tab.evaluate(_STATE), len(self._asked)]
            quiet = quiet + _LOOK_SECONDS if state[0] and state == before and not self._pending else 0
            spent += 0 if self._pending else _LOOK_SECONDS
            if spent > RESTLESS_SECONDS + self._quiet_seconds:
                return

    async def close(self) -> None:
        if self._tab:
            with suppress(BrowserError):
                await self._tab.close()

    async def _answer(self, route: Route) -> None:
        wanted = route.request
        with suppress(BrowserError):  # The tab has closed.
            if wanted.is_navigation_request():
                await self._navigate(route)
            elif wanted.resource_type == "stylesheet":  # Some scripts wait for theirs.
                await route.fulfill(content_type="text/css")
            elif wanted.resource_type in _FETCHED and len(self._asked) < MAX_RESOURCES:
                await self._fetch(route)
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        source, wanted = self._source, route.request
        if not self._shown:
            self._shown = True
            served = (source.headers.get("Content-Type") or b"").decode("latin-1")
            kind = {"content-type": f"text/html; charset={charset_of(source.body, served, source.url)}"}
            return await route.fulfill(body=source.body, headers=_headers(source) | kind)
        elsewhere = urldefrag(wanted.url).url != source.url and wanted.method == "GET"
        if elsewhere and self._tab and wanted.frame is self._tab.main_frame:
            self.forwards_to = wanted.url
        return await route.fulfill(status=204)  # The crawl follows frames and forwards by its own rules.

    async def _fetch(self, route: Route) -> None:
        wanted = route.request
        # Asking again is polling, which is not waited for.
        awaited = (key := f"{wanted.url} {hash(wanted.post_data_buffer)}") not in self._asked
        self._asked.add(key)
        self._pending += awaited
        try:
            result = await self._resources.fetch(wanted, self._source.url)
            if (failure := failure_of(result)) and awaited and is_own(wanted.url, self._source.url):
                self.missing.append((wanted.url, failure))
            if isinstance(result, Exception):
                await route.abort()
            else:
                await route.fulfill(status=result.status, body=result.body, headers=_headers(result))
        finally:
            self._pending -= awaited


def _headers(response: Response) -> dict[str, str]:
    named = {name.decode("latin-1").lower(): values for name, values in response.headers.items()}
    return {
        name: (b"\n" if name == "set-cookie" else b", ").join(values).decode("latin-1")
        for name, values in named.items()
        if name not in _UNDONE_BY_SCRAPY | {"content-disposition", "refresh"}
    }
