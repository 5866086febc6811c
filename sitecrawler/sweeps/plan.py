"""The crawl's plan, for a spider that does not read every page that it counts."""

from collections import Counter
from typing import Any

from sitecrawler.crawling.copies import ECHO, Copies
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.links import Outlinks
from sitecrawler.crawling.plan import Plan
from sitecrawler.page import Page


class _ToldCopies(Copies):
    """Is told each page's original, which may be one that was skipped."""

    original = ""

    def is_copy(self, page: Page) -> bool:
        self._first_at = {hash(page.html): self.original}
        return super().is_copy(page)


class SweepPlan(Plan):
    """Knows copies by the digest of their bytes, which the store has for the skipped pages too."""

    _copies: _ToldCopies

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._copies = _ToldCopies()
        self._originals: dict[str | None, str] = {}
        self._copies_of: Counter[str | None] = Counter()
        self._digest: str | None = None
        self.followed: Outlinks | None = None
        """All the links of the page that was met last, if they were followed."""

    def meet(self, digest: str | None, url: str) -> None:
        """Called for each page, before it is read or skipped."""
        self._digest, self.followed = digest, None
        self._copies.original = self._originals.setdefault(digest, url)
        if self._copies.original != url:
            self._copies_of[digest] += 1

    def repetition(self, page: Page, came_by: Link) -> str | None:
        self._times_copied = Counter({hash(page.html): self._copies_of[self._digest] - 1})
        if (reason := super().repetition(page, came_by)) == ECHO:
            self._copies_of[self._digest] -= 1
        return reason

    def follow(self, page: Page, came_by: Link, encoding: str) -> None:
        self.followed = self.outlinks(page, came_by, encoding, every=True)
        self.follow_links(self.followed, came_by)

    def recall(self, page: Page, came_by: Link) -> None:
        """Judges a page from the journal again, so that later pages are compared with it as they were."""
        self.repetition(page, came_by)
        self.outlinks(page, came_by, "utf-8")
