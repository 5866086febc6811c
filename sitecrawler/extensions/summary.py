"""The last words of a crawl: what it fetched, skipped and found, or why it failed."""

import sys
from collections.abc import Iterator
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from sitecrawler import outcome
from sitecrawler.extensions.terminal import fit, is_quiet, printable, width
from sitecrawler.feeds import cells
from sitecrawler.items import PageItem
from sitecrawler.outcome import counted
from sitecrawler.pipelines.apply import HUB, ApplyPipeline
from sitecrawler.pipelines.fill import Fill, percent
from sitecrawler.pipelines.learn import LearnPipeline

NAME_WIDTH = 28
EXAMPLE_WIDTH = 42
MOST_LISTED = 200  # Fields. More would push the counts out of the terminal's memory.


class Summary:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._stats = crawler.stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        summary = cls(crawler)
        crawler.signals.connect(summary._check_feeds, signals.spider_opened)
        crawler.signals.connect(summary._item_error, signals.item_error)
        crawler.signals.connect(summary._report, signals.engine_stopped)  # By then the feeds are stored.
        return summary

    def _check_feeds(self) -> None:
        exporter = self._crawler.get_extension(FeedExporter)
        if len(self._crawler.settings.getdict("FEEDS")) > len(exporter.slots if exporter else ()):
            outcome.fail(self._crawler, "A feed cannot be opened, so nothing was crawled.")

    def _item_error(self, item: Any) -> None:
        outcome.skip(self._crawler, outcome.BUG, item.page.url if isinstance(item, PageItem) else None)

    def _report(self) -> None:
        error = self._error()
        lines = []
        if self._stats.get_value("item_scraped_count") and not is_quiet(self._crawler.settings):
            lines += [*self._counts(), *self._fields(), *self._notes()]
        else:
            lines += map(printable, self._stats.get_value(outcome.WARNINGS, []))
        if error:
            self._stats.set_value("finish_reason_error", True)  # Scrapy's commands exit with 1 on this.
            lines.append(f"Error: {printable(error)}")
        if lines:
            print("\n".join(lines), file=sys.stderr)

    def _error(self) -> str | None:
        stats = self._stats.get_stats()
        if outcome.ERROR in stats:
            return str(stats[outcome.ERROR])
        if any(key.startswith("feedexport/failed_count") for key in stats):
            return "A feed could not be stored."
        if stats.get("item_scraped_count"):
            return None
        skipped = outcome.skipped(self._crawler)
        message = f"No rows from {counted(stats.get(outcome.PAGES, 0), 'page')}, so nothing was written."
        if skipped:
            message += (
                " Skipped: " + "; ".join(f"{count} {reason}" for reason, count in skipped.items()) + "."
            )
        if HUB in skipped:
            message += (
                " -a emit=cards gives a row for each card of a list, and -a emit=all one for each page."
            )
        return message

    def _counts(self) -> Iterator[str]:
        get = self._stats.get_value
        pages, rows = counted(get(outcome.PAGES, 0), "page"), counted(get("item_scraped_count"), "row")
        yield f"{pages} fetched, {rows}, {get('elapsed_time_seconds', 0):.1f} s"
        reason, waiting = get("finish_reason"), get(outcome.WAITING)
        if reason != "finished" or waiting:
            cause = {"finished": "page limit", "shutdown": "interrupted"}.get(reason, reason)
            yield f"Stopped early ({cause}), with {counted(waiting or 0, 'known page')} not fetched."
        if skipped := outcome.skipped(self._crawler):
            yield "\nSkipped"
        for reason, count in skipped.items():
            yield f"{count:7,}  {reason}, such as {fit(get(outcome.EXAMPLE + reason) or '?', 120).rstrip()}"

    def _fields(self) -> Iterator[str]:
        pipeline = self._crawler.get_item_pipeline(ApplyPipeline)
        learner = self._crawler.get_item_pipeline(LearnPipeline)
        fill = learner.keeper.fill if learner else Fill()
        columns = fill.columns(pipeline.columns if pipeline else [])
        columns, unlisted = columns[:MOST_LISTED], len(columns) - MOST_LISTED
        name_width = min(max(width(column.removeprefix("@")) for column in columns), NAME_WIDTH)
        yield f"\n{fit('Field', name_width)}  Filled  Example"
        for column in columns:
            share = percent(fill.filled[column], fill.rows)
            example = fit(cells.cell(fill.examples.get(column)), EXAMPLE_WIDTH)
            yield f"{fit(column.removeprefix('@'), name_width)}  {share:>6}  {example}".rstrip()
        if unlisted > 0:
            yield f"and {counted(unlisted, 'more field')}"

    def _notes(self) -> Iterator[str]:
        yield ""
        yield from map(printable, self._stats.get_value(outcome.NOTES, []))
        if not self._crawler.settings.getdict("FEEDS"):
            yield "Rows: not written anywhere. Add -O FILE.csv to keep them."
