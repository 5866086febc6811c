"""Crawls one site, or reads its saved pages, and yields each page to the pipelines."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urljoin, urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.robotstxt import RobotParser
from twisted.python.failure import Failure

from sitecrawler import addon, outcome
from sitecrawler.crawling import links, saved, urls
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.plan import Plan
from sitecrawler.crawling.sitemaps import read_sitemap
from sitecrawler.crawling.start import WebStart, find_start
from sitecrawler.items import PageItem
from sitecrawler.page import Page, parse
from sitecrawler.sites import Site
from sitecrawler.spiders.failures import explain
from sitecrawler.template import Options


class SiteSpider(Spider):
    """sweeps/spider.py extends this, and calls its requests' callbacks and errbacks itself."""

    name = "site"
    site = Site(name)
    arguments: Arguments
    source: WebStart | Path
    plan: Plan

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args)
        settings = crawler.settings
        addon.wire(
            settings, addon.SITE_CRAWL
        )  # Not in update_settings: the project's are applied again later.
        if settings.get("JOBDIR"):
            raise outcome.InputError(
                "JOBDIR cannot resume this spider, whose links wait outside the scheduler."
            )
        given = {name: value for name, value in kwargs.items() if not name.startswith("_")}  # Scrapyd's _job.
        by_settings = {"limit": "CLOSESPIDER_PAGECOUNT", "depth": "DEPTH_LIMIT"}
        defaults = {name: settings.getint(setting) or None for name, setting in by_settings.items()}
        spider.arguments = Arguments.read(defaults | cls.site.arguments | given)
        spider.source = find_start(spider.arguments.url)
        crawler.signals.connect(spider._robots_parsed, signals.robots_parsed)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        if isinstance(self.source, Path):
            for item in self._saved_pages(self.source):
                yield item
            return
        # One more than can be downloading, so that a connection never waits for the spider.
        window = self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") + 1
        self.plan = self._new_plan(str(self.source), window)
        self._named_sitemaps: list[str] = []
        self._login = _login_meta(self.source)
        yield self._start_request(self.source.candidates)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        self.plan.in_flight -= 1
        try:
            if page := self._read(response):
                yield PageItem(page)
        except Exception:  # One page must not leave the crawl with nothing in flight.
            self.logger.exception("Cannot read %s", response.url)
            self._skip(outcome.BUG, response.url)
        yield from self._due_requests()

    def parse_known(self, request: Request, outlinks: links.Outlinks) -> Iterator[Request]:
        """In place of `parse`, for a page whose links are known, so that it need not be read again."""
        self.plan.in_flight -= 1
        self._look_for_sitemaps(request.meta, outlinks.url)
        self._count_page()
        self.plan.follow_links(outlinks, request.meta["link"])
        return self._due_requests()

    def closed(self, reason: str) -> None:
        given, pages = self.arguments, self.crawler.stats.get_value(outcome.PAGES, 0)
        if pages == given.limit or given.depth is not None or given.allow or given.deny:
            self.crawler.stats.set_value(outcome.PARTIAL, True)

    def _new_plan(self, start_url: str, window: int) -> Plan:
        return Plan(start_url, self.arguments, window, partial(outcome.skip, self.crawler))

    def _look_for_sitemaps(self, meta: dict[str, Any], url: str) -> None:
        if "fallbacks" in meta:
            for address in self._named_sitemaps or ["/sitemap.xml"]:
                with suppress(ValueError):
                    self.plan.add_sitemap(urljoin(url, address))

    def _count_page(self) -> None:
        self.plan.pages += 1
        self.crawler.stats.inc_value(outcome.PAGES)

    def _read(self, response: Response) -> Page | None:
        link: Link = response.meta["link"]
        page: Page | None = response.meta.pop("page", None)
        self._look_for_sitemaps(response.meta, response.url)
        if page is None or not isinstance(response, TextResponse):
            return self._skip(links.NOT_HTML, response.url)
        if target := links.refresh_target(page):
            self.plan.add_page(target, link)
            return self._skip("forwards to another page", response.url)
        self._count_page()
        self.plan.follow(page, link, response.encoding)
        if "fallbacks" in response.meta and not self.arguments.wants(response.url, unquote(response.url)):
            return self._skip(links.UNWANTED, response.url)
        return page

    def _failed(self, failure: Failure) -> Iterator[Request]:
        self.plan.in_flight -= 1
        request: Request = failure.request  # type: ignore[attr-defined]
        cause = explain(failure.value)
        if "fallbacks" not in request.meta:
            self._skip(cause.reason, request.url)
            if cause.passing:
                self.crawler.stats.set_value(outcome.PARTIAL, True)
            yield from self._due_requests()
        elif cause.no_connection and request.meta["fallbacks"]:
            yield self._start_request(request.meta["fallbacks"])
        else:
            outcome.fail(self.crawler, f"Cannot crawl {request.url}: {cause.reason}{cause.advice}.")

    def _parse_sitemap(self, response: Response) -> Iterator[Request]:
        pages, sitemaps = read_sitemap(response.body)
        for address in pages:
            self.plan.add_page(address)
        for address in sitemaps:
            self.plan.add_sitemap(address)
        return self._after_sitemap()

    def _after_sitemap(self, failure: Failure | None = None) -> Iterator[Request]:
        self.plan.reading_sitemap = False
        return self._due_requests()

    def _robots_parsed(self, robotparser: RobotParser) -> None:
        self._named_sitemaps += robotparser.sitemaps()

    def _start_request(self, candidates: tuple[str, ...]) -> Request:
        self.plan.in_flight += 1
        request = self._request(Link(candidates[0]))
        request.meta["fallbacks"] = candidates[1:]
        return request

    def _request(self, link: Link) -> Request:
        headers = {"Referer": link.referrer} if link.referrer else None
        meta = {"link": link, "anchor": link.anchor, **self._login}
        return Request(
            link.url, self.parse, headers=headers, meta=meta, errback=self._failed, dont_filter=True
        )

    def _due_requests(self) -> Iterator[Request]:
        if url := self.plan.due_sitemap():
            meta = {"dont_parse": True, **self._login}
            yield Request(url, self._parse_sitemap, meta=meta, errback=self._after_sitemap, dont_filter=True)
        yield from map(self._request, self.plan.due_links())
        self.crawler.stats.set_value(outcome.WAITING, self.plan.waiting)

    def _saved_pages(self, root: Path) -> Iterator[PageItem]:
        stats = self.crawler.stats
        files = saved.saved_files(root, lambda error: self._skip("cannot be read", error.filename))
        files = saved.sample_first(
            files, self.settings.getint("SITECRAWLER_SAMPLE_SIZE", Options().sample_size)
        )
        for number, path in enumerate(files, 1):
            if stats.get_value(outcome.PAGES) == self.arguments.limit is not None:
                return
            stats.set_value(outcome.WAITING, len(files) - number)
            if page := self._saved_page(path):
                stats.inc_value(outcome.PAGES)
                yield PageItem(page)

    def _saved_page(self, path: Path) -> Page | None:
        url = path.as_uri()
        if not self.arguments.wants(url, unquote(url)):
            return self._skip(links.UNWANTED, url)
        try:
            status = path.stat()
            if 0 < self.settings.getint("DOWNLOAD_MAXSIZE") < status.st_size:
                return self._skip("larger than DOWNLOAD_MAXSIZE", url)
            body = path.read_bytes()
        except OSError:
            return self._skip("cannot be read", url)
        if saved.is_binary(body) or not (path.suffix.lower() in saved.HTML_SUFFIXES or saved.is_html(body)):
            return self._skip(links.NOT_HTML, url)
        return parse(body, url, fetched=datetime.fromtimestamp(status.st_mtime, UTC))

    def _skip(self, reason: str, url: str) -> Page | None:
        outcome.skip(self.crawler, reason, urls.clean(url) or url)
        return None


def _login_meta(start: WebStart) -> dict[str, str]:
    """On each request rather than in the settings, which Scrapy writes to the log."""
    if not start.credentials:
        return {}
    user, password = start.credentials
    return {"http_user": user, "http_pass": password, "http_auth_domain": urlsplit(str(start)).netloc}
