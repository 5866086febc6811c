"""The site spider, with a memory: it skips what has not changed, and what an interrupted run has done."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response

from sitecrawler import outcome
from sitecrawler.crawling import copies, doubts, links, sessions, urls
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.plan import Plan
from sitecrawler.items import PageItem
from sitecrawler.page import Page, parse
from sitecrawler.spiders.failures import Cause
from sitecrawler.spiders.site import SiteSpider
from sitecrawler.sweeps.coverage import Coverage
from sitecrawler.sweeps.errands import Errand, Errands
from sitecrawler.sweeps.extraction import Extraction
from sitecrawler.sweeps.ledger import Ledger
from sitecrawler.sweeps.memory import StoreMemory
from sitecrawler.sweeps.plan import SweepPlan
from sitecrawler.sweeps.store import StoreError
from sitecrawler.sweeps.visits import (
    Visit,
    digest_of,
    key_of,
    pack_links,
    unpack,
    unpack_links,
    validators_of,
)

# Results are used in order, so more requests are made than may download: one slow page then stalls little.
WINDOW_FACTOR = 4
# The most that a kill can cost. Committing each page alone would add a tenth to a re-sweep.
COMMIT_PAGES, COMMIT_SECONDS = 20, 0.1
_GONE = frozenset({404, 410})
# Reasons to skip an address that say where its page is now, and not that something went wrong.
_MOVED = frozenset(
    {links.REPEAT, links.UNWANTED, "redirects to another site", copies.ECHO, sessions.SAME_PAGE}
)


class SweepSpider(SiteSpider):
    """run.py makes a subclass for each sweep, with its `site`, `ledger` and `coverage`."""

    reads_ahead = False  # Most pages need no reading, and the others get their anchor from the ledger.
    ledger: Ledger
    coverage: Coverage
    memory: StoreMemory
    plan: SweepPlan
    _errands: Errands
    _extraction: Extraction
    _timer: asyncio.TimerHandle | None = None
    _loss: Cause | None = None
    _reason: str | None = None
    """What the site spider has said of the errand in hand."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._extraction = Extraction(crawler, cls.ledger, cards=spider.arguments.emit == "cards")
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The whole sweep runs here, so that one page is finished before the next is begun."""
        try:
            async for output in super().start():
                self._ask([output])
            while self.starts and self._errands.queue and not self._has_failed():
                await self._step(self._errands.queue.popleft())
            pages = self.crawler.stats.get_value(outcome.PAGES, 0)
            self.coverage.is_limited = self.arguments.depth is not None or pages == self.arguments.limit
            if self.starts and not self._has_failed():
                await self._look_for_missing()
        except StoreError as error:
            self._lose_store(error)
        except Exception as error:
            self.logger.exception("The sweep broke down")
            outcome.fail(self.crawler, f"Error in sitecrawler: {error!r}.")
        return
        yield

    def closed(self, reason: str) -> None:
        if self._timer:
            self._timer.cancel()
        if not self.starts and self.crawler.stats.get_value(outcome.PARTIAL):
            self.coverage.has_gaps = True
        self.coverage.has_given_up = doubts.ENDLESS in outcome.skipped(self.crawler)
        self.coverage.is_limited |= reason != "finished"
        super().closed(reason)

    def _new_plan(self, start_url: str, window: int) -> Plan:
        self._errands = Errands(
            self.crawler, min(window, self.settings.getint("CONCURRENT_REQUESTS") or window)
        )
        skip = partial(outcome.skip, self.crawler)
        return SweepPlan(start_url, self.arguments, WINDOW_FACTOR * window, skip)

    def _lose(self, url: str, cause: Cause) -> None:
        self._loss = cause
        super()._lose(url, cause)

    def _skip(self, reason: str, url: str) -> Page | None:
        self._reason = reason
        if not self.starts and (key := key_of(url)) in self.ledger.records:
            if reason == links.UNWANTED:
                self.coverage.unwanted.add(self.ledger.records[key])
            elif key not in self.ledger.visits:
                self.ledger.note(Visit(key, url, news="unread"))
        return super()._skip(reason, url)

    def _ask(self, outputs: Iterable[Any]) -> None:
        for request in outputs:
            if not isinstance(request, Request):
                continue
            key = key_of(request.url)
            errand = Errand(request, key, self.ledger.known(key), self.ledger.journalled(key))
            self._errands.queue.append(errand)
            # The start page is fetched again for its redirects and for robots.txt.
            if not errand.journalled or errand.is_start:
                # A rendered page can change while its source stays the same.
                known = None if request.meta.get("playwright") else self._standing(errand.known)
                self._errands.send(errand, known.conditions if known else None)

    def _standing(self, known: Visit | None) -> Visit | None:
        return known if known and self.ledger.can_stand(known) and not self.arguments.relearn else None

    async def _step(self, errand: Errand) -> None:
        result = await self._errands.result(errand) if errand.download else None
        status = result.status if isinstance(result, Response) else 0
        is_there = 200 <= status < 300 or (status == 304 and errand.is_conditional)
        self._loss = self._reason = None
        if errand.journalled and (result is None or is_there):
            outputs = await self._retrace(errand, errand.journalled)
        elif not isinstance(result, Response) or not is_there:
            assert result is not None
            outputs = await self._failure(errand, result)
        elif "link" in errand.request.meta:
            outputs = await self._page(errand, result)
        else:
            outputs = await self._sitemap(errand, result)
        if errand.is_start and len(self.starts) == 1:
            await self._lock_hosts()
        self._ask(outputs)

    async def _page(self, errand: Errand, response: Response) -> Iterable[Any]:
        known, request = errand.known, errand.request
        url = request.url if response.url == request.url else urls.clean(response.url) or response.url
        digest = known.digest if known and response.status == 304 else digest_of(response.body)
        etag, modified = (None, None) if response.status == 304 else validators_of(response)
        self.plan.meet(digest, url)
        if known and known.links and (known.url, known.digest) == (url, digest) and self._standing(known):
            if response.status == 304 or (etag, modified) == (known.etag, known.modified):
                self._enter(replace(known, links=None, anchor=None))
            else:
                self._enter(replace(known, etag=etag, modified=modified, news="touched"))
            return list(self.parse_known(request, unpack_links(known.links)))
        outputs = await self._errands.outputs(errand, response)
        page = next((each.page for each in outputs if isinstance(each, PageItem)), None)
        if not (page and (outlinks := self.plan.followed)):
            return [*outputs, *self._no_page(errand)]
        visit = Visit(
            errand.key, url, digest=digest, etag=etag, modified=modified, links=pack_links(outlinks)
        )
        visit.title = digest_of(page.title_tag)
        if known and self.coverage.is_stand_in(known, visit, outlinks):
            outcome.skip(self.crawler, "shows none of its former links", url)
            return [*outputs, *self._unread(errand)]
        if errand.trail and known and known.url != url:
            self.coverage.redirected(visit, errand.trail[-1], visit.title)
        await self._read_page(page, visit, known)
        self._enter(visit)
        return outputs

    async def _read_page(self, page: Page, visit: Visit, known: Visit | None) -> None:
        visit.recipe = self.ledger.recipe
        visit.news = "reread" if known and known.digest == visit.digest else "read"
        # The link's text helps to find the title, which must not change with the way to the page.
        if known and known.title == visit.title:
            page.anchor = known.anchor or ""
        visit.anchor, visit.fetched = page.anchor, page.fetched or visit.fetched
        await self._extraction.read(page, visit)

    async def _saved(self, page: Page) -> None:
        """A page that is not downloaded, and whose links are not followed."""
        key = key_of(url := page.url or "")
        known, visit = self.ledger.known(key), Visit(key, url, digest=digest_of(page.html))
        done = self.ledger.journalled(key)
        if done and done.digest == visit.digest and not done.html:
            self.ledger.note(done)
        elif known and known.digest == visit.digest and self._standing(known):
            self.ledger.note(known)
        else:
            await self._read_page(page, visit, known)
            self._enter(visit)

    async def _retrace(self, errand: Errand, visit: Visit) -> Iterable[Any]:
        """Repeats what an earlier run of this sweep did with a page."""
        known, is_moved = errand.known, key_of(visit.url) != errand.key
        if is_moved and not errand.is_start and not self.plan.links.is_new(visit.url):
            errand.trail.append(visit.url)
            return await self._failure(errand, IgnoreRequest(links.REPEAT))
        if is_moved and known and known.url != visit.url:
            self.coverage.redirected(visit, visit.url, visit.title)
        packed = visit.links or (known.links if known else None)
        assert packed, "An unchanged page has its links from the last sweep"
        self.plan.meet(visit.digest, visit.url)
        if visit.html:
            page = parse(unpack(visit.html), visit.url, fetched=visit.fetched, anchor=visit.anchor or "")
            self.plan.recall(page, errand.request.meta["link"])
            await self._read_page(page, visit, known)
        self.ledger.note(visit)
        await asyncio.sleep(0)  # The downloads that are out go on meanwhile.
        return list(self.parse_known(errand.request, unpack_links(packed)))

    async def _sitemap(self, errand: Errand, response: Response) -> Iterable[Any]:
        if not isinstance(response, HtmlResponse) or b"<loc>" in response.body:
            self.ledger.note(Visit(errand.key, errand.request.url, "sitemap", news="read"))
        elif errand.known and errand.known.state == "sitemap":
            self._unread(errand)
        return await self._errands.outputs(errand, response)

    async def _failure(self, errand: Errand, result: Response | Exception) -> Iterable[Any]:
        outputs, known = await self._errands.outputs(errand, result), errand.known
        if isinstance(result, Response) and result.status in _GONE:
            self.ledger.note(Visit(errand.key, known.url if known else errand.request.url, news="gone"))
        elif self._loss or "link" not in errand.request.meta:  # Or else it will be asked for again.
            outputs += self._no_page(errand)
        return outputs

    def _no_page(self, errand: Errand) -> list[Request]:
        known, is_passing = errand.known, self._loss and self._loss.passing
        if not known or known.state == "never read":
            if is_passing:
                self.ledger.note(
                    Visit(errand.key, errand.request.url, "never read", news="same" if known else "read")
                )
        elif self._reason in _MOVED and known.links and not is_passing:
            self.ledger.note(visit := replace(known, news="moved"))
            if errand.trail:
                self.coverage.redirected(visit, errand.trail[-1], None)
        else:
            return self._unread(errand)
        return []

    def _unread(self, errand: Errand) -> list[Request]:
        """A page that could be read before. Its record stands, and its old links still count."""
        assert errand.known
        self.ledger.note(replace(errand.known, news="unread"))
        if not errand.known.links:
            return []
        self.plan.follow_links(unpack_links(errand.known.links), errand.request.meta["link"])
        return list(self._due_requests())

    async def _look_for_missing(self) -> None:
        """Asks for the records' pages that no link led to, since only their answer can prove them gone."""
        missing, queue = self.coverage.missing(), self._errands.queue
        refusals = {url: self.plan.links.refusal(url) for url in missing}
        self.coverage.unwanted = {url for url in missing if refusals[url] == links.UNWANTED}
        if self.arguments.emit == "cards" or not self.coverage.is_worth_asking():
            return
        waiting = [url for url in missing if not refusals[url]]
        while waiting or queue:
            while waiting and len(queue) < WINDOW_FACTOR:
                url = waiting.pop()
                queue.append(errand := Errand(self._request(Link(url)), key_of(url)))
                self._errands.send(errand)
            result = await self._errands.result(errand := queue.popleft())
            status = result.status if isinstance(result, Response) else 0
            if status in _GONE:
                self.ledger.note(Visit(errand.key, errand.request.url, news="gone"))
            elif status >= 400 or not (status or errand.trail):
                self.coverage.has_gaps = True

    async def _lock_hosts(self) -> None:
        """The start address may have led to another host, which another sweep may be at."""
        while not self.ledger.store.lock_hosts(self.plan.links.sites):
            await asyncio.sleep(1)

    def _enter(self, visit: Visit) -> None:
        self.ledger.enter(visit)
        if self.ledger.waiting >= COMMIT_PAGES:
            self.ledger.commit()
        elif not self._timer:
            self._timer = asyncio.get_running_loop().call_later(COMMIT_SECONDS, self._commit)

    def _commit(self) -> None:
        self._timer = None
        try:
            self.ledger.commit()
        except StoreError as error:
            self._lose_store(error)

    def _lose_store(self, error: StoreError) -> None:
        self.coverage.store_error = error
        outcome.fail(self.crawler, str(error))

    def _has_failed(self) -> bool:
        return self.crawler.stats.get_value(outcome.ERROR) is not None
