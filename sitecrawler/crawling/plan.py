"""Decides what a web crawl fetches next.

Only a few requests exist at a time. Everything else waits here as a URL, which keeps memory small,
lets the order follow what the crawl finds, and makes the page limit exact. First come the start
addresses, then the frontier, then the links of barren pages, and last the pages that failed for a while.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urljoin

from sitecrawler.crawling import urls
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.copies import ECHO, MOST_ADDRESSES, STOCK, Copies
from sitecrawler.crawling.doubts import ENDLESS, Doubts, is_item_number
from sitecrawler.crawling.frontier import Frontier, Link
from sitecrawler.crawling.links import NO_END, OTHER_SITE, LinkFilter, Outlinks
from sitecrawler.crawling.novelty import Novelty
from sitecrawler.crawling.sessions import SAME_PAGE, Sessions
from sitecrawler.crawling.start import WebStart
from sitecrawler.page import Page

# A large site has thousands of sitemaps. The next is read only when fewer links than this wait.
ENOUGH_WAITING = 10_000
# As for redirects. A page may forward to itself with a new parameter each time.
MAX_FORWARDS = 20


class Plan:
    def __init__(self, start_url: str, arguments: Arguments, window: int, skip: Callable[[str, str], None]):
        self.links = LinkFilter(start_url, arguments, skip)
        self.frontier = Frontier()
        self.pages = 0
        self.in_flight = 0
        self.reading_sitemap = False
        self._arguments = arguments
        self._window = window
        self._skip = skip
        self._starts: deque[WebStart] = deque()
        self._next_level: list[Link] = []
        self._sitemaps: deque[str] = deque()
        self._known_sitemaps: set[str] = set()
        self._novelty, self._copies, self._sessions = Novelty(), Copies(), Sessions()
        self._times_copied: Counter[int] = Counter()
        self.doubts = Doubts(self._novelty.family)
        self._vouched_for: set[int] = set()  # By a sitemap, after a barren page had linked to them.
        self._in_doubt = False
        self._put_off: list[Link] = []
        self._tried_again: set[str] = set()

    @property
    def waiting(self) -> int:
        later = len(self._next_level) + len(self.doubts) + len(self._put_off)
        return len(self._starts) + len(self.frontier) + later

    def add_starts(self, starts: Iterable[WebStart]) -> None:
        for start in starts:
            self.links.sites.add(start.site)
            if self.links.is_new(str(start)):
                self._starts.append(start)

    def repetition(self, page: Page, came_by: Link) -> str | None:
        """Why the page is one that the crawl has had already, if it is."""
        if self._sessions.was_seen(came_by.url, page):
            return SAME_PAGE
        if not self._copies.is_copy(page):
            return None
        if self._copies.is_echo(page, came_by):
            return ECHO
        self._times_copied[content := hash(page.html)] += 1
        return STOCK if self._times_copied[content] >= MOST_ADDRESSES else None

    def follow(self, page: Page, came_by: Link, encoding: str) -> None:
        self.follow_links(self.outlinks(page, came_by, encoding), came_by)

    def outlinks(self, page: Page, came_by: Link, encoding: str, every: bool = False) -> Outlinks:
        found = self.links.outlinks(page, encoding, every)
        found = found._replace(text_share=self.frontier.measure(came_by.url, page))
        if self._copies.is_copy(page):
            return found._replace(worth="copy")
        # A numbered item is spared the judging, unless it must vouch for the doubted page that led to it.
        is_judged = self.doubts.are_followed or not is_item_number(came_by)
        if is_judged and self._novelty.is_barren(came_by.url, page):
            return found._replace(worth="barren")
        return found

    def follow_links(self, outlinks: Outlinks, came_by: Link) -> None:
        if outlinks.text_share is not None:
            self.frontier.judge(came_by.url, outlinks.text_share)
        depth, worth = self._arguments.depth, outlinks.worth
        self.doubts.note(came_by, worth == "fruitful")
        if depth is not None and came_by.depth >= depth:
            return
        for url, anchor in self.links.new_links(outlinks):
            link = Link(url, anchor, outlinks.url, came_by.depth + 1, worth == "copy")
            if depth is not None:
                self._next_level.append(link)
            elif worth == "fruitful" or (worth == "barren" and is_item_number(link)):
                self.frontier.add(link)
            else:
                self.doubts.add(link)

    def add_page(self, address: str, came_by: Link | None = None) -> None:
        """A page that a sitemap lists, or that another forwards to."""
        if url := self.links.admit(address):
            link = came_by._replace(url=url, forwards=came_by.forwards + 1) if came_by else Link(url)
            if link.forwards > MAX_FORWARDS:
                self._skip(NO_END, url)
            else:
                self.frontier.add(link)
        elif self.doubts and not came_by and (url := urls.clean(address)):
            self._vouched_for.add(hash(urls.identity(url)))

    def put_off(self, link: Link) -> bool:
        """Gives a page that failed one more turn, after all the others. False if it has had that."""
        if link.url in self._tried_again:
            return False
        self._tried_again.add(link.url)
        self._put_off.append(link)
        return True

    def add_sitemap(self, address: str, base: str) -> bool:
        """False if it cannot be read."""
        try:
            url = urls.clean(urljoin(base, address))
        except ValueError:
            return False
        if not url or self._arguments.depth is not None:  # Depth counts links, and a sitemap has none.
            return False
        if urls.site_of(url) not in self.links.sites:
            self._skip(f"sitemap: {OTHER_SITE}", url)
            return False
        if url not in self._known_sitemaps:
            self._known_sitemaps.add(url)
            self._sitemaps.append(url)
        return True

    def due_sitemap(self) -> str | None:
        if (
            self.reading_sitemap
            or not self._sitemaps
            or len(self.frontier) >= ENOUGH_WAITING
            or self._is_spent()
        ):
            return None
        self.reading_sitemap = True
        return self._sitemaps.popleft()

    def due_starts(self) -> Iterator[WebStart]:
        """The caller counts each as in flight."""
        while self._starts and self._has_room():
            yield self._starts.popleft()

    def due_links(self) -> Iterator[Link]:
        while self._has_room() and (link := self._next_link()):
            if link.url in self._tried_again or not self._sessions.is_repeat(link.url):
                self.in_flight += 1
                yield link

    def _next_link(self) -> Link | None:
        # Level by level under a depth limit, so that each page is reached by its shortest way.
        if self._next_level and not self.frontier and not self.in_flight:
            self._move_to_frontier(self._next_level)
        while self.frontier:
            taken = self.frontier.take()
            if not self.doubts.is_spent_filter(taken):
                self._in_doubt = False
                return taken
            self.doubts.add(taken)
        if self.reading_sitemap or (self.in_flight and not self._in_doubt):
            return None  # What is on its way may fill the frontier again.
        self._in_doubt = bool(link := self.doubts.take())
        if link or self.in_flight:
            return link
        if self._put_off:
            self._move_to_frontier(self._put_off)
            return self.frontier.take()
        for link in self.doubts.give_up():
            if hash(urls.identity(link.url)) in self._vouched_for:
                self.frontier.add(Link(link.url, link.anchor))
            else:
                self._skip(ENDLESS, link.url)
        return self.frontier.take() if self.frontier else None

    def _move_to_frontier(self, links: list[Link]) -> None:
        while links:
            self.frontier.add(links.pop())

    def _has_room(self) -> bool:
        return self.in_flight < self._window and not self._is_spent()

    def _is_spent(self) -> bool:
        limit = self._arguments.limit
        return limit is not None and self.pages + self.in_flight >= limit
