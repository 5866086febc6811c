"""What a report tells, whether it comes from a crawl's journal or from the store."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from sitecrawler.feeds.cells import cell
from sitecrawler.pipelines.journal import Journal
from sitecrawler.record import Record
from sitecrawler.template import SiteModel
from sitecrawler.template.repair.cells import cells_of

_EXAMPLES = 3


@dataclass
class Run:
    """One crawl or sweep."""

    number: int
    time: datetime
    status: str
    rows: int
    filled: dict[str, int]
    """By column, in the table's order, with a record's own keys as `@title` and so on."""
    is_repaired: bool = False
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)
    changes: dict[str, int] = field(default_factory=dict)
    """How many records were new, changed and removed. A crawl does not know."""

    @property
    def has_rows(self) -> bool:
        return self.status in ("complete", "partial") and self.rows > 0

    def share(self, column: str) -> float:
        return self.filled.get(column, 0) / self.rows if self.rows else 0


class Change(NamedTuple):
    run: int
    url: str
    kind: str
    field: str
    old: str
    new: str


@dataclass
class Account:
    name: str
    noun: str
    """What a run is called: "crawl" or "sweep"."""
    runs: list[Run]
    model: SiteModel
    journal: Journal
    """For the sample pages."""
    examples: dict[str, list[str]]
    changes: list[Change] = field(default_factory=list)


def examples_of(records: Iterable[Record]) -> dict[str, list[str]]:
    """The first few different values of each column."""
    examples: dict[str, list[str]] = defaultdict(list)
    for record in records:
        for column, value in cells_of(record).items():
            if len(found := examples[column]) < _EXAMPLES and (text := cell(value)) not in found:
                found.append(text)
    return dict(examples)
