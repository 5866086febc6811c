"""Lets any spider write `yield response` to have that page learned from and turned into a record."""

from typing import Any

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sitecrawler import outcome
from sitecrawler.crawling import urls
from sitecrawler.crawling.links import NOT_HTML
from sitecrawler.items import PageItem
from sitecrawler.middlewares.noise import page_of
from sitecrawler.page import PageRefused
from sitecrawler.spiders.screening import Screen


class YieldedPagesMiddleware(BaseSpiderMiddleware):
    """Responses that are not yielded are never parsed, and other items pass as they are."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._screen = Screen(crawler, can_render=False)

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if not isinstance(item, Response):
            return item
        try:
            page = page_of(item)
        except PageRefused as refusal:
            return self._skip(str(refusal), item)
        if page is None:
            return self._skip(NOT_HTML, item)
        if reason := self._screen.objection(page):
            return self._skip(reason, item)
        self.crawler.stats.inc_value(outcome.PAGES)
        return PageItem(page)

    def _skip(self, reason: str, response: Response) -> Any:
        outcome.skip(self.crawler, reason, urls.clean(response.url) or response.url)
