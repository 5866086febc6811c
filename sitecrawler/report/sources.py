"""Finds what is known of a site: its sweeps in the store, or else the journal of its crawls."""

from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

from scrapy.settings import BaseSettings

from sitecrawler.crawling.start import find_start
from sitecrawler.feeds.cells import cell, headers
from sitecrawler.outcome import InputError
from sitecrawler.pipelines.job import name_and_source
from sitecrawler.pipelines.journal import FOLDER, Crawl, Journal
from sitecrawler.report.account import Account, Change, Run, examples_of
from sitecrawler.sites import data_dir
from sitecrawler.sweeps.store import Store, StoreError, Sweep
from sitecrawler.template import ModelError, Options, SiteModel

_MOST_RUNS = 52
_MOST_CHANGES = 200
_RECORDS_READ = 2000  # For examples.
_OWN_KEYS = ("title", "authors", "published", "text")

Journals = list[tuple[Path, Journal]]


def find_account(site: str, settings: BaseSettings, options: Options) -> Account:
    """`site` is a name, or the address or folder that was crawled. Sweeps say more, so they come first."""
    journals = _journals(data_dir(settings))
    own = _of_site(journals, site)
    known = {journal.name for _, journal in journals}
    try:
        if Store.exists(settings):
            with Store.open(settings) as store:
                known.update(swept := store.sites())
                if site in swept:
                    return _from_store(store, site, options)
    except StoreError as error:
        raise InputError(str(error)) from None
    if crawled := [(path, journal) for path, journal in own if journal.crawls]:
        return _from_journal(*crawled[0], options)
    choices = f" These have been: {', '.join(sorted(known))}." if known else ""
    raise InputError(f"That site has not been crawled or swept into {data_dir(settings)}.{choices}")


def _journals(folder: Path) -> Journals:
    """The newest first."""
    journals = []
    for path in (folder / FOLDER).glob("*/*.json"):
        if not path.name.startswith("model-"):
            with suppress(OSError, ValueError):  # The next crawl starts a damaged one afresh.
                journals.append((path.stat().st_mtime, path, Journal.read(path)))
    return [(path, journal) for _, path, journal in sorted(journals, key=lambda entry: -entry[0])]


def _of_site(journals: Journals, site: str) -> Journals:
    source = None
    with suppress(InputError):
        _, source = name_and_source(find_start(site))
    named = [(path, journal) for path, journal in journals if journal.name == site]
    return named or [(path, journal) for path, journal in journals if journal.source == source]


def _from_journal(path: Path, journal: Journal, options: Options) -> Account:
    model_path = path.parents[2] / "models" / f"{path.parent.name}.json"
    try:
        model = SiteModel.load(model_path, options) if model_path.exists() else SiteModel(options)
    except (ModelError, OSError) as error:
        raise InputError(str(error)) from None
    runs = [_crawl_run(number, crawl) for number, crawl in enumerate(journal.crawls, 1)][-_MOST_RUNS:]
    examples = examples_of(filter(None, map(journal.last_record, journal.rows)))
    return Account(journal.name, "crawl", runs, model, journal, examples)


def _crawl_run(number: int, crawl: Crawl) -> Run:
    status = "failed" if not crawl.rows else "complete" if crawl.is_complete else "partial"
    time = datetime.fromisoformat(crawl.ended)
    return Run(
        number,
        time,
        status,
        crawl.rows,
        crawl.filled,
        crawl.is_repaired,
        crawl.notes,
        crawl.warnings,
        crawl.skipped,
    )


def _from_store(store: Store, site: str, options: Options) -> Account:
    versions = store.model_versions(site)
    repaired = {version.sweep for version in versions if version.reason == "repaired"}
    sweeps = store.sweeps(site, _MOST_RUNS)
    runs = [_sweep_run(sweep, sweep.number in repaired) for sweep in sweeps]
    latest = store.latest(site)
    model = store.model(site, latest.model, options) if latest and latest.model else SiteModel(options)
    examples = examples_of(islice(store.records(site, latest.number), _RECORDS_READ)) if latest else {}
    changes: list[Change] = []
    for sweep in reversed(sweeps):
        is_first = sweep.new == sweep.rows and not sweep.removed  # Every record is new, which is no news.
        if sweep.has_records and not is_first:
            changes += [
                Change(sweep.number, each.url, each.change, cell(each.field), cell(each.old), cell(each.new))
                for each in store.changes(site, sweep.number, _MOST_CHANGES - len(changes))
            ]
    samples = Journal(site, "", samples=store.samples(site))
    return Account(site, "sweep", runs, model, samples, examples, changes)


def _sweep_run(sweep: Sweep, is_repaired: bool) -> Run:
    """The store counts by the CSV's headers, where a label called "title" has another name."""
    columns = {header: name for name, header in headers(sweep.columns).items()}
    columns |= {key: f"@{key}" for key in _OWN_KEYS}
    counts = {columns.get(header, header): count for header, count in sweep.filled.items()}
    order = ["@title", *sweep.columns, *(column for column, count in counts.items() if count)]
    warnings = [*sweep.warnings, *filter(None, [sweep.error])]
    return Run(
        sweep.number,
        sweep.ended or sweep.started,
        sweep.status,
        sweep.rows,
        {column: counts.get(column, 0) for column in order},
        is_repaired,
        [note for note in sweep.notes if note not in warnings],
        warnings,
        changes={"new": sweep.new, "changed": sweep.changed, "removed": sweep.removed},
    )
