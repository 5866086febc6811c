"""Writes stored records or changes through Scrapy's feed exports, so that every format and storage works."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.settings import Settings

from sitecrawler import outcome
from sitecrawler.pipelines.apply import ApplyPipeline
from sitecrawler.sweeps.engine import run_spider
from sitecrawler.sweeps.store import Change, Store, StoreError, Sweep
from sitecrawler.template.overrides import Overrides

Feeds = dict[str, dict[str, Any]]

# Nothing is downloaded, and some of these take longer to import than the export takes.
_UNUSED = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "DOWNLOAD_HANDLERS")


class _Layout(ApplyPipeline):
    """Stands in for the pipeline that the table exporters ask for the columns."""

    def __init__(self, crawler: Crawler) -> None:
        assert isinstance(crawler.spider, _StoreSpider)
        self._sweep = crawler.spider.sweep
        self.overrides = Overrides(drop=tuple(self._sweep.dropped))

    @property
    def columns(self) -> list[str]:
        return self._sweep.columns

    def process_item(self, item: Any) -> Any:
        return item

    def release(self, closing: bool) -> Any:
        return ()

    def close_spider(self) -> None:
        pass


class _StoreSpider(Spider):
    sweep: Sweep
    items: Iterable[Any]

    @classmethod
    def update_settings(cls, settings: Any) -> None:
        """The caller has applied the site's settings."""

    async def start(self) -> AsyncIterator[Any]:
        exporter = self.crawler.get_extension(FeedExporter)
        if not exporter or len(exporter.slots) < len(self.settings.getdict("FEEDS")):
            outcome.fail(self.crawler, "A feed cannot be opened.")
            return
        try:
            for item in self.items:
                await self.crawler.engine.scraper.start_itemproc_async(item, response=None)
        except StoreError as error:
            outcome.fail(self.crawler, str(error))
        except Exception as error:  # Scrapy would log it, and keep the feed that it cut short.
            self.logger.exception("The export broke down")
            outcome.fail(self.crawler, f"Error in sitecrawler: {error!r}.")
        return
        yield


def export_records(store: Store, sweep: Sweep, feeds: Feeds, settings: Settings) -> None:
    _export(sweep, store.records(sweep.site, sweep.number), settings, {"FEEDS": feeds}, {_Layout: 0})


def export_changes(store: Store, sweep: Sweep, feeds: Feeds, settings: Settings) -> None:
    """With no changes the feed is still written, so that last week's do not pass for this week's."""
    rows = (
        change._asdict() if change.change == "changed" else {"url": change.url, "change": change.change}
        for change in store.changes(sweep.site, sweep.number)
    )
    fields = settings["FEED_EXPORT_FIELDS"] or list(Change._fields)
    _export(sweep, rows, settings, {"FEEDS": feeds, "FEED_EXPORT_FIELDS": fields}, {})


def _export(
    sweep: Sweep, items: Iterable[Any], settings: Settings, own: dict[str, Any], pipelines: dict[Any, int]
) -> None:
    """Raises InputError or StoreError with what went wrong."""
    spider = type("NamedStoreSpider", (_StoreSpider,), {"name": sweep.site, "sweep": sweep, "items": items})
    extraction = ("sitecrawler.pipelines.learn.LearnPipeline", "sitecrawler.pipelines.apply.ApplyPipeline")
    own |= {"ITEM_PIPELINES": dict.fromkeys(extraction) | pipelines, "FEED_STORE_EMPTY": True}
    own |= {name + suffix: {} for name in _UNUSED for suffix in ("", "_BASE")}
    # With this one, the log would repeat each error that the command prints.
    own["SPIDER_MIDDLEWARES"] = {"sitecrawler.middlewares.yielded.YieldedPagesMiddleware": None}
    stats = run_spider(spider, settings, own).stats.get_stats()
    if outcome.ERROR in stats or any(key.startswith("feedexport/failed_count") for key in stats):
        raise StoreError(stats.get(outcome.ERROR, "A feed could not be stored."))
