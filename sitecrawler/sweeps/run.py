"""One sweep of one site, from its locks to its last commit. A worker and `scrapy sweep` both run this."""

import json
import logging
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Literal

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from sitecrawler import outcome
from sitecrawler.outcome import InputError
from sitecrawler.pipelines.apply import HUB, ApplyPipeline
from sitecrawler.sweeps.coverage import Coverage, Verdict
from sitecrawler.sweeps.engine import run_spider
from sitecrawler.sweeps.job import Job, site_settings
from sitecrawler.sweeps.ledger import Ledger
from sitecrawler.sweeps.memory import StoreMemory
from sitecrawler.sweeps.publishing import Publication
from sitecrawler.sweeps.samples import store_samples
from sitecrawler.sweeps.spider import SweepSpider
from sitecrawler.sweeps.store import Store, StoreError, Sweep
from sitecrawler.sweeps.visits import digest_of

logger = logging.getLogger(__name__)

# The lock of a process that was killed just now may take a moment to go.
LOCK_SECONDS = 1
# What decides a page's record, apart from the page and the model.
_SHAPING_KEYS = ("rename", "drop", "order", "delimiters", "pin")
_SHAPING_ARGUMENTS = ("emit", "render")
_SHAPING_SETTINGS = ("LEARNER", "SAMPLE_SIZE", "RNN_THRESHOLD", "TEXT_METHOD")


def take_locks(
    store: Store, site: str, hosts: Collection[str], patience: float = LOCK_SECONDS
) -> Literal["site", "host"] | None:
    """Which lock another sweep holds, if any."""
    if not store.database.lock(f"site {site}", patience):
        return "site"
    return None if store.lock_hosts(hosts) else "host"


def run_sweep(store: Store, job: Job, sweep: Sweep, settings: Settings) -> Sweep:
    """Runs or resumes a sweep whose locks are held. After a StoreError it is left to be resumed."""
    sweep.starts += 1
    store.update(sweep, "starts")
    ledger = Ledger(store, sweep, _recipe(job, settings))
    coverage = Coverage(
        ledger,
        cards=str(job.site.arguments.get("emit")).strip().lower() == "cards",
        is_saved=not job.hosts,
        accepts_losses=job.accepts_losses,
    )
    memory = StoreMemory(ledger)
    attributes = {"name": job.name, "site": job.site, "custom_settings": job.site.settings}
    attributes |= {"ledger": ledger, "coverage": coverage, "memory": memory}
    try:
        crawler = run_spider(type("NamedSweepSpider", (SweepSpider,), attributes), settings, {"FEEDS": {}})
    except InputError as error:
        return fail(store, sweep, str(error))
    except StoreError:
        raise
    except Exception as error:
        logger.exception("Cannot start the crawl")
        return fail(store, sweep, f"Cannot start the crawl: {error!r}.")
    if coverage.store_error:
        raise coverage.store_error
    ledger.commit()
    return _conclude(crawler, ledger, coverage, memory)


def fail(store: Store, sweep: Sweep, error: str) -> Sweep:
    failed = replace(sweep, status="failed", error=error, ended=datetime.now(UTC), delivery="due")
    with store.database.transaction():
        store.clear_journal(sweep.site)
        store.update(failed)
    return failed


def _conclude(crawler: Crawler, ledger: Ledger, coverage: Coverage, memory: StoreMemory) -> Sweep:
    store, stat, skipped = ledger.store, crawler.stats.get_value, outcome.skipped(crawler)
    previous = store.latest(ledger.site)
    sweep = replace(ledger.sweep, pages=stat(outcome.PAGES, 0), rows=len(ledger.records))
    sweep.unchanged = sum(
        v.news in {"same", "touched"} and v.digest is not None for v in ledger.visits.values()
    )
    sweep.warnings = list(stat(outcome.WARNINGS, []))
    if error := stat(outcome.ERROR):
        return fail(store, sweep, error)
    verdict = coverage.verdict(skipped, is_recast=bool(previous and previous.recipe != sweep.recipe))
    if verdict.error:
        return fail(store, sweep, verdict.error)
    pipeline = crawler.get_item_pipeline(ApplyPipeline)
    assert pipeline
    sweep.columns, sweep.dropped = pipeline.columns, pipeline.overrides.dropped_keys
    sweep.notes = [note for note in stat(outcome.NOTES, []) if note not in sweep.warnings]
    _describe(sweep, crawler, verdict, coverage)
    if ledger.resumed:
        sweep.notes.insert(0, f"Resumed, with {ledger.resumed:,} pages already fetched.")
    sweep.status, sweep.delivery = "complete" if verdict.is_complete else "partial", "due"
    with store.database.transaction():
        if memory.has_replaced_a_type:  # The next sweep reads the pages that only the old one has read.
            ledger.outdate_pages()
        Publication(ledger, sweep, previous).publish(verdict)
        store_samples(store, sweep.site, crawler)
        sweep.model, sweep.ended = memory.publish(), datetime.now(UTC)
        store.clear_journal(sweep.site)
        store.update(sweep)
    return sweep


def _describe(sweep: Sweep, crawler: Crawler, verdict: Verdict, coverage: Coverage) -> None:
    for reason, count in outcome.skipped(crawler).items():
        if reason != HUB:
            example = crawler.stats.get_value(outcome.EXAMPLE + reason)
            sweep.notes.append(f"Skipped {count:,}: {reason}, such as {example}")
    if verdict.left_out:
        sweep.notes.append(
            f"Records that are no longer rows, although not removed: {len(verdict.left_out):,}."
        )
    kept = f" Records kept from earlier sweeps: {verdict.kept:,}." if verdict.kept else ""
    if coverage.has_failures() or (verdict.kept and not (coverage.is_limited or coverage.has_given_up)):
        sweep.warnings.append(f"Some pages could not be read, so only a 404 or 410 counts as removed.{kept}")
    elif not verdict.is_complete:
        sweep.notes.append(f"Stopped at a limit, so only a 404 or 410 counts as removed.{kept}")


def _recipe(job: Job, settings: Settings) -> str:
    own = site_settings(job.site, settings)
    parts = [
        version("sitecrawler"),
        [job.site.table.get(key) for key in _SHAPING_KEYS],
        [str(job.site.arguments.get(name)).lower() for name in _SHAPING_ARGUMENTS],
        [str(own.get(f"SITECRAWLER_{name}")) for name in _SHAPING_SETTINGS],
    ]
    return digest_of(json.dumps(parts, sort_keys=True, default=str))
