"""Puts the components in their places. What a user has set stays as it is."""

from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

_YIELDED_PAGES = "sitecrawler.middlewares.yielded.YieldedPagesMiddleware"
_OUTCOME_LOG = "sitecrawler.extensions.outcome_log.OutcomeLog"

# What turns any spider's pages into records and feeds, and leaves the rest of its project as it is.
EXTRACTION: dict[str, Any] = {
    "DOWNLOADER_MIDDLEWARES": {
        "sitecrawler.middlewares.charset.CharsetMiddleware": 585,  # After decompression, at 590.
    },
    "SPIDER_MIDDLEWARES": {_YIELDED_PAGES: 1100},  # Next to the spider: no other expects a Response.
    "ITEM_PIPELINES": {  # Before any of the project's own, which would see a sampled page twice.
        "sitecrawler.pipelines.learn.LearnPipeline": -20,
        "sitecrawler.pipelines.apply.ApplyPipeline": -10,
    },
    "EXTENSIONS": {_OUTCOME_LOG: 30},
    "FEED_EXPORTERS": {
        "csv": "sitecrawler.exporters.SharedCsvExporter",
        "json": "sitecrawler.exporters.JsonExporter",
        "xml": "sitecrawler.exporters.XmlExporter",
        "xlsx": "sitecrawler.exporters.XlsxExporter",
        **dict.fromkeys(("jsonl", "jsonlines", "jl"), "sitecrawler.exporters.JsonLinesExporter"),
    },
}
# Scrapy has room for one of each, so ours is joined with a project's own.
_SINGLE_COMPONENTS = {
    "ITEM_PROCESSOR": "sitecrawler.pipelines.processor.ReplayingProcessor",
    "LOG_FORMATTER": "sitecrawler.pipelines.processor.QuietLogFormatter",
}

# What the site spider adds. It filters, orders and counts its own links, so Scrapy's parts for that go.
SITE_CRAWL: dict[str, Any] = {
    "DOWNLOADER_MIDDLEWARES": {
        "sitecrawler.middlewares.scope.ScopeMiddleware": 50,
        "sitecrawler.middlewares.blocking.BlockingMiddleware": 60,
        "sitecrawler.middlewares.robots.RobotsMiddleware": 100,
        "sitecrawler.middlewares.decompression.DecompressionMiddleware": 590,
        "sitecrawler.middlewares.access.AccessMiddleware": 710,  # After the cookies, before the proxy.
        "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": None,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    },
    "SPIDER_MIDDLEWARES": {
        "sitecrawler.middlewares.noise.NoiseMiddleware": 950,
        _YIELDED_PAGES: None,
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
    },
    "EXTENSIONS": {
        "sitecrawler.extensions.progress.Progress": 0,
        "sitecrawler.extensions.summary.Summary": 10,
        "sitecrawler.extensions.pace.Pace": 20,  # After AutoThrottle, which it overrules.
    },
    # Saved pages are read from disk directly, so no link or redirect can reach a file.
    "DOWNLOAD_HANDLERS": dict.fromkeys(("file", "data", "ftp", "s3")),
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "HTTPPROXY_AUTH_ENCODING": "utf-8",
    "REFERRER_POLICY": "no-referrer",  # The spider names the page that held the link.
    "RESPONSE_MAX_ACTIVE_SIZE": 0,  # The spider's window of requests is the bound.
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}


class Addon:
    """`ADDONS = {"sitecrawler.addon.Addon": 0}`; see docs/add-on.md."""

    def update_settings(self, settings: BaseSettings) -> None:
        wire(settings, EXTRACTION)
        for name, path in _SINGLE_COMPONENTS.items():
            ours, theirs = load_object(path), load_object(settings[name])
            if not issubclass(theirs, ours):
                joined = path if issubclass(ours, theirs) else type(ours.__name__, (ours, theirs), {})
                settings.set(name, joined, settings.getpriority(name) or 0)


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
