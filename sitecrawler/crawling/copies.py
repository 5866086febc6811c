"""Pages that come again, to the letter, at another address.

A relative link on a server that answers every path makes such copies without end: /shop/, /shop/shop/...
And a notice in words that walls.py does not know still gives itself away by standing at many addresses.
"""

from sitecrawler.crawling.frontier import Link
from sitecrawler.page import Page

ECHO = "the same page under a longer address"
STOCK = "one and the same page at many addresses"
# An item may be filed under a few addresses.
MOST_ADDRESSES = 5


class Copies:
    def __init__(self) -> None:
        self._first_at: dict[int, str] = {}

    def is_copy(self, page: Page) -> bool:
        url = page.url or ""
        return self._first_at.setdefault(hash(page.html), url) != url

    def is_echo(self, page: Page, came_by: Link) -> bool:
        """A copy that its original, or another copy, has grown a link to. Two items may well look alike."""
        if not self.is_copy(page):
            return False
        first = self._first_at[hash(page.html)]
        return (came_by.from_copy or came_by.referrer == first) and _parts(came_by.url) > _parts(first)


def _parts(url: str) -> int:
    return sum(map(url.count, "/?&"))
