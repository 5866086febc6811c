"""What a sweep knows of the last one, and the journal of its own visits.

A page's links and its record, or else the page itself, are committed together. Whatever moment the
process dies at, the journal therefore holds whole pages, and the others are simply fetched again.
"""

from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Table, bindparam, func, select

from sitecrawler.record import Record
from sitecrawler.sweeps import schema
from sitecrawler.sweeps.store import Store, Sweep
from sitecrawler.sweeps.visits import Visit, digest_of, key_of

# Long enough for a crash on a Friday night. Older pages would pass for today's.
JOURNAL_LIFE = timedelta(days=3)
# Known pages that are read in one query, at about 2 KB each. Any others cost a query each.
PAGES_AT_HAND = 10_000


class Ledger:
    def __init__(self, store: Store, sweep: Sweep, recipe: str) -> None:
        self.store, self.sweep, self.site, self.recipe = store, sweep, sweep.site, recipe
        self._database = database = store.database
        self.visits: dict[str, Visit] = {}
        """Every address that this run has dealt with. Once committed, a visit drops its links and HTML."""
        self.drafts: dict[str, str] = {}
        """The URL of each record that this sweep has extracted, by key."""
        records = schema.records
        current = select(records.c.key, records.c.url).filter_by(site=self.site, until=None)
        self.records: dict[str, str] = dict(database.execute(current).all())
        """The same for the site's records before this sweep."""
        self._keys_by_url = {url: key for key, url in self.records.items()}
        self.known_keys = set(self._keys(schema.pages))
        at_hand = select(*schema.pages.c[1:]).filter_by(site=self.site).limit(PAGES_AT_HAND)
        self._at_hand = {row[0]: row for row in database.execute(at_hand)}
        self._journalled_keys = self._resume()
        self._waiting_visits: list[Visit] = []
        self._waiting_drafts: dict[str, dict[str, Any]] = {}
        self._stored_drafts = set(self._keys(schema.drafts))
        self._cards: Counter[str] = Counter()
        # Built once: SQLAlchemy takes longer to build a query than SQLite to answer it.
        self._known, self._journalled = (
            select(*table.c[1:]).filter_by(site=self.site, key=bindparam("key"))
            for table in (schema.pages, schema.visits)
        )
        self._record = select(records.c.record).filter_by(site=self.site, until=None, key=bindparam("key"))

    @property
    def resumed(self) -> int:
        return len(self._journalled_keys)

    @property
    def waiting(self) -> int:
        return len(self._waiting_visits) + len(self._waiting_drafts)

    def known(self, key: str) -> Visit | None:
        """From the last sweep that got there."""
        if key not in self.known_keys:
            return None
        if row := self._at_hand.pop(key, None):
            return Visit(*row)
        return Visit(*self._database.execute(self._known, {"key": key}).one())

    def known_stories(self) -> dict[str, str]:
        """The article that each page was a part of."""
        pages = schema.pages
        query = select(pages.c.key, pages.c.story).where(
            pages.c.site == self.site, pages.c.story.is_not(None)
        )
        return dict(self._database.execute(query).all())

    def journalled(self, key: str) -> Visit | None:
        """From an earlier run of this sweep."""
        if key not in self._journalled_keys:
            return None
        return Visit(*self._database.execute(self._journalled, {"key": key}).one())

    def last_record(self, url: str) -> Record | None:
        if not (key := self._keys_by_url.get(url)) and (key := key_of(url)) not in self.records:
            return None
        return Record(**self._database.execute(self._record, {"key": key}).scalar_one())

    def can_stand(self, known: Visit) -> bool:
        """Whether the page, if it has not changed, needs no extraction."""
        has_result = known.state == "no row" or (known.state == "row" and key_of(known.url) in self.records)
        return has_result and known.recipe == self.recipe

    def note(self, visit: Visit) -> None:
        """For what a resumed sweep asks for again, such as a failure, or has in its journal already."""
        visit.links = visit.html = None
        self.visits[visit.key] = visit
        if visit.state == "row" and visit.news in {"read", "reread"}:
            key = key_of(visit.url)
            if key in self._stored_drafts:
                self.drafts[key] = visit.url

    def enter(self, visit: Visit) -> None:
        self.visits[visit.key] = visit
        self._waiting_visits.append(visit)

    def draft(self, record: Record, *, late: bool, is_card: bool = False) -> None:
        """A `late` record comes from pages that were held back, and a resumed sweep makes it again."""
        key = self._card_key(record) if is_card else key_of(record.url or "")
        self.drafts[key] = record.url or ""
        values = {name: getattr(record, name) for name in Record.__slots__}
        self._waiting_drafts[key] = {"site": self.site, "key": key, "late": late, "record": values}

    def key_at(self, key: str, url: str, *, is_card: bool) -> str:
        """The key that a committed draft would have at another address."""
        if not is_card:
            return key_of(url)
        query = select(schema.drafts.c.record).filter_by(site=self.site, key=key)
        card = Record(**self._database.execute(query).scalar_one() | {"url": url})
        return f"{_card_digest(card)}-{key.rpartition('-')[2]}"

    def commit(self) -> None:
        visits, drafts = self._waiting_visits, self._waiting_drafts
        if not (visits or drafts):
            return
        self._waiting_visits, self._waiting_drafts = [], {}
        rows = [
            {name: getattr(visit, name) for name in Visit.__slots__} | {"site": self.site} for visit in visits
        ]
        with self._database.transaction():
            self._put(schema.visits, rows, self._journalled_keys)
            self._put(schema.drafts, list(drafts.values()), self._stored_drafts)
        self._stored_drafts.update(drafts)
        for visit in visits:
            visit.links = visit.html = None

    def outdate_pages(self) -> None:
        self._database.execute(schema.pages.update().filter_by(site=self.site).values(recipe=None))

    def _put(self, table: Table, rows: list[dict[str, Any]], stored: set[str]) -> None:
        if replaced := [row["key"] for row in rows if row["key"] in stored]:
            self._database.execute(table.delete().where(table.c.site == self.site, table.c.key.in_(replaced)))
        if rows:
            self._database.execute(table.insert(), rows)

    def _resume(self) -> set[str]:
        newest = select(func.max(schema.visits.c.fetched)).where(schema.visits.c.site == self.site)
        last_step = self._database.execute(newest).scalar()
        with self._database.transaction():
            if (
                not last_step
                or datetime.now(UTC) - last_step > JOURNAL_LIFE
                or self.sweep.recipe != self.recipe
            ):
                self.store.clear_journal(self.site)
                self.sweep.started, self.sweep.recipe = datetime.now(UTC), self.recipe
            self._database.execute(schema.drafts.delete().filter_by(site=self.site, late=True))
            self.store.update(self.sweep, "started", "recipe")
        return set(self._keys(schema.visits))

    def _keys(self, table: Table) -> list[str]:
        return list(self._database.execute(select(table.c.key).filter_by(site=self.site)).scalars())

    def _card_key(self, card: Record) -> str:
        self._cards[digest := _card_digest(card)] += 1
        return f"{digest}-{self._cards[digest]}"


def _card_digest(card: Record) -> str:
    """A row of a table has no link of its own, so it is known by its title or its first cell too."""
    return digest_of(f"{key_of(card.url or '')} {card.title or next(iter(card.fields.values()), '')}")
