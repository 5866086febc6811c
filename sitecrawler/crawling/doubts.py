"""The links that may be a trap's: those of pages with nothing new, and filters that keep giving such pages.

They wait until nothing else does. Each family is then followed for as long as it leads to something, so
a link is given up only when the last few hundred like it were barren.
"""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator

from sitecrawler.crawling.frontier import Link

# Half a year of empty days in each direction of a calendar, or sixteen years of months.
PATIENCE = 400
# A filter is doubted once this many of its views in a row were barren, and only on top of other filters.
BARREN_VIEWS = 10
_FEWEST_PARAMETERS = 3
ENDLESS = "one of endless links that show nothing new"
# Numbers this close may be steps through a list or a calendar.
_LONGEST_STEP = 50

_NUMBERED = re.compile(r"(https?://[^/]+/\D*)(\d{1,18})(\D*)")
_DATE_OR_PAGE = re.compile(
    r"page|offset|start|date|day|week|month|year|calendar|&"
    r"|(?<!\d)((19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?|[12]\d{8}0+)(?!\d)",
    re.IGNORECASE,
)
_PAGING = re.compile(r"page|^(p|pg|pn|start|offset|from|skip|cursor)$", re.IGNORECASE)


class Doubts:
    def __init__(self, family_of: Callable[[str], str]) -> None:
        self.patience: float = PATIENCE
        self._family_of = family_of
        self._waiting: dict[str, deque[Link]] = {}
        self._tries: Counter[str] = Counter()
        self._barren_views: Counter[frozenset[str]] = Counter()
        self._size = 0
        self.are_followed = False

    def __len__(self) -> int:
        return self._size

    def add(self, link: Link) -> None:
        self._waiting.setdefault(self._family_of(link.url), deque()).append(link)
        self._size += 1

    def take(self) -> Link | None:
        """Families take turns, and within one the nearest link goes first."""
        family = next((name for name in self._waiting if self._tries[name] < self.patience), None)
        if family is None:
            return None
        links = self._waiting.pop(family)
        if len(links) > 1:
            self._waiting[family] = links
        self._tries[family] += 1
        self.are_followed = True
        self._size -= 1
        return links.popleft()

    def note(self, link: Link, fruitful: bool) -> None:
        """A fruitful page renews the patience with its own family, and with the one that led to it."""
        if step := _filter_step(link):
            self._barren_views[step] = 0 if fruitful else self._barren_views[step] + 1
        if fruitful and self._tries:
            for url in filter(None, (link.url, link.referrer)):
                self._tries.pop(self._family_of(url), None)

    def is_spent_filter(self, link: Link) -> bool:
        return bool(self._barren_views) and self._barren_views[_filter_step(link)] >= BARREN_VIEWS

    def give_up(self) -> Iterator[Link]:
        while self._waiting:
            yield from self._waiting.popitem()[1]
        self._size = 0


def is_item_number(link: Link) -> bool:
    """Whether a link names a page by one number, which is no date, no page of a list and no next step."""
    own = _NUMBERED.fullmatch(link.url)
    if not own or _DATE_OR_PAGE.search(link.url, link.url.index("/", len("https://"))):
        return False
    before = _NUMBERED.fullmatch(link.referrer or "")
    is_same_list = before and before.group(1, 3) == own.group(1, 3)
    return not (before and is_same_list and abs(int(before[2]) - int(own[2])) <= _LONGEST_STEP)


def _filter_step(link: Link) -> frozenset[str]:
    """The parameters that a link sets on a view of its own page, unless it only turns the page."""
    path, _, query = link.url.partition("?")
    if query.count("&") + 1 < _FEWEST_PARAMETERS or not (link.referrer or "").startswith(f"{path}?"):
        return frozenset()
    before = (link.referrer or "").partition("?")[2].split("&")
    names = {pair.partition("=")[0] for pair in set(query.split("&")).difference(before)}
    return frozenset(name for name in names if not _PAGING.search(name))
