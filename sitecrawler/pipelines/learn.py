"""The first pipeline: holds a sample of each page type, learns or repairs its model, and lets it go."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitecrawler import outcome
from sitecrawler.items import PageItem, Record
from sitecrawler.page import PageRefused
from sitecrawler.pipelines import repair_notes
from sitecrawler.pipelines.job import Job
from sitecrawler.pipelines.keeper import Keeper
from sitecrawler.pipelines.memory import Unreadable
from sitecrawler.pipelines.processor import NotARow
from sitecrawler.template import Options, Sampler, SiteModel
from sitecrawler.template.repair.watch import Watch

UNREADABLE = "shows none of its former content"
_BLOCKED = 0.1  # Unreadable pages for each one that was read. A few are items that were withdrawn.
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
        self.keeper = Keeper(crawler, job, options)
        self._memory = memory = self.keeper.memory
        saved = memory.load(options)  # Also when relearning: what cannot be read is never overwritten.
        self._relearn = job.arguments.relearn
        self.model = saved if saved and not self._relearn else SiteModel(options)
        self._pages_behind = _pages_behind(saved) if saved else 0
        self._saved_state = _state(self.model)
        self._save_note = f"Model: reused from {memory.location}" if self.model.types else None
        overrides = job.site.overrides
        self._undo = overrides.undoing(self.model.columns) if overrides else None
        self._watch = Watch(
            self.model, self._known, cards=job.arguments.emit == "cards", is_wanted=overrides.is_wanted
        )
        self._sampler = Sampler(self.model, self._watch)
        self._unreadable = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls(crawler)
        crawler.signals.connect(pipeline._spider_closed, signals.spider_closed)
        return pipeline

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        try:
            is_held = self._sampler.hold(page := item.page)
        except PageRefused as refusal:
            outcome.skip(self._crawler, str(refusal), page.url)
            raise Unreadable(str(refusal)) from None
        if is_held:
            self._crawler.stats.set_value(outcome.HELD, self._sampler.held)
            raise NotARow("held for the sample")
        if not self._sampler.admit(page):
            self._unreadable += 1
            outcome.skip(self._crawler, UNREADABLE, page.url)
            raise Unreadable(UNREADABLE)
        self.keeper.saw(page, self._watch)
        return item

    def release(self, closing: bool) -> Iterator[PageItem]:
        if not (self._sampler.held if closing else self._sampler.ready):
            return
        outcome.enter_phase(self._crawler, "learning")
        try:
            for page in self._sampler.release(everything=closing):
                if not self._relearn:
                    self._save_if_changed()
                outcome.enter_phase(self._crawler, "extracting")
                yield PageItem(page)
        except Exception as error:
            outcome.fail(self._crawler, f"Learning failed: {error!r}.")
            raise
        self._crawler.stats.set_value(outcome.HELD, self._sampler.held)

    def close_spider(self) -> None:
        """Before the signal that the spider has closed, whose listeners then find the notes."""
        self._sampler.relearner.retire()
        if not self._relearn:
            self._save_if_changed()
        self._tell_repairs()

    def _known(self, url: str) -> Record | None:
        record = self._memory.last_record(url)
        return self._undo(record) if record and self._undo else record

    def _save_if_changed(self) -> None:
        if (state := _state(self.model)) == self._saved_state:
            return
        self._saved_state, location = state, self._memory.location
        try:
            self._memory.save(self.model, "repaired" if self._is_repaired else "learned")
            self._save_note = f"Model: saved to {location}"
        except OSError as error:
            self._save_note = f"Model: not saved to {location}: {error.strerror or error}."

    @property
    def _is_repaired(self) -> bool:
        return any(repair.cause != "sample" for repair in self._sampler.relearner.repairs)

    def _tell_repairs(self) -> None:
        crawler = self._crawler
        if self._is_repaired:
            crawler.stats.set_value(outcome.REPAIRED, True)
        for message in repair_notes.repaired(self._sampler.relearner.repairs):
            outcome.note(crawler, message)
        for message in repair_notes.not_repaired(self._watch.losses(self._is_repaired)):
            outcome.warn(crawler, message)
        if self._unreadable >= max(1, _BLOCKED * self._watch.pages.total()):
            crawler.stats.set_value(outcome.PARTIAL, True)  # What stood in for the pages hid their links too.
            outcome.warn(crawler, repair_notes.unreadable(self._unreadable))

    def _spider_closed(self, reason: str) -> None:
        crawler = self._crawler
        kinds = [each for each in self.model.types if each.kind != "hub"]
        sizes = Counter(each.kind for each in kinds if each.short for _ in range(each.sample_size))
        if short := [f"{size} {kind}" for kind, size in sizes.items()]:
            outcome.note(
                crawler,
                f"Learned from a short sample ({', '.join(short)} pages); a crawl that finds more relearns.",
            )
        if self._relearn and self.model.types:
            is_full = any(not each.short for each in kinds)
            trusted = (
                reason == "finished" and kinds and (is_full or not crawler.stats.get_value(outcome.PARTIAL))
            )
            if trusted or _pages_behind(self.model) >= self._pages_behind:
                self._save_if_changed()
            else:
                location = self._memory.location
                self._save_note = f"Model: kept {location}, learned from more pages than this crawl saw."
        if self._save_note:
            outcome.note(crawler, self._save_note)
        if self._is_repaired and (earlier := getattr(self._memory, "earlier", None)):
            outcome.note(crawler, f"The model from before the redesign is kept as {earlier}")
        if self.model.types:
            self.keeper.close(self._watch, reason)


def _state(model: SiteModel) -> list[object]:
    """Differs whenever the model has changed, and is cheaper than its JSON."""
    return [
        (t, t.short, len(t.profile.renamed), len(t.profile.tethers), len(t.card_profile.renamed))
        for t in model.types
    ]


def _pages_behind(model: SiteModel) -> int:
    """Hubs do not count: any number of them makes up for no detail page."""
    return sum(page_type.sample_size for page_type in model.types if page_type.kind != "hub")
