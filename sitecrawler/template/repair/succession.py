"""Hands a page type's columns over to the type that is learned in its place."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cached_property

from sitecrawler.page import Page
from sitecrawler.record import Record, Value
from sitecrawler.template.page_type import PageType
from sitecrawler.template.repair.cells import TITLE, cells_of, gist, is_own_key
from sitecrawler.template.repair.matching import FORMER_VALUE, Side, apart, match
from sitecrawler.template.repair.recovery import Lesson, Search
from sitecrawler.template.repair.watch import FEWEST_LOSSES, Watch

_SAME_PAGES = 0.3  # Of the known titles. Below it the addresses lead to something else now.
_USUAL = 0.5  # The fill rate of the columns by which a type is recognised.
_ARTICLES_ALIKE = 0.8  # Enough at the same addresses, and not elsewhere.
_NOTICED = 0.05  # The fill rate from which a column that came or went is worth a mention.


class Succession:
    def __init__(
        self,
        watch: Watch,
        old: PageType,
        pages: Sequence[Page],
        short: Set[str] = frozenset(),
        fits: bool = True,
    ) -> None:
        """Where the pages still fit the old type, what it reads is believed, save for the `short` columns."""
        self._watch, self.old, self.pages = watch, old, pages
        self._short, self._fits = short, fits
        self._profile = watch.profile(old)

    @property
    def is_broken(self) -> bool:
        return bool(self._short)

    def rename(self, is_new_design: bool) -> dict[str, str]:
        """Mends what needs no learning: labels that the old type reads, but under a new name."""
        renamed = self._rename(is_new_design)
        if renamed and self._reword_befores(self.old):
            renamed |= self._rename(is_new_design)
        return renamed

    def _rename(self, is_new_design: bool) -> dict[str, str]:
        watch = self._watch
        rows = [
            (
                (reworded or before).fields
                if (before := watch.before(page, row if watch.cards else None))
                else {},
                row.fields,
            )
            for page, reworded in zip(self.pages, self._befores, strict=True)
            for row in watch.rows(page, self.old)
        ]
        known = {name: None for before, _ in rows for name in before}
        columns = [c for c in {**self._profile.fill, **known} if not is_own_key(c)]
        names = list({name: None for _, now in rows for name in now})
        strange = set(names) - set(columns)
        tallies = self._watch.tallies[self.old]
        alive = {column for column in columns if column not in self._short or tallies[column].filled}
        old = replace(self._side(self.old, columns), alive=alive)
        fewest = 1 if is_new_design else min(FEWEST_LOSSES, self.old.sample_size)
        found = match(rows, old, self._side(self.old, names), self._profile, fewest)
        renamed = {name: column for name, column in found.items() if name in strange}
        self._profile.renamed |= renamed
        return {column: name for name, column in renamed.items()}

    def hand_over(self, new: PageType, trusted: bool = True) -> None:
        """Names the new type's fields. It is taught the old values that it misses, if `trusted`."""
        watch = self._watch
        if not watch.cards and new.kind != self.old.kind and trusted and self._are_same_pages():
            new.kind = self.old.kind
            watch.model.forget(self.pages)
        self._name_fields(new)
        if self._reword_befores(new):
            self._name_fields(new)
        if trusted:
            self.tie_down(new, is_whole_sample=not self._fits or len(self.pages) >= watch.pages[self.old])
        watch.profile(new).measure([row for page in self.pages for row in watch.rows(page, new)])

    def tie_down(self, page_type: PageType, is_whole_sample: bool, written: Sequence[Page] = ()) -> list[str]:
        """Tethers the known values that a type misses, and returns their columns.

        The `written` pages have given their rows, which should read the same in the next crawl.
        """
        if self._watch.cards or page_type.kind == "hub":
            return []
        if page_type is self.old:
            self._reword_befores(page_type)
        lessons = [
            Lesson(page, cells_of(before), cells_of(self._watch.rows(page, page_type)[0]))
            for page, before in zip(self.pages, self._befores, strict=True)
            if before and (not self._fits or self._watch.before(page) or not self._short)
        ]
        for page in written:
            cells = cells_of(self._watch.rows(page, page_type)[0])
            lessons.append(Lesson(page, cells, cells))
        bare = {TITLE, *page_type.unlabelled()}
        tethers = [
            tether
            for column in (TITLE, *self._columns)
            for tether in Search(
                column, lessons, column not in bare, column in self._formers, is_whole_sample
            ).tethers()
        ]
        page_type.profile.tethers += tethers
        return [tether.column for tether in tethers]

    def share_found(self, new: PageType) -> float:
        """How many of the usual columns a type has fields for. Articles have none, and little to go by."""
        usual = {c for c, rate in self._profile.fill.items() if rate >= _USUAL and not is_own_key(c)}
        if not usual:
            return _ARTICLES_ALIKE if new.kind == "article" else 0
        return len(usual.intersection(self._matched(new).values())) / len(usual)

    def is_better(self, new: PageType) -> bool:
        """Whether it restores a short column, and more values than it costs."""
        before, after = self._kept(self.old), self._kept(new)
        return after.total() > before.total() and any(after[c] > before[c] for c in self._short)

    def cells_kept(self, page_type: PageType) -> int:
        return self._kept(page_type).total()

    def differences(self, new: PageType) -> tuple[dict[str, str], list[str], list[str]]:
        """The columns that were restored, with their labels; those that are new; those that have gone."""
        profile, old = self._watch.profile(new), self._profile
        names, facts = self._names(new), {fact.name for fact in new.template_of(self._watch.cards).facts}
        restored = {column: column for column in sorted(self._short) if profile.fill.get(column)}
        for name in names:
            if (
                name not in facts
                and (column := profile.column(name)) != old.column(name)
                and column in self._columns
            ):
                restored[column] = name
        added = [c for c in profile.columns(names) if c not in self._columns and profile.fill[c] >= _NOTICED]
        gone = [c for c in old.fill if not is_own_key(c) and not profile.fill.get(c)]
        return restored, added, gone

    def go_on_expecting(self, new: PageType) -> None:
        """A column that was not found again is still missed, in this crawl and in later ones."""
        profile = self._watch.profile(new)
        befores = [cells_of(before) for page in self.pages if (before := self._watch.before(page))]
        had = Counter(column for cells in befores for column in cells)
        for column, rate in self._profile.fill.items():
            rate = round(had[column] / len(befores), 3) if befores else rate
            if column not in profile.fill or 2 * profile.fill[column] < rate:
                profile.fill[column] = rate
                if column in self._profile.forms:
                    profile.forms[column] = self._profile.forms[column]

    @cached_property
    def _befores(self) -> list[Record | None]:
        return [None if self._watch.cards else self._before(page, None) for page in self.pages]

    def _before(self, page: Page, row: Record | None) -> Record | None:
        if (before := self._watch.before(page, row)) or not self._fits:
            return before
        rows = self._watch.rows(page, self.old)
        if row:  # A card.
            return None if self._short else next((c for c in rows if c.url == row.url != page.url), None)
        [read] = rows
        fields = {name: value for name, value in read.fields.items() if name not in self._short}
        return Record(read.url, None if TITLE in self._short else read.title, fields, text=read.text)

    def _pairs(self, rows_of: list[list[Record]]) -> list[tuple[Record | None, Record]]:
        return [
            (self._before(page, row) if self._watch.cards else before, row)
            for page, before, rows in zip(self.pages, self._befores, rows_of, strict=True)
            for row in rows
        ]

    @cached_property
    def _columns(self) -> dict[str, None]:
        """In the table's order."""
        known = (name for before in self._befores if before for name in before.fields)
        learned = self._profile.columns(self.old.template_of(self._watch.cards).columns)
        return dict.fromkeys(c for c in (*learned, *self._profile.fill, *known) if not is_own_key(c))

    @cached_property
    def _formers(self) -> Set[str]:
        return self._side(self.old, list(self._columns)).struck

    def _names(self, new: PageType) -> dict[str, None]:
        rows = (row for page in self.pages for row in self._watch.fields_read(page, new))
        return {name: None for row in rows for name in row.fields}

    def _matched(self, new: PageType) -> dict[str, str]:
        pairs = self._pairs([self._watch.fields_read(page, new) for page in self.pages])
        rows = [(before.fields if before else {}, row.fields) for before, row in pairs]
        sides = self._side(self.old, list(self._columns)), self._side(new, list(self._names(new)))
        return match(rows, *sides, self._profile)

    def _name_fields(self, new: PageType) -> None:
        watch, names = self._watch, list(self._names(new))
        (profile := watch.profile(new)).renamed = {}
        found = self._matched(new)
        facts = {fact.name for fact in self.old.template_of(watch.cards).facts}
        # Labels that were renamed before, and are too rare for this sample.
        earlier = {
            name: c for name, c in self._profile.renamed.items() if name not in facts and name not in names
        }
        renamed = earlier | found | apart(names, found, self._columns.keys())
        profile.renamed = {name: column for name, column in renamed.items() if name != column}

    def _reword_befores(self, new: PageType) -> bool:
        """A value that holds labels, as a section does, now holds their new wording. True if any did."""
        facts = {fact.name for fact in new.template.facts}
        wording = {
            column.rpartition(" > ")[2]: name.rpartition(" > ")[2]
            for name, column in new.profile.renamed.items()
            if name not in facts and column not in self.old.unlabelled()
        }
        if not wording:
            return False
        labels = re.compile("|".join(map(re.escape, sorted(wording, key=len, reverse=True))))
        pattern = re.compile(rf"(?<![A-Za-z])(?:{labels.pattern})(?=\s*[:：\n]|$)")

        def reworded(value: Value) -> Value:
            texts = [value] if isinstance(value, str) else value
            texts = [pattern.sub(lambda label: wording[label[0]], text) for text in texts]
            return texts[0] if isinstance(value, str) else texts

        earlier = list(self._befores)
        for number, (page, before) in enumerate(zip(self.pages, earlier, strict=True)):
            if before:
                lesson = Lesson(page, {}, {})
                fields = {
                    column: value if (now := reworded(value)) == value or any(lesson.spans(value)) else now
                    for column, value in before.fields.items()
                }
                self._befores[number] = replace(before, fields=fields)
        return self._befores != earlier

    def _side(self, page_type: PageType, names: Sequence[str]) -> Side:
        cards, profile = self._watch.cards, self._watch.profile(page_type)
        struck = {name for name in names if FORMER_VALUE.search(name.casefold())}
        for fact in page_type.template_of(cards).facts:
            if fact.place.tag == "s" or FORMER_VALUE.search(fact.place.step.casefold()):
                struck.add(profile.column(fact.name))
        return Side(names, page_type.unlabelled(cards), struck)

    def _are_same_pages(self) -> bool:
        titles = [
            any(Lesson(page, {}, {}).spans(before.title))
            for page, before in zip(self.pages, self._befores, strict=True)
            if before and before.title
        ]
        return bool(titles) and sum(titles) >= _SAME_PAGES * len(titles)

    def _kept(self, page_type: PageType) -> Counter[str]:
        """By column, the cells that have their former value; for a short one, also those that have any."""
        kept: Counter[str] = Counter()
        for before, row in self._pairs([self._watch.rows(page, page_type) for page in self.pages]):
            old = cells_of(before) if before else {}
            for column, value in cells_of(row).items():
                kept[column] += column in old and gist(old[column]) == gist(value)
        for page in self.pages if self._short else ():
            kept.update(c for c in self._watch.check(page, page_type).filled if c in self._short)
        return kept
