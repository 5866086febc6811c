"""Keeps walls and empty script shells out of the sample and the rows, wherever a page came from."""

from functools import cached_property

from scrapy.crawler import Crawler

from sitecrawler import outcome
from sitecrawler.crawling import shells, walls
from sitecrawler.page import Page
from sitecrawler.template import SiteModel

# A few short pages look like shells on any site.
_SHELL_SHARE = 1 / 3


class Screen:
    def __init__(self, crawler: Crawler, can_render: bool) -> None:
        """`can_render`: whether `render=true` would help, which it cannot with saved or rendered pages."""
        self._crawler = crawler
        self._can_render = can_render
        self._pages = self._shells = 0

    @cached_property
    def model(self) -> SiteModel | None:
        from sitecrawler.pipelines.learn import LearnPipeline  # It imports the spider.

        learner = self._crawler.get_item_pipeline(LearnPipeline)
        return learner.model if learner else None

    def objection(self, page: Page) -> str | None:
        if self.model:
            self.model.likeness(page)  # This skims a page of a known type, so that nothing walks it whole.
        if kind := walls.wall(page):
            return kind
        if shells.is_shell(page):
            if shells.is_empty(page):
                return f"{shells.EMPTY} (-a render=true runs them)" if self._can_render else shells.EMPTY
            self._shells += 1
        self._pages += 1
        return None

    def advise(self) -> None:
        if self._can_render and self._shells > self._pages * _SHELL_SHARE:
            outcome.warn(
                self._crawler,
                f"{self._shells:,} of {self._pages:,} pages seem to be drawn by script, so values may be "
                "missing. -a render=true runs their scripts.",
            )
