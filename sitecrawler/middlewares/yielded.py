"""Lets any spider write `yield response` to have that page learned from and turned into a record."""

from typing import Any

from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sitecrawler import outcome
from sitecrawler.crawling import shells, urls, walls
from sitecrawler.crawling.links import NOT_HTML
from sitecrawler.items import PageItem
from sitecrawler.middlewares.noise import page_of


class YieldedPagesMiddleware(BaseSpiderMiddleware):
    """Responses that are not yielded are never parsed, and other items pass as they are."""

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if not isinstance(item, Response):
            return item
        page = page_of(item)
        if page is None:
            return self._skip(NOT_HTML, item)
        if reason := walls.wall(page):
            return self._skip(reason, item)
        if shells.is_shell(page) and shells.is_empty(page):
            return self._skip("empty until its scripts run", item)
        self.crawler.stats.inc_value(outcome.PAGES)
        return PageItem(page)

    def _skip(self, reason: str, response: Response) -> Any:
        outcome.skip(self.crawler, reason, urls.clean(response.url) or response.url)
