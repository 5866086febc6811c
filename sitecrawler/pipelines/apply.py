"""The second pipeline: applies the model, and the user's overrides, to a page."""

from collections import Counter, deque
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

from scrapy.crawler import Crawler

from sitecrawler import outcome
from sitecrawler.items import PageItem, Record
from sitecrawler.page import Page
from sitecrawler.pipelines.job import Job
from sitecrawler.pipelines.learn import LearnPipeline
from sitecrawler.pipelines.processor import NotARow
from sitecrawler.pipelines.stories import Stories
from sitecrawler.template import SiteModel

HUB = "hub page, followed but not a row"
NO_CARDS = "no cards or table rows"
EMPTY = "no text on the page"


class ApplyPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        job = Job.of(crawler.spider)
        self._emit = job.arguments.emit
        self.overrides = job.site.overrides
        self._cards: deque[Record] = deque()
        self._stories = Stories()
        self._earlier_cards: set[int] = set()
        self._names_met: dict[str, None] = {}
        self._pins_met: set[str] = set()
        self._pages_pinned = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @cached_property
    def _learner(self) -> LearnPipeline:
        learner = self._crawler.get_item_pipeline(LearnPipeline)
        assert learner, "ApplyPipeline needs LearnPipeline before it"
        return learner

    @property
    def _model(self) -> SiteModel:
        return self._learner.model

    @property
    def columns(self) -> list[str]:
        """The fields of the table in order, before any that the sample did not show."""
        return self.overrides.columns(
            self._model.card_columns if self._emit == "cards" else self._model.columns
        )

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        page = item.page
        if self._emit == "cards":
            self._queue_cards(page)
            raise NotARow("its cards follow")
        record = self._model.record(page)
        if not (record.fields or record.text or record.links or record.metadata or page.brief.texts):
            raise self._skipped(EMPTY, page)
        if record.page_type == "hub" and self._emit != "all":
            raise self._skipped(HUB, page)
        record = self._finished(record, page)
        if self._stories.hold(page, record):
            raise NotARow("joined with the article's other parts")
        return record

    def release(self, closing: bool) -> Iterator[Record]:
        while self._cards:
            yield self._cards.popleft()
        yield from self._stories.release(closing)

    def close_spider(self) -> None:
        if self._names_met and (names := self.overrides.unmatched(self._names_met)):
            outcome.note(self._crawler, f"sites.toml names fields that no page had: {', '.join(names)}.")
        if self._pages_pinned and (
            idle := [name for name in self.overrides.pins if name not in self._pins_met]
        ):
            outcome.warn(
                self._crawler, f"Not repaired: these pins in sites.toml select nothing: {', '.join(idle)}."
            )

    def _queue_cards(self, page: Page) -> None:
        """Sorted and filtered views show the same cards again. Equal cards on one page are all kept."""
        if not (cards := self._model.cards(page)):
            raise self._skipped(NO_CARDS, page)
        copies: Counter[int] = Counter()
        for card in cards:
            content = hash((card.url if card.url != page.url else None, card.title, repr(card.fields)))
            copies[content] += 1
            if (mark := hash((content, copies[content]))) in self._earlier_cards:
                outcome.skip(self._crawler, "card already seen on another page", page.url)
            else:
                self._earlier_cards.add(mark)
                self._cards.append(self._finished(card, None))

    def _finished(self, record: Record, page: Page | None) -> Record:
        self._names_met.update(dict.fromkeys(record.fields))
        if self.overrides:
            self.overrides.apply(record, page)
        if page and self.overrides.pins:  # A selector does not survive a redesign as a learned column does.
            self._pages_pinned += 1
            self._pins_met.update(self.overrides.pins_filled(record))
        self._learner.keeper.remember(record)
        return record

    def _skipped(self, reason: str, page: Page) -> NotARow:
        outcome.skip(self._crawler, reason, page.url)
        return NotARow(reason)
