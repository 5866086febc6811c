"""Runs one Scrapy crawl in this process. Twisted allows no second."""

import asyncio
import gc
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings


def run_spider(spider: type[Spider], settings: Settings, overrides: dict[str, Any]) -> Crawler:
    """A signal simply ends the process: the store and the feeds are safe from that at every moment."""
    settings = settings.copy()
    for name, value in overrides.items():
        del settings[name]  # Setting a dict would merge it with the old one.
        settings.set(name, value, "cmdline")
    left_out = dict.fromkeys(
        ["sitecrawler.extensions.summary.Summary", "sitecrawler.extensions.progress.Progress"]
    )
    settings.set(
        "EXTENSIONS", settings.getdict("EXTENSIONS") | left_out, settings.getpriority("EXTENSIONS") or 0
    )
    gc.freeze()
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    task = process.crawl(crawler)
    process.start(install_signal_handlers=False)
    if isinstance(task, asyncio.Task) and task.done() and not task.cancelled():
        task.result()
    return crawler
