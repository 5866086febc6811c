"""The first pipeline: holds a sample of each page type, learns its start delimiters, and lets it go."""

from collections.abc import Iterator
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitecrawler import outcome
from sitecrawler.items import PageItem
from sitecrawler.pipelines.file_memory import FileMemory
from sitecrawler.pipelines.job import Job
from sitecrawler.pipelines.memory import Memory
from sitecrawler.pipelines.processor import NotARow
from sitecrawler.sites import data_dir
from sitecrawler.template import Options, Sampler, SiteModel

_OPTIONS = {"learner": str, "sample_size": int, "rnn_threshold": float, "text_method": str}


def read_options(settings: BaseSettings, delimiters: tuple[str, ...] = ()) -> Options:
    chosen: dict[str, Any] = {}
    for name, kind in _OPTIONS.items():
        setting = f"SITECRAWLER_{name.upper()}"
        try:
            if (value := settings.get(setting)) is not None:
                chosen[name] = kind(value)
        except (ValueError, TypeError):
            wanted = "a whole number" if kind is int else "a number"
            raise outcome.InputError(f"{setting} must be {wanted}, not {value!r}.") from None
    try:
        return Options(**chosen, delimiters=delimiters)
    except ValueError as error:
        raise outcome.InputError(str(error)) from None


class LearnPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        job = Job.of(crawler.spider)
        options = read_options(crawler.settings, job.site.delimiters)
        self._memory: Memory = getattr(crawler.spider, "memory", None) or FileMemory(
            data_dir(crawler.settings), job.name, job.source, options
        )
        saved = self._memory.load(options)  # Also when relearning: what cannot be read is never overwritten.
        self._pages_behind = _pages_behind(saved) if saved else 0
        self._relearn = job.arguments.relearn
        self.model = saved if saved and not self._relearn else SiteModel(options)
        self._sampler = Sampler(self.model)
        self._learned = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls(crawler)
        crawler.signals.connect(pipeline._spider_closed, signals.spider_closed)
        return pipeline

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem) and self._sampler.hold(item.page):
            self._crawler.stats.set_value(outcome.HELD, self._sampler.held)
            raise NotARow("held for the sample")
        return item

    def release(self, closing: bool) -> Iterator[PageItem]:
        if not (self._sampler.held if closing else self._sampler.ready):
            return
        outcome.enter_phase(self._crawler, "learning")
        try:
            for page in self._sampler.release(everything=closing):
                outcome.enter_phase(self._crawler, "extracting")
                yield PageItem(page)
        except Exception as error:
            outcome.fail(self._crawler, f"Learning failed: {error!r}.")
            raise
        self._learned = True
        self._crawler.stats.set_value(outcome.HELD, self._sampler.held)

    def _spider_closed(self, reason: str) -> None:
        crawler, stats = self._crawler, self._crawler.stats
        kinds = [each for each in self.model.types if each.kind != "hub"]
        if short := [f"{each.sample_size} {each.kind}" for each in kinds if each.short]:
            outcome.note(
                crawler, f"Learned from a short sample ({', '.join(short)} pages); the next crawl relearns."
            )
        if not self._learned:
            if self.model.types:
                outcome.note(crawler, f"Model: reused {self._memory.location}")
            return
        left_out = stats.get_value(outcome.PARTIAL)
        as_asked = self._relearn and any(not each.short for each in kinds)
        trusted = reason == "finished" and kinds and (as_asked or not left_out)
        if _pages_behind(self.model) < self._pages_behind and not trusted:
            outcome.note(
                crawler,
                f"Model: kept {self._memory.location}, which was learned from more pages than this crawl saw.",
            )
            return
        try:
            self._memory.save(self.model, "learned")
            outcome.note(crawler, f"Model: saved to {self._memory.location}")
        except OSError as error:
            outcome.note(crawler, f"Model: not saved to {self._memory.location}: {error.strerror or error}.")


def _pages_behind(model: SiteModel) -> int:
    """Hubs do not count: any number of them makes up for no detail page."""
    return sum(page_type.sample_size for page_type in model.types if page_type.kind != "hub")
