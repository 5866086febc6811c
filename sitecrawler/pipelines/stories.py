"""Makes one record of an article that is split over numbered pages."""

import os
import pickle
import tempfile
from collections.abc import Iterator
from functools import cached_property
from typing import IO

from sitecrawler.article.parts import find_part, merge_parts
from sitecrawler.page import Page
from sitecrawler.record import Record


class Stories:
    """Keeps an article's parts until all that their pagers name have come, or the crawl ends.

    They wait in a temporary file, since a large site's first parts may all come before the second ones.
    """

    def __init__(self) -> None:
        self._parts: dict[str, dict[int, str | None]] = {}
        """For each story, its parts' addresses by their offsets in the file."""
        self._named: dict[str, set[str]] = {}
        self._whole: list[str] = []

    @cached_property
    def _spool(self) -> IO[bytes]:
        return tempfile.TemporaryFile()

    def hold(self, page: Page, record: Record) -> bool:
        if record.page_type != "article" or not (part := find_part(page)):
            return False
        parts = self._parts.setdefault(part.story, {})
        parts[self._spool.seek(0, os.SEEK_END)] = record.url
        pickle.dump(record, self._spool)
        named = self._named.setdefault(part.story, set())
        named.update(part.others)
        if named <= set(parts.values()):
            self._whole.append(part.story)
        return True

    def release(self, closing: bool) -> Iterator[Record]:
        while self._whole or (closing and self._parts):
            story = self._whole.pop() if self._whole else next(iter(self._parts))
            self._named.pop(story, None)
            yield from merge_parts(list(map(self._read, self._parts.pop(story, ()))))

    def _read(self, offset: int) -> Record:
        self._spool.seek(offset)
        record: Record = pickle.load(self._spool)
        return record
