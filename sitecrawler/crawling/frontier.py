"""The links that wait to be fetched, in an order that gives the learner good samples early.

Links are grouped by the shape of their URL, and the shapes take turns. A shape's turns come more often
when many of its links wait and when its pages hold text rather than links: both are marks of detail
pages. Within a shape the order is a fixed shuffle, so that a sample is not one category's first hundred.
"""

import heapq
import math
import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

from sitecrawler.crawling import urls
from sitecrawler.page import Page

# Filters combine into endless shapes; past this many, new ones share one turn.
MAX_SHAPES = 200
# A shape is judged by its first pages only, since judging costs a pass over each.
PAGES_TO_JUDGE = 10
# Even pure lists of links get turns: they lead to the variety.
MIN_TEXT_SHARE = 0.1


class Link(NamedTuple):
    url: str
    anchor: str = ""
    referrer: str | None = None
    depth: int = 0
    from_copy: bool = False
    forwards: int = 0


@dataclass(slots=True)
class _Shape:
    waiting: list[tuple[int, Link]] = field(default_factory=list)
    text_shares: list[float] = field(default_factory=list)
    next_turn: float = 0

    def pause(self) -> float:
        share = sum(self.text_shares) / len(self.text_shares) if self.text_shares else 0.5
        return 1 / (max(share, MIN_TEXT_SHARE) ** 2 * math.sqrt(len(self.waiting) + 1))


class Frontier:
    def __init__(self) -> None:
        self._shapes: dict[str, _Shape] = {}
        self._turns: list[tuple[float, str]] = []
        self._now = 0.0
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def add(self, link: Link) -> None:
        name = urls.shape(link.url)
        if name not in self._shapes and len(self._shapes) >= MAX_SHAPES:
            name = ""
        shape = self._shapes.get(name) or self._shapes.setdefault(name, _Shape())
        if not shape.waiting:
            heapq.heappush(self._turns, (max(shape.next_turn, self._now), name))
        heapq.heappush(shape.waiting, (zlib.crc32(link.url.split("/", 3)[3].encode()), link))
        self._size += 1

    def take(self) -> Link:
        self._now, name = heapq.heappop(self._turns)
        shape = self._shapes[name]
        _, link = heapq.heappop(shape.waiting)
        if shape.waiting:
            shape.next_turn = self._now + shape.pause()
            heapq.heappush(self._turns, (shape.next_turn, name))
        self._size -= 1
        return link

    def measure(self, url: str, page: Page) -> float | None:
        """How much of the page that a link led to is text outside links, while its shape is being judged."""
        shape = self._shapes.get(urls.shape(url))
        if not shape or len(shape.text_shares) >= PAGES_TO_JUDGE:
            return None
        plain = sum(len(text.text) for text in page.texts if not text.link)
        return plain / max(sum(len(text.text) for text in page.texts), 1)

    def judge(self, url: str, text_share: float) -> None:
        shape = self._shapes.get(urls.shape(url))
        if shape and len(shape.text_shares) < PAGES_TO_JUDGE:
            shape.text_shares.append(text_share)
