"""Pages that come again, to the letter, at another address.

A relative link on a server that answers every path makes such copies without end: /shop/, /shop/shop/...
"""

from sitecrawler.crawling.frontier import Link
from sitecrawler.page import Page

COPY = "a copy of another page"


class Copies:
    def __init__(self) -> None:
        self._first_at: dict[int, str | None] = {}

    def is_copy(self, page: Page) -> bool:
        return self._first_at.setdefault(hash(page.html), page.url) != page.url

    def is_echo(self, page: Page, came_by: Link) -> bool:
        """A copy that came from its own original or from another copy. Two items may well look alike."""
        return self.is_copy(page) and (
            came_by.from_copy or self._first_at[hash(page.html)] == came_by.referrer
        )
