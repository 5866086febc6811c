"""Lets a pipeline put items into the chain later.

A pipeline cannot wait for a full sample: Scrapy would wait for it in turn, for ever on a small site or
on Ctrl-C. So it drops the item quietly, and this processor sends on whatever it releases afterwards.
"""

import logging
from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

from scrapy import Spider, signals
from scrapy.exceptions import DropItem
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.pipelines import ItemPipelineManager
from twisted.python.failure import Failure

logger = logging.getLogger(__name__)


class NotARow(DropItem):
    """The page is held, or counted elsewhere; there is nothing to log."""


@runtime_checkable
class Releasing(Protocol):
    def release(self, closing: bool) -> Iterator[Any]:
        """The items that are ready to pass through all the pipelines; when closing, all that are left."""


class QuietLogFormatter(LogFormatter):
    def dropped(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> Any:
        result: LogFormatterResult | None = None
        if not isinstance(exception, NotARow):
            result = super().dropped(item, exception, response, spider)
        return result


class ReplayingProcessor(ItemPipelineManager):
    _replaying = False

    async def open_spider_async(self) -> None:
        self._releasing = [pipeline for pipeline in self.middlewares if isinstance(pipeline, Releasing)]
        await super().open_spider_async()

    async def process_item_async(self, item: Any) -> Any:
        try:
            return await super().process_item_async(item)
        finally:
            await self._replay(closing=False)

    async def close_spider_async(self) -> None:
        try:
            await self._replay(closing=True)
        finally:
            await super().close_spider_async()

    async def _replay(self, closing: bool) -> None:
        if self._replaying:  # Another item's turn is at it; what it misses goes with the next one.
            return
        self._replaying = True
        try:
            for pipeline in self._releasing:
                for item in pipeline.release(closing):
                    await self._send_on(item)
        finally:
            self._replaying = False

    async def _send_on(self, item: Any) -> None:
        assert self.crawler
        send, about = (
            self.crawler.signals.send_catch_log_async,
            {"response": None, "spider": self.crawler.spider},
        )
        try:
            item = await super().process_item_async(item)
        except DropItem as drop:
            await send(signals.item_dropped, item=item, exception=drop, **about)
        except Exception:
            logger.exception("Error processing %r", item)
            await send(signals.item_error, item=item, failure=Failure(), **about)  # type: ignore[no-untyped-call]
        else:
            await send(signals.item_scraped, item=item, **about)
