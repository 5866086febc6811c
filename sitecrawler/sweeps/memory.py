"""Keeps a sweep's models in the store, so that workers share no disk. See pipelines/memory.py."""

from datetime import UTC, datetime

from sqlalchemy import func, select

from sitecrawler.record import Record
from sitecrawler.sweeps import schema
from sitecrawler.sweeps.ledger import Ledger
from sitecrawler.sweeps.store import StoreError
from sitecrawler.sweeps.visits import digest_of
from sitecrawler.template import Options, SiteModel
from sitecrawler.template.page_type import PageType


class StoreMemory:
    """A new model is stored with the sweep's records, and not before.

    So a failed sweep leaves no model learned from error pages, and a resumed one starts from the model that
    it first had, is given the same pages in the same order, and learns the same again.
    """

    location = "the store"

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._database = ledger, ledger.store.database
        self._options = ""
        self._version: int | None = None
        self._newest: tuple[str, str] | None = None
        self._loaded_types: list[PageType] = []
        self.has_replaced_a_type = False

    def load(self, options: Options) -> SiteModel | None:
        """Each way of learning has its own line of versions."""
        self._options = digest_of(ascii(options.way_of_learning))
        self._version = self._last_version(options=self._options)
        if not self._version:
            return None
        model = self._ledger.store.model(self._ledger.site, self._version, options)
        self._loaded_types = [page_type for page_type in model.types if page_type.kind != "hub"]
        return model

    def save(self, model: SiteModel, reason: str) -> None:
        self._newest = (model.to_json(), reason)
        self.has_replaced_a_type = not all(page_type in model.types for page_type in self._loaded_types)

    def last_record(self, url: str) -> Record | None:
        try:
            return self._ledger.last_record(url)
        except StoreError:  # A pipeline would call it a bug. The next commit raises it again.
            return None

    def publish(self) -> int | None:
        """The version that the sweep ends with."""
        if not self._newest:
            return self._version
        (model, reason), version = self._newest, (self._last_version() or 0) + 1
        row = {"site": self._ledger.site, "version": version, "sweep": self._ledger.sweep.number}
        row |= {"saved": datetime.now(UTC), "reason": reason, "options": self._options, "model": model}
        self._database.execute(schema.models.insert(), row)
        return version

    def _last_version(self, **same: str) -> int | None:
        query = select(func.max(schema.models.c.version)).filter_by(site=self._ledger.site, **same)
        return self._database.execute(query).scalar()
