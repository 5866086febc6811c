"""The crawl's plan, for a spider that does not read every page that it counts."""

from typing import Any

from sitecrawler.crawling.copies import Copies
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.links import Outlinks
from sitecrawler.crawling.plan import Plan
from sitecrawler.page import Page


class _DigestCopies(Copies):
    """Goes by the digest of a page's bytes, which is known for the pages that are skipped too."""

    def __init__(self) -> None:
        self._first: dict[str | None, str] = {}
        self._original = ""

    def meet(self, digest: str | None, url: str) -> None:
        self._original = self._first.setdefault(digest, url)

    def is_copy(self, page: Page) -> bool:
        return self._original != page.url

    def is_echo(self, page: Page, came_by: Link) -> bool:
        return self.is_copy(page) and (came_by.from_copy or self._original == came_by.referrer)


class SweepPlan(Plan):
    _copies: _DigestCopies

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._copies = _DigestCopies()
        self.followed: Outlinks | None = None
        """All the links of the page that was met last, if they were followed."""

    def meet(self, digest: str | None, url: str) -> None:
        """Called for each page, before it is read or skipped."""
        self._copies.meet(digest, url)
        self.followed = None

    def follow(self, page: Page, came_by: Link, encoding: str) -> None:
        self.followed = self.outlinks(page, came_by, encoding, every=True)
        self.follow_links(self.followed, came_by)

    def recall(self, page: Page, came_by: Link) -> None:
        """Judges a page from the journal again, so that later pages are compared with it as they were."""
        self.repetition(page, came_by)
        self.outlinks(page, came_by, "utf-8")
