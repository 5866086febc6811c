"""Decides what a web crawl fetches next.

Only a few requests exist at a time. Everything else waits here as a URL, which keeps memory small,
lets the order follow what the crawl finds, and makes the page limit exact.
"""

from collections import deque
from collections.abc import Callable, Iterator

from sitecrawler.crawling import urls
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.frontier import Frontier, Link
from sitecrawler.crawling.links import LinkFilter, Outlinks
from sitecrawler.page import Page

# A large site has thousands of sitemaps. The next is read only when fewer links than this wait.
ENOUGH_WAITING = 10_000


class Plan:
    def __init__(self, start_url: str, arguments: Arguments, window: int, skip: Callable[[str, str], None]):
        self.links = LinkFilter(start_url, arguments, skip)
        self.frontier = Frontier()
        self.pages = 0
        self.in_flight = 0
        self.reading_sitemap = False
        self._arguments = arguments
        self._window = window
        self._next_level: list[Link] = []
        self._sitemaps: deque[str] = deque()
        self._known_sitemaps: set[str] = set()

    @property
    def waiting(self) -> int:
        return len(self.frontier) + len(self._next_level)

    def follow(self, page: Page, came_by: Link, encoding: str) -> None:
        self.follow_links(self.outlinks(page, came_by, encoding), came_by)

    def outlinks(self, page: Page, came_by: Link, encoding: str, every: bool = False) -> Outlinks:
        found = self.links.outlinks(page, encoding, every)
        return found._replace(text_share=self.frontier.measure(came_by.url, page))

    def follow_links(self, outlinks: Outlinks, came_by: Link) -> None:
        if outlinks.text_share is not None:
            self.frontier.judge(came_by.url, outlinks.text_share)
        depth = self._arguments.depth
        if depth is None or came_by.depth < depth:
            add = self.frontier.add if depth is None else self._next_level.append
            for url, anchor in self.links.new_links(outlinks):
                add(Link(url, anchor, outlinks.url, came_by.depth + 1))

    def add_page(self, address: str, came_by: Link | None = None) -> None:
        """A page that a sitemap lists, or that another forwards to."""
        if url := self.links.admit(address):
            self.frontier.add(came_by._replace(url=url) if came_by else Link(url))

    def add_sitemap(self, address: str) -> None:
        url = urls.clean(address)
        if self._arguments.depth is not None:  # Depth counts links from the start page; these have none.
            return
        if url and urls.site_of(url) in self.links.sites and url not in self._known_sitemaps:
            self._known_sitemaps.add(url)
            self._sitemaps.append(url)

    def due_sitemap(self) -> str | None:
        if self.reading_sitemap or not self._sitemaps or self.waiting >= ENOUGH_WAITING or self._is_spent():
            return None
        self.reading_sitemap = True
        return self._sitemaps.popleft()

    def due_links(self) -> Iterator[Link]:
        # Level by level under a depth limit, so that each page is reached by its shortest way.
        if self._next_level and not self.frontier and not self.in_flight:
            while self._next_level:
                self.frontier.add(self._next_level.pop())
        while self.frontier and self.in_flight < self._window and not self._is_spent():
            self.in_flight += 1
            yield self.frontier.take()

    def _is_spent(self) -> bool:
        limit = self._arguments.limit
        return limit is not None and self.pages + self.in_flight >= limit
