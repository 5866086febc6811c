"""Chooses a crawl's memory, and keeps its journal."""

from datetime import UTC, datetime
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from sitecrawler import outcome
from sitecrawler.page import Page
from sitecrawler.pipelines.file_memory import FileMemory
from sitecrawler.pipelines.fill import Fill
from sitecrawler.pipelines.job import Job
from sitecrawler.pipelines.journal import FOLDER, Crawl, Journal, type_key
from sitecrawler.pipelines.memory import Memory
from sitecrawler.record import Record
from sitecrawler.sites import data_dir
from sitecrawler.template import Options
from sitecrawler.template.repair.watch import Watch

SAMPLES_ONLY = "samples"
"""The journal of a spider with a memory of its own, which keeps the rows and the history there."""


class Keeper:
    def __init__(self, crawler: Crawler, job: Job, options: Options) -> None:
        self._crawler, self._overrides = crawler, job.site.overrides
        folder, stem = data_dir(crawler.settings), job.file_stem(options)
        supplied: Memory | None = getattr(crawler.spider, "memory", None)
        if not hasattr(supplied, "last_record"):  # A user's spider may mean something else by the name.
            supplied = None
        # A card and a page are different rows for one URL.
        journal = SAMPLES_ONLY if supplied else "cards" if job.arguments.emit == "cards" else "pages"
        self.journal_path = folder / FOLDER / stem / f"{journal}.json"
        self._journal = self._read(job)
        self._keeps_rows = not supplied
        self.fill = Fill()
        self.memory = supplied or FileMemory(
            folder / "models" / f"{stem}.json", self.journal_path.parent, self._journal
        )
        crawler.signals.connect(self._item_scraped, signals.item_scraped)

    def saw(self, page: Page, watch: Watch) -> None:
        if page_type := watch.model.type_of(page):
            rows = watch.fields_read(page, page_type)
            self._journal.add_page(
                page, page_type, watch.pages[page_type], len(rows[0].fields) if rows else 0
            )

    def remember(self, record: Record) -> None:
        """Before a project's own pipelines have it, since they may change it into anything."""
        if self._keeps_rows:
            self._journal.add_row(record)

    def close(self, watch: Watch, reason: str) -> None:
        if self._keeps_rows and watch.pages:
            self._journal.pages = {type_key(page_type): count for page_type, count in watch.pages.items()}
        crawl = self._crawl(watch, reason) if self._keeps_rows else None
        try:
            self._journal.write(self.journal_path, watch.model, crawl)
        except OSError as error:
            outcome.note(self._crawler, f"Not saved: {self.journal_path}: {error.strerror or error}.")

    def _read(self, job: Job) -> Journal:
        try:
            return Journal.read(self.journal_path)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError) as error:  # The model is enough to crawl with.
            outcome.note(self._crawler, f"{self.journal_path} is started afresh: {error}.")
        return Journal(job.name, job.source)

    def _item_scraped(self, item: Any) -> None:
        if isinstance(item, Record):
            self.fill.add(item)

    def _crawl(self, watch: Watch, reason: str) -> Crawl:
        get, fill = self._crawler.stats.get_value, self.fill
        columns = fill.columns([] if watch.cards else self._overrides.columns(watch.model.columns))
        warnings = [*get(outcome.WARNINGS, []), *filter(None, [get(outcome.ERROR)])]
        return Crawl(
            ended=datetime.now(UTC).isoformat(timespec="seconds"),
            rows=fill.rows,
            filled={column: fill.filled[column] for column in columns},
            is_complete=reason == "finished" and not get(outcome.PARTIAL) and not get(outcome.WAITING),
            is_repaired=bool(get(outcome.REPAIRED)),
            notes=[note for note in get(outcome.NOTES, []) if note not in warnings],
            warnings=warnings,
            skipped=outcome.skipped(self._crawler),
        )
