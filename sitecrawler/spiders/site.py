"""Crawls one site, or reads its saved pages, and yields each page to the pipelines."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urljoin, urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.robotstxt import RobotParser
from twisted.python.failure import Failure

from sitecrawler import addon, outcome
from sitecrawler.crawling import doubts, links, urls, walls
from sitecrawler.crawling.access import Access, with_password
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.copies import ECHO, STOCK
from sitecrawler.crawling.foresight import read_ahead
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.plan import Plan
from sitecrawler.crawling.sitemaps import MAX_SITEMAP_BYTES, read_sitemap
from sitecrawler.crawling.start import WebStart, find_start
from sitecrawler.items import PageItem
from sitecrawler.middlewares.blocking import BlockingMiddleware
from sitecrawler.page import Page
from sitecrawler.rendering.launch import enable_rendering
from sitecrawler.sites import Site
from sitecrawler.sources.files import saved_entries
from sitecrawler.sources.url_lists import read_url_list
from sitecrawler.spiders.failures import Cause, explain, explain_wall
from sitecrawler.spiders.saved_pages import SavedPages
from sitecrawler.spiders.screening import Screen
from sitecrawler.spiders.tuning import check_numbers, reading_of

_GUESSED_SITEMAP = "/sitemap.xml"  # Many sites have none, so nothing is counted as lost there.


class SiteSpider(Spider):
    """sweeps/spider.py extends this, and calls its requests' callbacks and errbacks itself."""

    name = "site"
    site = Site(name)
    reads_ahead = True
    """Whether a page may be read before the pipelines have it."""
    arguments: Arguments
    source: WebStart | Path
    starts: list[WebStart]
    """Empty for saved pages, and many for a list of addresses."""
    access: Access
    plan: Plan

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args)
        settings = crawler.settings
        # Not in update_settings: the project's are applied again later.
        addon.wire(settings, addon.SITE_CRAWL)
        check_numbers(settings)
        if settings.get("JOBDIR"):
            raise outcome.InputError(
                "JOBDIR cannot resume this spider, whose links wait outside the scheduler."
            )
        given = {name: value for name, value in kwargs.items() if not name.startswith("_")}  # Scrapyd's _job.
        by_settings = {"limit": "CLOSESPIDER_PAGECOUNT", "depth": "DEPTH_LIMIT"}
        defaults = {name: settings.getint(setting) or None for name, setting in by_settings.items()}
        spider.arguments = Arguments.read(defaults | cls.site.arguments | given)
        spider._open_source()
        crawler.signals.connect(spider._robots_parsed, signals.robots_parsed)
        return spider

    def _open_source(self) -> None:
        """Before the crawl, so that a mistake is refused with nothing written."""
        given, settings = self.arguments, self.settings
        self.source = source = find_start(with_password(given.url))
        self.starts = [source] if isinstance(source, WebStart) else read_url_list(source) or []
        self.access = Access.read(self.starts, given.headers, given.cookies, given.proxy)
        self._screen = Screen(self.crawler, can_render=bool(self.starts) and not given.render)
        if given.render and not self.starts:
            raise outcome.InputError("render=true is for web addresses; saved pages are read as they are.")
        if given.render:
            enable_rendering(settings)
        if isinstance(source, Path) and not self.starts:
            self._entries = saved_entries(source, reading_of(settings))

    async def start(self) -> AsyncIterator[Any]:
        if not self.starts:
            await asyncio.shield(self._pass_on_saved_pages())  # A stop must not break off a sample's release.
            return
        get = self.settings.getint
        first, *others = self.starts
        room = get("CONCURRENT_REQUESTS_PER_DOMAIN") * len({start.site for start in self.starts})
        # One more than can be downloading, so that a connection never waits for the spider.
        self.plan = self._new_plan(str(first), min(room, get("CONCURRENT_REQUESTS") or room) + 1)
        patience = self.settings.getfloat("SITECRAWLER_TRAP_PATIENCE", doubts.PATIENCE)
        self.plan.doubts.patience = patience or math.inf
        self.plan.add_starts(others)
        self._named_sitemaps: dict[str, list[str]] = {}
        self._mapped_sites: set[str] = set()
        yield self._start_request(first.candidates)
        for start in self.plan.due_starts():
            yield self._start_request(start.candidates)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        self.plan.in_flight -= 1
        try:
            if page := self._read(response):
                if self.reads_ahead and (model := self._screen.model):  # While it is fresh in the cache.
                    read_ahead(model, page, cards=self.arguments.emit == "cards")
                yield PageItem(page)
        except Exception:  # One page must not leave the crawl with nothing in flight.
            self.logger.exception("Cannot read %s", response.url)
            self._skip(outcome.BUG, response.url)
        yield from self._due_requests()

    def parse_known(self, request: Request, outlinks: links.Outlinks) -> Iterator[Request]:
        """In place of `parse`, for a page whose links are known, so that it need not be read again."""
        self.plan.in_flight -= 1
        self._look_for_sitemaps(request.meta, outlinks.url)
        self._watch.served(outlinks.url)
        self._count_page()
        self.plan.follow_links(outlinks, request.meta["link"])
        return self._due_requests()

    def closed(self, reason: str) -> None:
        given, pages = self.arguments, self.crawler.stats.get_value(outcome.PAGES, 0)
        if pages == given.limit or given.depth is not None or given.allow or given.deny:
            self.crawler.stats.set_value(outcome.PARTIAL, True)
        self._screen.advise()

    @cached_property
    def _names_referrer(self) -> bool:
        return self.settings.getbool("REFERER_ENABLED")

    @cached_property
    def _watch(self) -> BlockingMiddleware:
        watch = self.crawler.get_downloader_middleware(BlockingMiddleware)
        assert watch, "The site spider needs BlockingMiddleware"
        return watch

    def _new_plan(self, start_url: str, window: int) -> Plan:
        return Plan(start_url, self.arguments, window, partial(outcome.skip, self.crawler))

    def _look_for_sitemaps(self, meta: dict[str, Any], url: str) -> None:
        """Once a start address has answered, at `url`."""
        if "fallbacks" not in meta:
            return
        url = urls.clean(url) or url
        # One of a list's pages may now lead to some portal, which the user did not ask to have crawled.
        if len(self.starts) == 1 or urlsplit(meta["link"].url).path == "/":
            self.plan.links.sites.add(urls.site_of(url))
        if len(self.starts) == 1 and self.access.is_secret and not self.access.is_for(url):
            outcome.warn(self.crawler, f"The site's headers, cookies and password were not sent to {url}")
        if (site := urls.site_of(url)) not in self._mapped_sites:
            self._mapped_sites.add(site)
            named, robots = self._named_sitemaps.pop(site, ()), urljoin(url, "/robots.txt")
            if not sum(self.plan.add_sitemap(address, robots) for address in named):
                self.plan.add_sitemap(_GUESSED_SITEMAP, url)

    def _count_page(self) -> None:
        self.plan.pages += 1
        self.crawler.stats.inc_value(outcome.PAGES)

    def _read(self, response: Response) -> Page | None:
        link: Link = response.meta["link"]
        page: Page | None = response.meta.pop("page", None)
        is_start = "fallbacks" in response.meta
        self._look_for_sitemaps(response.meta, response.url)
        if page is None or not isinstance(response, TextResponse):
            return self._skip(response.meta.get("refusal", links.NOT_HTML), response.url)
        if target := links.refresh_target(page, response.headers.get(b"Refresh")):
            if is_start and len(self.starts) == 1 and (why := self.plan.links.refusal(target)):
                outcome.fail(self.crawler, f"{link.url} forwards to {target} ({why}). Start from there.")
            self.plan.add_page(target, link)
            return self._skip("forwards to another page", response.url)
        reason = self._screen.objection(page)
        if reason and reason in walls.KINDS:
            self._lose(link.url, explain_wall(reason, link.url))
            if is_start:  # A home page may ask for a login, and still lead to open pages.
                self.plan.follow(page, link, response.encoding)
            return None
        reason = reason or self.plan.repetition(page, link)
        if reason == STOCK:
            self._watch.served_stock(link.url, page)
        else:
            self._watch.served(page.url or link.url, page)
        self._count_page()
        if not (reason == ECHO and link.from_copy):
            self.plan.follow(page, link, response.encoding)
        if is_start and not self.arguments.wants(response.url, unquote(response.url)):
            reason = reason or links.UNWANTED
        return self._skip(reason, response.url) if reason else page

    def _failed(self, failure: Failure) -> Iterator[Request]:
        self.plan.in_flight -= 1
        request: Request = failure.request  # type: ignore[attr-defined]
        cause, meta = explain(failure.value, request), request.meta
        if cause.no_connection and meta.get("fallbacks"):
            yield self._start_request(meta["fallbacks"])
        elif "fallbacks" in meta and len(self.starts) == 1:
            outcome.fail(self.crawler, f"Cannot crawl {request.url}: {cause.reason}{cause.advice}.")
        else:
            if cause.brief and self.plan.put_off(meta["link"]):
                self._watch.refused(meta["link"].url, cause)
                if "admitted" in meta:  # So that its redirect is no repeat next time.
                    self.plan.links.forget(meta["admitted"])
            else:
                self._lose(meta["link"].url, cause)
            yield from self._due_requests()

    def _lose(self, url: str, cause: Cause) -> None:
        self._skip(cause.reason, url)
        if cause.passing:
            self.crawler.stats.set_value(outcome.PARTIAL, True)
        self._watch.refused(url, cause)

    def _parse_sitemap(self, response: Response) -> Iterator[Request]:
        pages, sitemaps = read_sitemap(response.body)
        if not (pages or sitemaps or response.url.endswith(_GUESSED_SITEMAP)):
            self._skip("sitemap: lists nothing", response.url)
        for address in pages:
            with suppress(ValueError):  # The standard wants whole addresses, but some sites list paths.
                self.plan.add_page(address if "://" in address else urljoin(response.url, address))
        for address in sitemaps:
            self.plan.add_sitemap(address, response.url)
        return self._after_sitemap()

    def _after_sitemap(self, failure: Failure | None = None) -> Iterator[Request]:
        self.plan.reading_sitemap = False
        if failure:
            url, cause = failure.request.url, explain(failure.value)  # type: ignore[attr-defined]
            if cause.brief or not url.endswith(_GUESSED_SITEMAP):
                self._lose(url, Cause(f"sitemap: {cause.reason}", cause.passing))
        return self._due_requests()

    def _robots_parsed(self, robotparser: RobotParser, request: Request) -> None:
        if named := list(robotparser.sitemaps()):
            site = urls.site_of(urls.clean(request.url) or request.url)
            self._named_sitemaps.setdefault(site, []).extend(named)

    def _start_request(self, candidates: tuple[str, ...]) -> Request:
        self.plan.in_flight += 1
        request = self._request(Link(candidates[0]))
        request.meta["fallbacks"] = candidates[1:]
        return request

    def _request(self, link: Link) -> Request:
        headers = {"Referer": link.referrer} if link.referrer and self._names_referrer else None
        meta = {"link": link, "playwright": self.arguments.render}
        return Request(
            link.url, self.parse, headers=headers, meta=meta, errback=self._failed, dont_filter=True
        )

    def _due_requests(self) -> Iterator[Request]:
        plan = self.plan
        if url := plan.due_sitemap():
            meta = {"dont_parse": True, "download_maxsize": MAX_SITEMAP_BYTES}
            yield Request(url, self._parse_sitemap, meta=meta, errback=self._after_sitemap, dont_filter=True)
        yield from (self._start_request(start.candidates) for start in plan.due_starts())
        yield from map(self._request, plan.due_links())
        self.crawler.stats.set_value(outcome.WAITING, plan.waiting)

    async def _pass_on_saved_pages(self) -> None:
        saved = SavedPages(self.crawler, self.arguments, self._screen, self._lose)
        with closing(saved.read(self._entries, with_helpers=self.reads_ahead)) as pages:
            while outcome.is_open(self.crawler) and (page := next(pages, None)):
                await self._saved(page)

    async def _saved(self, page: Page) -> None:
        """Not yielded: such items overtake a released sample, and the engine idles after the last."""
        await self.crawler.engine.scraper.start_itemproc_async(PageItem(page), response=None)

    def _skip(self, reason: str, url: str) -> Page | None:
        outcome.skip(self.crawler, reason, urls.clean(url) or url)
        return None
