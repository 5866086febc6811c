"""Puts the components in their places. What a user has set stays as it is."""

from typing import Any

from scrapy.settings import BaseSettings

# What turns any spider's pages into records and feeds.
EXTRACTION: dict[str, Any] = {
    "DOWNLOADER_MIDDLEWARES": {
        "sitecrawler.middlewares.charset.CharsetMiddleware": 585,  # After decompression, at 590.
    },
    "SPIDER_MIDDLEWARES": {"sitecrawler.middlewares.noise.NoiseMiddleware": 950},
    "ITEM_PIPELINES": {  # First, since a pipeline before them would see a sampled page twice.
        "sitecrawler.pipelines.learn.LearnPipeline": 10,
        "sitecrawler.pipelines.apply.ApplyPipeline": 20,
    },
    "ITEM_PROCESSOR": "sitecrawler.pipelines.processor.ReplayingProcessor",
    "LOG_FORMATTER": "sitecrawler.pipelines.processor.QuietLogFormatter",
    "EXTENSIONS": {
        "sitecrawler.extensions.progress.Progress": 0,
        "sitecrawler.extensions.summary.Summary": 10,
    },
    "FEED_EXPORTERS": {
        "csv": "sitecrawler.exporters.CsvExporter",
        "json": "sitecrawler.exporters.JsonExporter",
        "xml": "sitecrawler.exporters.XmlExporter",
        **dict.fromkeys(("jsonl", "jsonlines", "jl"), "sitecrawler.exporters.JsonLinesExporter"),
    },
    "FEED_STORAGES": dict.fromkeys(("", "file"), "sitecrawler.feeds.storage.WholeFileStorage"),
}

# What the site spider adds. It filters, orders and counts its own links, so Scrapy's parts for that go.
SITE_CRAWL: dict[str, Any] = {
    "DOWNLOADER_MIDDLEWARES": {
        "sitecrawler.middlewares.scope.ScopeMiddleware": 50,
        "sitecrawler.middlewares.robots.RobotsMiddleware": 100,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": None,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    },
    "SPIDER_MIDDLEWARES": {
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
    },
    "EXTENSIONS": {"sitecrawler.extensions.pace.Pace": 20},  # After AutoThrottle, which it overrules.
    # Saved pages are read from disk directly, so no link or redirect can reach a file.
    "DOWNLOAD_HANDLERS": dict.fromkeys(("file", "data", "ftp", "s3")),
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "REFERRER_POLICY": "no-referrer",  # The spider names the page that held the link.
    "RESPONSE_MAX_ACTIVE_SIZE": 0,  # The spider's window of requests is the bound.
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        wire(settings, EXTRACTION)


def wire(settings: BaseSettings, parts: dict[str, Any]) -> None:
    for name, value in parts.items():
        if not isinstance(value, dict):
            settings.set(name, value, "addon")
            continue
        components, base = value | settings.getdict(name), settings[f"{name}_BASE"]
        # Scrapy imports even a component that is set to None, and some bring in aiohttp or requests.
        for path in [path for path, place in components.items() if place is None and path in base]:
            del components[path], base[path]
        settings.set(name, components, settings.getpriority(name) or 0)
