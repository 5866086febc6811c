"""Compares each page's rows with what the same URLs, or the pages of its type, used to give."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from sitecrawler.article.parts import find_part
from sitecrawler.page import Page
from sitecrawler.record import Record
from sitecrawler.template.model import SiteModel
from sitecrawler.template.page_type import PageType
from sitecrawler.template.repair.cells import (
    Known,
    cells_of,
    gist,
    has_lost_all,
    is_own_key,
)
from sitecrawler.template.repair.drift import Drift
from sitecrawler.template.repair.profile import Profile

_SURE = 0.98  # A column with this fill rate is missed on any page.
_COMMON = 0.1  # One with this rate is missed until the crawl has shown that it is still there.
FEWEST_LOSSES = 3  # Pages that had a value. One or two that lose it were edited.
_FEWEST_MISSES = 8  # Values that the fill rate promised, on pages not seen before.
KIND = "@kind"
"""In doubt when a page that gave a row is now taken for a hub."""


@dataclass
class Tally:
    """How one column fared."""

    expected: float = 0
    filled: int = 0
    lost: int = 0
    """On pages that are known to have had it."""

    @property
    def is_short(self) -> bool:
        """Whether it lacks more values than edits and chance explain."""
        gap = self.expected - self.filled
        return self.lost >= FEWEST_LOSSES or gap >= max(_FEWEST_MISSES, 0.1 * self.expected)

    @property
    def has_collapsed(self) -> bool:
        return self.is_short and 2 * self.filled <= self.expected


@dataclass
class Check:
    """One page, as one type reads it."""

    expected: list[tuple[str, float]] = field(default_factory=list)
    """The columns that each row should have, with how surely."""
    filled: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    doubts: set[str] = field(default_factory=set)

    def add_to(self, tallies: dict[str, Tally]) -> None:
        for column, chance in self.expected:
            tallies[column].expected += chance
        for column in self.filled:
            tallies[column].filled += 1
        for column in self.lost:
            tallies[column].lost += 1


class Watch:
    def __init__(
        self,
        model: SiteModel,
        known: Known | None = None,
        *,
        cards: bool = False,
        is_wanted: Callable[[str], bool] = lambda _: True,
    ) -> None:
        """With `cards`, a page's rows are its cards. A column that is not wanted is not missed."""
        self.model, self.cards = model, cards
        self.pages: Counter[PageType] = Counter()
        self.tallies: dict[PageType, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self.excused: dict[PageType, set[str]] = defaultdict(set)
        """Doubts that were looked into, and hold up no further page of this crawl."""
        self.met: set[PageType] = set()
        """The types that a page of this crawl has fitted."""
        self.watched = set(model.types)
        """A type that this crawl is the first to see has no past to compare with."""
        self.loaded = set(model.types)
        self._known = lru_cache(maxsize=4096)(known) if known and model.types else None
        self._is_wanted = lru_cache(maxsize=4096)(is_wanted)
        self._latest: tuple[int, PageType, Check] | None = None

    def profile(self, page_type: PageType) -> Profile:
        return page_type.card_profile if self.cards else page_type.profile

    def fields_read(self, page: Page, page_type: PageType) -> list[Record]:
        """The page's rows, before their fields are put into columns."""
        return self.model.read(page, page_type, cards=self.cards)

    def rows(self, page: Page, page_type: PageType) -> list[Record]:
        return [self.profile(page_type).apply(row, page) for row in self.fields_read(page, page_type)]

    def before(self, page: Page, row: Record | None = None) -> Record | None:
        """What an earlier crawl wrote for a page, or for one of its cards if that has its own URL."""
        url = row.url if row else page.url
        return self._known(url) if self._known and url and (url != page.url) == self.cards else None

    def passes(self, page: Page) -> bool:
        """Whether a type that fits the page reads it beyond doubt. The page is then given that type."""
        fitting = self.model.fitting(page)
        if len(fitting) > 1 and self.before(page):  # The one that gave its last row comes first.
            same = next((each for each in fitting if self.repeats(page, each)), None)
            fitting.sort(key=lambda page_type: page_type is not same)
        for page_type in fitting:
            self.met.add(page_type)
            if page_type.short and page_type in self.loaded:
                return False
            check = self.check(page, page_type) if page_type in self.watched else Check()
            if not check.doubts - self.excused[page_type]:
                self.model.assign(page, page_type)
                self._latest = (id(page), page_type, check)
                return True
        return False

    def repeats(self, page: Page, page_type: PageType) -> bool:
        """Whether a type reads in a page just what an earlier crawl did."""
        if not (before := self.before(page)) or before.page_type != page_type.kind:
            return False
        old, now = cells_of(before), cells_of(self.rows(page, page_type)[0])
        return old.keys() == set(filter(self._is_wanted, now)) and all(
            value == now[column] or gist(value) == gist(now[column]) for column, value in old.items()
        )

    def count(self, page: Page) -> bool:
        """Adds a page that is on its way out to the tallies, unless it has lost all its content."""
        latest, self._latest = self._latest, None
        page_type = self.model.type_of(page)
        if not page_type:
            return True
        check = latest[2] if latest and latest[:2] == (id(page), page_type) else None
        has_fields = check and not all(map(is_own_key, check.filled))
        if not has_fields and self.is_unreadable(page, page_type):
            return False
        self.pages[page_type] += 1
        if page_type in self.watched:
            (check or self.check(page, page_type)).add_to(self.tallies[page_type])
        return True

    def is_unreadable(self, page: Page, page_type: PageType) -> bool:
        if self.cards or not (self.watched or self._known):
            return False
        [row] = self.rows(page, page_type)
        if before := self.before(page):
            return before.page_type != "hub" and (row.page_type == "hub" or has_lost_all(before, row))
        if page_type not in self.watched or row.fields or row.text or row.page_type == "hub":
            return False
        return (
            sum(rate >= _SURE and not is_own_key(name) for name, rate in page_type.profile.fill.items()) > 1
        )

    def check(self, page: Page, page_type: PageType) -> Check:
        check = Check()
        if not self.cards and "hub" in (page_type.kind, self.fields_read(page, page_type)[0].page_type):
            if (before := self.before(page)) and before.page_type != "hub":
                check.doubts.add(KIND)
            return check
        for row in self.rows(page, page_type):
            self._check_row(check, page_type, row, self.before(page, row), page)
        if check.doubts and page_type.kind == "article" and find_part(page):
            return Check()  # What one part of a story lacks, another may have.
        return check

    def _check_row(
        self, check: Check, page_type: PageType, row: Record, before: Record | None, page: Page
    ) -> None:
        profile, tallies = self.profile(page_type), self.tallies[page_type]
        now, old = cells_of(row), cells_of(before) if before else {}
        drift = Drift(page, old, now, profile, page_type.unlabelled(self.cards))
        for column, rate in profile.fill.items():
            value, was = now.get(column), old.get(column)
            chance = 1 if was else rate if rate >= _SURE or not before else 0
            if not chance or not self._is_wanted(column):
                continue
            check.expected.append((column, chance))
            is_plain = value == was or not (was or column in drift.unlabelled)
            if value and (is_plain or not drift.is_astray(column)):
                check.filled.append(column)
            elif was:
                check.lost.append(column)
                check.doubts.add(column)
            elif (rate >= _SURE and not before) or (rate >= _COMMON and not tallies[column].filled):
                check.doubts.add(column)
        # A field that is new to the page and to its type may be an old one under another name.
        if (strange := now.keys() - profile.fill.keys() - old.keys()) and (
            old.keys() if before else profile.fill.keys()
        ) - now.keys():
            check.doubts |= set(filter(self._is_wanted, strange))

    def losses(self, is_redesigned: bool) -> dict[str, Tally]:
        """The columns that the crawl's rows lacked, after any repair. After a redesign, less is excused."""
        totals: dict[str, Tally] = defaultdict(Tally)
        failed = set()
        for tallies in self.tallies.values():
            for column, tally in tallies.items():
                totals[column].expected += tally.expected
                totals[column].filled += tally.filled
                if tally.has_collapsed or (is_redesigned and tally.is_short):
                    failed.add(column)
                totals[column].lost += tally.lost
        if is_redesigned:
            failed.update(column for column, total in totals.items() if total.lost and not total.filled)
        by_loss = sorted(failed, key=lambda column: (totals[column].filled - totals[column].expected, column))
        return {column: totals[column] for column in by_loss}
