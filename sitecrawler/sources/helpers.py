"""Other processes that read saved pages ahead of the crawl, which would otherwise use one core.

A helper does with a page just what the crawl is about to, and sends back what the page and the model then
remember. So the rows are the same with any number of helpers, and what one fails at is simply done later.
"""

import gc
import logging
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from sitecrawler.crawling.foresight import read_ahead
from sitecrawler.page import GC_THRESHOLD, Page
from sitecrawler.record import Record
from sitecrawler.sources.entries import Entry
from sitecrawler.template import Options, SiteModel
from sitecrawler.template.page_type import PageType

logger = logging.getLogger(__name__)
Opened = tuple[Entry, Page | Exception]

MOST_CORES = 4  # Unless the user says otherwise. More would wait for the crawl to write their rows.
_FEWEST_PAGES = 400  # With fewer, helpers would save less than their start-up costs.
# A message takes time whatever its size, and a page waits in memory until its batch is done.
_BATCH_PAGES, _BATCH_CHARACTERS = 64, 1_500_000
_BATCHES_AHEAD = 2  # For each helper.


class _Findings(NamedTuple):
    answers: dict[str, Any]
    likeness: list[float]
    """To each of the model's types."""
    reader: int
    """The number of the type that read the rows."""
    rows: list[Record]


class _Batch(NamedTuple):
    items: list[Opened]
    pages: list[Page]
    types: list[PageType]
    findings: Future[list[_Findings | None]]


class Helpers:
    def __init__(self, model: SiteModel, cores: int, cards: bool) -> None:
        """With 0 `cores`, as many as the machine allows."""
        self._model, self._cores, self._cards = model, cores, cards
        self._types: list[PageType] = []
        self._json = ""
        self._pool: Any = None
        self._warm_up: Future[int] = Future()

    def ahead(self, items: Iterator[Opened]) -> Iterator[Opened]:
        """The same items in the same order, with their pages read."""
        for number, item in enumerate(items):
            yield item
            if number + item[0].after >= _FEWEST_PAGES:
                self._start()  # As a rule long before the first sample is learned.
                break
        waiting: deque[_Batch] = deque()
        try:
            for item in items:
                if self._pool and self._model.types and self._warm_up.done():
                    waiting.append(self._send(item, items))
                    if len(waiting) > _BATCHES_AHEAD * self._cores:
                        yield from self._receive(waiting.popleft())
                else:
                    yield from self._receive_all(waiting)
                    yield item
            yield from self._receive_all(waiting)
        finally:
            self._stop()

    def _start(self) -> None:
        from loky import ProcessPoolExecutor, cpu_count

        self._cores = self._cores or min(cpu_count(), MOST_CORES)
        if self._cores > 1:
            with suppress(OSError, NotImplementedError, AssertionError):  # Some systems allow none.
                safe = {"PYTHONSAFEPATH": "1"}  # Or they would import the user's files for modules.
                pool = ProcessPoolExecutor(self._cores, initializer=_begin, initargs=(os.getpid(),), env=safe)
                with _interrupts_held():
                    self._warm_up = pool.submit(int)
                self._pool = pool

    def _stop(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def _receive_all(self, waiting: deque[_Batch]) -> Iterator[Opened]:
        while waiting:
            yield from self._receive(waiting.popleft())

    def _send(self, first: Opened, rest: Iterator[Opened]) -> _Batch:
        items, pages, size = [], [], 0
        for item in chain([first], rest):
            items.append(item)
            if isinstance(page := item[1], Page):
                pages.append(page)
                size += len(page.html)
            if len(items) == _BATCH_PAGES or size >= _BATCH_CHARACTERS:
                break
        if self._types != self._model.types:
            self._types, self._json = list(self._model.types), self._model.to_json()
        try:
            findings = self._pool.submit(_read, self._json, self._model.options, self._cards, pages)
        except BrokenExecutor as error:
            (findings := Future()).set_exception(error)
        return _Batch(items, pages, self._types, findings)

    def _receive(self, batch: _Batch) -> list[Opened]:
        try:
            findings = batch.findings.result()
        except Exception as error:
            if self._pool:
                logger.info("Going on with one core: %r", error)
            self._stop()
            return batch.items
        for page, found in zip(batch.pages, findings, strict=True):
            if found:
                page.answers = found.answers
                likeness = dict(zip(batch.types, found.likeness, strict=True))
                self._model.recall(page, likeness, {(batch.types[found.reader], self._cards): found.rows})
        return batch.items


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Processes that start meanwhile inherit this, and so Ctrl-C cannot break their start-up."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # The pool would start it, and that lifts the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin(crawl: int) -> None:
    def die_with_crawl() -> None:
        while os.getppid() == crawl:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The crawl decides.
    threading.Thread(target=die_with_crawl, daemon=True).start()
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)


_load = lru_cache(maxsize=1)(SiteModel.from_json)


def _read(json: str, options: Options, cards: bool, pages: list[Page]) -> list[_Findings | None]:
    model = _load(json, options)
    return [_findings(model, page, cards) for page in pages]


def _findings(model: SiteModel, page: Page, cards: bool) -> _Findings | None:
    if not (page_type := read_ahead(model, page, cards)):
        page.unload()
        return None
    likeness, rows = list(model.likeness(page).values()), model.read(page, page_type, cards=cards)
    return _Findings(page.answers, likeness, model.types.index(page_type), rows)
