"""Passes a sweep's pages through the pipelines, and enters what comes of each in the ledger."""

import asyncio
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from sitecrawler import outcome
from sitecrawler.article.parts import find_part
from sitecrawler.items import PageItem, Record
from sitecrawler.page import Page
from sitecrawler.pipelines.memory import Unreadable
from sitecrawler.pipelines.processor import NotARow
from sitecrawler.sweeps.ledger import Ledger
from sitecrawler.sweeps.visits import Visit, digest_of, key_of, pack


class Extraction:
    def __init__(self, crawler: Crawler, ledger: Ledger, *, cards: bool) -> None:
        self._crawler, self._ledger, self._cards = crawler, ledger, cards
        self._held: dict[str, Visit] = {}
        self._current: PageItem | None = None
        self._records: list[Record] = []
        self._is_direct = True
        self._needs_page = False
        crawler.signals.connect(self._scraped, signals.item_scraped)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._failed, signals.item_error)

    async def read(self, page: Page, visit: Visit) -> None:
        """The caller enters the visit before it awaits anything else, so that both are in one commit."""
        key = key_of(visit.url)
        self._held[key], visit.state = visit, "joined"
        self._current, self._is_direct, self._needs_page = PageItem(page), True, False
        try:  # Shielded: a time limit must not stop the pipelines halfway through releasing a sample.
            await asyncio.shield(self._process(self._current))
        finally:
            self._current, records, self._records = None, self._records, []
            for record in records:
                is_own = self._is_direct and record.url == page.url
                self._ledger.draft(record, late=not is_own, is_card=self._cards)
        if self._needs_page:
            visit.html = pack(page.html)

    async def _process(self, item: PageItem) -> None:
        if not outcome.is_open(self._crawler):
            raise asyncio.CancelledError  # As the engine is about to. The visit is then not entered.
        await self._crawler.engine.scraper.start_itemproc_async(item, response=None)

    def _scraped(self, item: Any) -> None:
        if not isinstance(item, Record):
            return
        if self._current:
            self._records.append(item)
        else:  # The pipelines are closing.
            self._ledger.draft(item, late=True, is_card=self._cards)
        if not self._cards and (visit := self._held.pop(key_of(item.url or ""), None)):
            if item.page_type != "article":
                visit.story = None
            if not visit.story:
                visit.state = "row"

    def _dropped(self, item: Any, exception: BaseException) -> None:
        if not isinstance(item, PageItem):
            return
        is_counted = self._crawler.stats.get_value(f"{outcome.SKIPPED}{exception}")
        is_waiting = isinstance(exception, NotARow) and not is_counted
        if item is self._current:
            self._is_direct = False
            self._needs_page = is_waiting or isinstance(exception, Unreadable)
        if not (visit := self._held.get(key := key_of(item.page.url or ""))):
            return
        if is_waiting:
            part = None if self._cards else find_part(item.page)
            visit.story = digest_of(part.story) if part else None
            return
        del self._held[key]
        visit.state, visit.story = "no row", None
        if isinstance(exception, Unreadable):
            visit.news = "unread"

    def _failed(self, item: Any) -> None:
        if isinstance(item, PageItem):
            outcome.skip(self._crawler, outcome.BUG, item.page.url)
            if item is self._current:
                self._needs_page = True
            if visit := self._held.pop(key_of(item.page.url or ""), None):
                visit.news = "unread"
