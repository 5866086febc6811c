"""A site's sweeps, records, changes and models.

with Store.open(settings) as store:
    for sweep in store.sweeps("books"):
        print(sweep.number, sweep.rows, sweep.fill_rates, sweep.warnings)
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from scrapy.settings import BaseSettings
from sqlalchemy import and_, func, or_, select

from sitecrawler.outcome import InputError
from sitecrawler.record import Record
from sitecrawler.sweeps import schema
from sitecrawler.sweeps.database import Database, StoreError, store_url
from sitecrawler.template import ModelError, Options, SiteModel

__all__ = ["Change", "ModelVersion", "Store", "StoreError", "Sweep"]

_BATCH = 500


@dataclass
class Sweep:
    site: str
    number: int
    status: Literal["unfinished", "complete", "partial", "failed"] = "unfinished"
    """`unfinished` is waiting, running or interrupted. A `failed` sweep has changed no record."""
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    ended: datetime | None = None
    dispatched: datetime | None = None
    """When it was last sent to the workers."""
    starts: int = 0
    delivery: Literal["due", "done", "failed"] | None = None
    """Whether the feeds have been written, and the user told."""
    pages: int = 0
    unchanged: int = 0
    """Pages that needed no extraction."""
    rows: int = 0
    """The site's records after this sweep, with those that it kept but could not read."""
    new: int = 0
    changed: int = 0
    removed: int = 0
    columns: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    """A record's own keys that sites.toml leaves out."""
    filled: dict[str, int] = field(default_factory=dict)
    """The rows with a value in each column of the CSV: the fields, title, authors, published and text."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    model: int | None = None
    recipe: str | None = None
    """A digest of what, apart from the page and the model, decides a record."""

    @property
    def has_records(self) -> bool:
        return self.status in {"complete", "partial"}

    @property
    def fill_rates(self) -> dict[str, float]:
        return {name: count / self.rows for name, count in self.filled.items() if self.rows}


class Change(NamedTuple):
    url: str
    change: Literal["new", "changed", "removed"]
    field: str | None = None
    old: Any = None
    new: Any = None


class ModelVersion(NamedTuple):
    version: int
    sweep: int
    saved: datetime
    reason: str


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    @classmethod
    def open(cls, settings: BaseSettings) -> Self:
        return cls(Database(store_url(settings)))

    @staticmethod
    def exists(settings: BaseSettings) -> bool:
        """Lets a reader keep from creating an empty store."""
        url = store_url(settings)
        return url.drivername != "sqlite" or Path(url.database or "").exists()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def sites(self) -> list[str]:
        site = schema.sweeps.c.site
        return list(self.database.execute(select(site).distinct().order_by(site)).scalars())

    def sweeps(self, site: str, last: int | None = None) -> list[Sweep]:
        """Oldest first."""
        table = schema.sweeps
        query = select(table).where(table.c.site == site).order_by(table.c.number.desc()).limit(last)
        return [Sweep(**row) for row in self.database.execute(query).mappings()][::-1]

    def sweep(self, site: str, number: int) -> Sweep | None:
        row = self.database.execute(select(schema.sweeps).filter_by(site=site, number=number)).first()
        return Sweep(**row._mapping) if row else None

    def latest(self, site: str) -> Sweep | None:
        """The last sweep that has records."""
        table = schema.sweeps
        query = select(table).where(table.c.site == site, table.c.status.in_(["complete", "partial"]))
        row = self.database.execute(query.order_by(table.c.number.desc()).limit(1)).first()
        return Sweep(**row._mapping) if row else None

    def newest_of_each(self) -> dict[str, Sweep]:
        table = schema.sweeps
        last = (
            select(table.c.site, func.max(table.c.number).label("number")).group_by(table.c.site).subquery()
        )
        query = select(table).join(last, and_(table.c.site == last.c.site, table.c.number == last.c.number))
        return {row["site"]: Sweep(**row) for row in self.database.execute(query).mappings()}

    def records(self, site: str, sweep: int) -> Iterator[Record]:
        """As they stood after that sweep, in the order of their URLs."""
        table = schema.records
        held = (
            table.c.site == site,
            table.c.since <= sweep,
            or_(table.c.until.is_(None), table.c.until > sweep),
        )
        keys = [
            key for _, key in sorted(self.database.execute(select(table.c.url, table.c.key).where(*held)))
        ]
        for batch in batches(keys):
            query = select(table.c.key, table.c.record).where(*held, table.c.key.in_(batch))
            found = {key: record for key, record in self.database.execute(query)}  # noqa: C416 (not a mapping)
            yield from (Record(**found[key]) for key in batch)

    def changes(self, site: str, sweep: int, limit: int | None = None) -> Iterator[Change]:
        """What that sweep found, against the one before it. A changed record has a row for each field."""
        table = schema.changes
        found = select(table.c.number, *table.c[Change._fields]).filter_by(site=site, sweep=sweep)

        def read() -> Iterator[Change]:
            last = -1
            query = found.order_by(table.c.number).limit(_BATCH)
            while rows := self.database.execute(query.where(table.c.number > last)).all():
                yield from (Change(*row[1:]) for row in rows)
                last = rows[-1].number

        return islice(read(), limit)

    def model_versions(self, site: str) -> list[ModelVersion]:
        table = schema.models
        query = select(*table.c[ModelVersion._fields]).where(table.c.site == site).order_by(table.c.version)
        return [ModelVersion(*row) for row in self.database.execute(query)]

    def model(self, site: str, version: int, options: Options | None = None) -> SiteModel:
        query = select(schema.models.c.model).filter_by(site=site, version=version)
        name = f"Version {version} of the model of {site} in {self.database.name}"
        try:
            return SiteModel.from_json(self.database.execute(query).scalar_one(), options, name=name)
        except ModelError as error:
            raise InputError(str(error)) from None

    def samples(self, site: str) -> dict[str, list[str]]:
        """As `Journal.samples`."""
        return self.database.execute(select(schema.samples.c.pages).filter_by(site=site)).scalar() or {}

    def lock_hosts(self, hosts: Iterable[str]) -> bool:
        return self.database.try_locks([f"host {host}" for host in hosts])

    def open_sweep(self, site: str) -> Sweep:
        """The site's unfinished sweep, or else a new one."""
        with self.database.transaction(lock=f"numbering {site}"):
            last = self.sweeps(site, last=1)
            if last and last[0].status == "unfinished":
                return last[0]
            self.add(sweep := Sweep(site, last[0].number + 1 if last else 1))
            return sweep

    def clear_journal(self, site: str) -> None:
        for table in (schema.visits, schema.drafts):
            self.database.execute(table.delete().filter_by(site=site))

    def add(self, sweep: Sweep) -> None:
        self.database.execute(schema.sweeps.insert(), asdict(sweep))

    def update(self, sweep: Sweep, *names: str) -> None:
        """Writes the named attributes, or all."""
        values = {name: value for name, value in asdict(sweep).items() if name in names or not names}
        self.database.execute(schema.sweeps.update().filter_by(site=sweep.site, number=sweep.number), values)


def batches(keys: list[str]) -> Iterator[list[str]]:
    """Few enough for one statement's parameters, and for memory."""
    return (keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH))
