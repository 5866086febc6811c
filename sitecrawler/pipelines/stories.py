"""Makes one record of an article that is split over numbered pages."""

from collections.abc import Iterator

from sitecrawler.article.parts import find_part, merge_parts
from sitecrawler.page import Page
from sitecrawler.record import Record

_MOST_STORIES = 1000  # Waiting for a part. Beyond that the oldest goes on as it is.


class Stories:
    """Keeps an article's parts until all that their pagers name have come, or the crawl ends."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Record]] = {}
        self._named: dict[str, set[str]] = {}
        self._whole: list[str] = []

    def hold(self, page: Page, record: Record) -> bool:
        if record.page_type != "article" or not (part := find_part(page)):
            return False
        parts = self._parts.setdefault(part.story, [])
        parts.append(record)
        named = self._named.setdefault(part.story, set())
        named.update(part.others)
        if named <= {each.url for each in parts}:
            self._whole.append(part.story)
        return True

    def release(self, closing: bool) -> Iterator[Record]:
        while self._whole or len(self._parts) > (0 if closing else _MOST_STORIES):
            story = self._whole.pop() if self._whole else next(iter(self._parts))
            self._named.pop(story, None)
            yield from merge_parts(self._parts.pop(story, []))
