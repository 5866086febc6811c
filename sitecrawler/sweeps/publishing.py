"""Ends a sweep: moves its journal into the site's records, changes and pages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import Table, func, select

from sitecrawler.feeds import cells
from sitecrawler.record import Record
from sitecrawler.sweeps import schema
from sitecrawler.sweeps.compare import Rotation, differences, values_of
from sitecrawler.sweeps.coverage import Verdict
from sitecrawler.sweeps.ledger import Ledger
from sitecrawler.sweeps.store import Change, Sweep, batches


class Publication:
    """Works in batches, inside the caller's one transaction, and counts into the sweep."""

    def __init__(self, ledger: Ledger, sweep: Sweep, previous: Sweep | None) -> None:
        self._ledger, self._sweep, self._database = ledger, sweep, ledger.store.database
        self._filled = Counter(previous.filled if previous else {})
        self._changes = 0
        self._rotation = Rotation()
        self._compared: set[str] | None = None
        if previous and previous.recipe != sweep.recipe:  # A column that sites.toml adds or drops is no news.
            now = {*cells.headers(sweep.columns).values(), *cells.LEADING, *cells.TRAILING}
            self._compared = now.intersection(previous.filled).difference(sweep.dropped)

    def publish(self, verdict: Verdict) -> None:
        ledger, sweep = self._ledger, self._sweep
        for keys in batches(sorted(verdict.fresh, key=ledger.drafts.__getitem__)):
            self._renew(keys, verdict)
        for keys in batches(sorted(verdict.removed, key=ledger.records.__getitem__)):
            self._end(self._records(schema.records, keys, until=None))
            self._report([Change(ledger.records[key], "removed") for key in keys])
        for keys in batches(verdict.left_out):
            self._end(self._records(schema.records, keys, until=None))
        self._remember_pages(verdict.is_complete)
        sweep.removed = len(verdict.removed)
        sweep.rows = len(ledger.records) + sweep.new - sweep.removed - len(verdict.left_out)
        columns = ["title", *cells.headers(sweep.columns).values(), *sorted(+self._filled)]
        sweep.filled = {name: self._filled[name] for name in columns}
        if rotating := self._rotation.columns(sweep.filled):
            self._withdraw(rotating)

    def _withdraw(self, columns: list[str]) -> None:
        table, sweep = schema.changes, self._sweep
        changed = (table.c.site == sweep.site, table.c.sweep == sweep.number, table.c.change == "changed")
        self._database.execute(table.delete().where(*changed, table.c.field.in_(columns)))
        sweep.changed = self._database.execute(
            select(func.count(table.c.url.distinct())).where(*changed)
        ).scalar_one()
        sweep.notes.append(
            f"Not counted as changes, since their texts only move from page to page as adverts do: "
            f"{', '.join(columns)}. They are in the records unless sites.toml drops them."
        )

    def _renew(self, keys: list[str], verdict: Verdict) -> None:
        former = {key: verdict.former_keys.get(key, key) for key in keys}
        drafts = self._records(schema.drafts, keys)
        olds = self._records(schema.records, list(former.values()), until=None)
        changes: list[Change] = []
        versions: dict[str, Record] = {}
        for key in keys:
            new, old, visit = drafts[key], olds.get(former[key]), verdict.fresh[key]
            if old:
                self._rotation.see(old, new)
            if not old:
                self._sweep.new += 1
                changes.append(Change(new.url or "", "new"))
            elif replace(old, metadata=new.metadata) == new:
                # Embedded data often carries a time stamp. A version for each would grow with every sweep.
                if old.metadata != new.metadata:
                    current = schema.records.update().filter_by(site=self._sweep.site, key=key, until=None)
                    self._database.execute(current, {"record": _plain(new)})
                continue
            elif not (visit and visit.news == "reread" and visit.state == "row"):
                found = list(differences(old, new, self._compared))
                self._sweep.changed += bool(found)
                changes += found
            versions[key] = new
            self._filled.update(values_of(new).keys())
        self._end({former[key]: olds[former[key]] for key in versions if former[key] in olds})
        since = {"since": self._sweep.number, "until": None}
        rows = (
            {"key": key, "url": new.url or "", "record": _plain(new)} | since for key, new in versions.items()
        )
        self._insert(schema.records, rows)
        self._report(changes)

    def _end(self, records: dict[str, Record]) -> None:
        if records:
            table = schema.records
            current = (
                table.update().filter_by(site=self._sweep.site, until=None).where(table.c.key.in_(records))
            )
            self._database.execute(current.values(until=self._sweep.number))
        for record in records.values():
            self._filled.subtract(values_of(record).keys())

    def _report(self, changes: list[Change]) -> None:
        numbered = enumerate(changes, self._changes)
        self._insert(
            schema.changes, ({"sweep": self._sweep.number, "number": n} | c._asdict() for n, c in numbered)
        )
        self._changes += len(changes)

    def _remember_pages(self, is_complete: bool) -> None:
        visits, pages, site = self._ledger.visits, schema.pages, self._sweep.site
        fresh = [key for key, visit in visits.items() if visit.news in {"read", "reread", "touched"}]
        stale = [key for key, visit in visits.items() if visit.news in {"gone", "moved"}]
        if is_complete:
            stale += self._ledger.known_keys.difference(visits)
        for keys in batches([key for key in (*fresh, *stale) if key in self._ledger.known_keys]):
            self._database.execute(pages.delete().where(pages.c.site == site, pages.c.key.in_(keys)))
        journal, names = schema.visits, [column.name for column in pages.c[1:]]
        for keys in batches(fresh):
            query = select(journal.c.key, journal.c.links).where(
                journal.c.site == site, journal.c.key.in_(keys)
            )
            links = dict(self._database.execute(query).all())
            rows = (
                {name: getattr(visits[key], name) for name in names} | {"links": links.get(key)}
                for key in keys
            )
            self._insert(pages, rows)

    def _records(self, table: Table, keys: list[str], **same: None) -> dict[str, Record]:
        query = select(table.c.key, table.c.record).filter_by(site=self._sweep.site, **same)
        return {
            key: Record(**record)
            for key, record in self._database.execute(query.where(table.c.key.in_(keys)))
        }

    def _insert(self, table: Table, rows: Iterable[dict[str, Any]]) -> None:
        if values := [row | {"site": self._sweep.site} for row in rows]:
            self._database.execute(table.insert(), values)


def _plain(record: Record) -> dict[str, Any]:
    return {name: getattr(record, name) for name in Record.__slots__}
