"""Decides what a held group of pages is: a new type, more of a known one, or a known one redesigned."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sitecrawler.page import Page
from sitecrawler.record import Record
from sitecrawler.template.model import ODD_PAGES
from sitecrawler.template.page_type import PageType, address_of
from sitecrawler.template.repair.cells import cells_of, has_lost_all
from sitecrawler.template.repair.watch import FEWEST_LOSSES, KIND, Tally, Watch
from sitecrawler.template.signature import Signature

if TYPE_CHECKING:
    from sitecrawler.template.repair.succession import Succession

_SHARED_AT_ADDRESS = 0.7  # Of a type's usual columns. Other kinds of item share a maker and a price too.
_SHARED_ELSEWHERE = 0.9


@dataclass
class Repair:
    """One change to a type that an earlier crawl had learned."""

    page_type: PageType
    """What reads the pages now."""
    cause: str
    """`structure` if the pages stopped fitting, `fields` if columns emptied, or `sample` if that grew."""
    pages: int
    restored: dict[str, str] = field(default_factory=dict)
    """The columns that had gone missing or changed name, each with the field that fills it now."""
    added: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)


class Relearner:
    def __init__(self, watch: Watch) -> None:
        self._watch, self._model = watch, watch.model
        self.repairs: list[Repair] = []
        self._samples: dict[PageType, Sequence[Page]] = {}
        """Of the designs that this crawl is the first to see."""
        self._outgrown: set[PageType] = set()

    def settle(self, pages: Sequence[Page], signature: Signature) -> list[Page]:
        """Gives each page its type, learning what it must. Returns the pages that cannot be read at all."""
        if not self._watch.watched:
            self._learn(pages, signature)
            return []
        if len(pages) < ODD_PAGES and not (pages := [page for page in pages if not self._place_odd(page)]):
            return []
        if fitted := self._fitted(pages, signature):
            self._review(fitted, pages, signature)
        elif former := self._former_by_rows(pages):
            return self._redesigned(former, pages, signature)
        else:
            self._learn_unknown(pages, signature)
        return []

    def retire(self) -> None:
        """Drops what no page of this crawl needed: outgrown types, designs replaced twice, and old hubs.

        The last design stays, since a crawl that does not see every page cannot know that it has gone.
        """
        is_redesigned = any(repair.cause == "structure" for repair in self.repairs)
        has_new_hubs = any(
            each.kind == "hub" and each not in self._watch.loaded for each in self._model.types
        )
        for page_type in list(self._model.types):
            is_old = page_type in self._outgrown or (page_type.successor and page_type.successor.successor)
            if (
                is_old or (is_redesigned and has_new_hubs and page_type.kind == "hub")
            ) and not self._watch.pages[page_type]:
                self._model.remove(page_type)
        for repair in self.repairs:
            if repair.cause == "sample":
                repair.gone = self._model.drop_columns(repair.gone)

    def _place_odd(self, page: Page) -> bool:
        """A page that is not quite like any type stays with the one that gave its last row."""
        watch = self._watch
        if not watch.before(page) or any(each.short for each in self._model.fitting(page)[:1]):
            return False
        for reader in self._earlier_types():
            # On a small site a few pages are most of a type, and their new structure is news.
            if (reader.sample_size >= 2 * ODD_PAGES or reader in watch.met) and watch.repeats(page, reader):
                self._model.assign(page, reader)
                return True
        return False

    def _learn(self, pages: Sequence[Page], signature: Signature) -> PageType | None:
        if (new := self._model.learn(pages, signature)) and self._watch.cards:
            own = (page for page in pages if self._model.type_of(page) is new)
            new.card_profile.measure([row for page in own for row in self._watch.rows(page, new)])
        return new

    def _fitted(self, pages: Sequence[Page], signature: Signature) -> PageType | None:
        """The type that most of the pages fit."""
        same = (each for each in reversed(self._model.types) if each.signature.narrows(signature))
        votes = Counter(self._model.type_of(page) for page in pages)
        fitted = next(same, None) or votes.most_common(1)[0][0]
        if fitted and fitted.kind == "hub":
            once_rows = sum(KIND in self._watch.check(page, fitted).doubts for page in pages)
            return fitted if 2 * once_rows < len(pages) else None
        return fitted

    def _review(self, old: PageType, pages: Sequence[Page], signature: Signature) -> None:
        """The structure fits, but the sample has grown or columns are in doubt."""
        watch = self._watch
        fitting = Counter(self._model.type_of(page) for page in pages)
        for page in pages:
            self._model.assign(page, old)
        pages = [page for page in pages if not self._place_elsewhere(page, old)]
        doubts, short = self._examine(old, pages)
        if doubts and (restored := self._mend(self._succession(old, pages, short))):
            self.repairs.append(Repair(old, "fields", len(pages), restored))
            doubts, short = self._examine(old, pages)
        is_regrouped = len(pages) < ODD_PAGES and all(map(watch.before, pages))  # The same few odd pages.
        has_grown = old.short and len(pages) > old.sample_size and not is_regrouped
        if short or has_grown:
            succession = self._succession(old, pages, short)
            new = self._model.learned(pages, signature, without=old if has_grown else None)
            succession.hand_over(new, trusted=bool(short) or old.sample_size >= ODD_PAGES)
            if short and succession.is_better(new):
                self._adopt(succession, new, "fields")
            elif has_grown and (
                len(pages) >= 2 * old.sample_size or succession.cells_kept(new) >= succession.cells_kept(old)
            ):
                self._adopt(succession, new, "fields" if succession.is_broken else "sample")
            else:
                old.short &= len(pages) < self._model.options.sample_size
                new = old
            if new is not old and has_grown:
                self._outgrown.update(each for each in fitting if each and each.short)
            old = new
        self._excuse(old, pages)

    def _place_elsewhere(self, page: Page, instead_of: PageType) -> bool:
        """Where two types are much alike, a page stays with the one that gave its last row."""
        if self._watch.before(page) and not self._watch.repeats(page, instead_of):
            for page_type in self._earlier_types():
                if self._watch.repeats(page, page_type):
                    self._model.assign(page, page_type)
                    return True
        return False

    def _mend(self, succession: "Succession") -> dict[str, str]:
        """What needs no relearning. A type that was just relearned meets its rarer labels only now."""
        sample = self._samples.get(succession.old)
        restored = succession.rename(is_new_design=bool(sample))
        tethered = succession.tie_down(succession.old, False, written=sample) if sample else []
        return {column: column for column in tethered} | restored

    def _examine(self, page_type: PageType, pages: Sequence[Page]) -> tuple[set[str], set[str]]:
        """The columns in doubt, and those of them that lack too many values."""
        doubts: set[str] = set()
        held: dict[str, Tally] = defaultdict(Tally)
        held.update({column: replace(tally) for column, tally in self._watch.tallies[page_type].items()})
        for page in pages if page_type in self._watch.watched else ():
            check = self._watch.check(page, page_type)
            check.add_to(held)
            doubts |= check.doubts
        doubts -= self._watch.excused[page_type]
        is_tiny = page_type.sample_size < FEWEST_LOSSES
        return doubts, {
            c for c in doubts if held[c].is_short or (is_tiny and held[c].lost and not held[c].filled)
        }

    def _excuse(self, page_type: PageType, pages: Sequence[Page]) -> None:
        """What many pages lack and nothing mends must not hold up the rest of the crawl."""
        if page_type in self._watch.watched and len(pages) >= self._model.options.sample_size:
            counts = Counter(doubt for page in pages for doubt in self._watch.check(page, page_type).doubts)
            self._watch.excused[page_type] |= {doubt for doubt, count in counts.items() if count >= ODD_PAGES}

    def _former_by_rows(self, pages: Sequence[Page], read_by: PageType | None = None) -> PageType | None:
        """The type that gave these pages' earlier rows, going by the columns that those have."""
        watch = self._watch
        rows = [(page, row) for page in pages for row in (watch.rows(page, read_by) if read_by else [None])]
        known = [before for page, row in rows if (before := watch.before(page, row))]
        known = [before for before in known if before.page_type != "hub"]
        if not known or len(known) < min(FEWEST_LOSSES, len(rows) / 2):
            return None
        return Counter(self._likest(before) for before in known[:50]).most_common(1)[0][0]

    def _likest(self, before: Record) -> PageType | None:
        cells = cells_of(before)

        def distance(page_type: PageType) -> tuple[bool, float, bool]:
            fill = self._watch.profile(page_type).fill
            apart = sum(abs(fill.get(column, 0) - (column in cells)) for column in {*fill, *cells})
            is_other_kind = not self._watch.cards and page_type.kind != before.page_type
            return is_other_kind, round(apart, 3), page_type.address != address_of(before.url)

        return min(self._earlier_types(), key=distance, default=None)

    def _earlier_types(self) -> list[PageType]:
        watched = [each for each in self._model.types if each in self._watch.watched]
        return [each for each in watched if (each.cards if self._watch.cards else each.kind != "hub")]

    def _redesigned(self, old: PageType, pages: Sequence[Page], signature: Signature) -> list[Page]:
        """Pages that gave rows before fit no type now."""
        watch = self._watch
        if len(pages) < min(ODD_PAGES, old.sample_size / 2):  # Odd pages never did fit.
            pages = [page for page in pages if not self._assign_if_unharmed(page, old)]
        if not pages:
            return []
        succession = self._succession(old, pages, fits=False)
        succession.hand_over(new := self._model.learned(pages, signature))
        pairs = [
            (before, row) for page in pages for row in watch.rows(page, new) if (before := watch.before(page))
        ]
        if 2 * sum(has_lost_all(before, row) for before, row in pairs) > len(pairs):
            return list(pages)
        if len(pages) < ODD_PAGES:  # So few teach less than a design that was learned from many.
            later = [repair.page_type for repair in self.repairs if repair.page_type in self._model.types]
            if (best := max([*later, new], key=succession.cells_kept)) is not new:
                self._model.add(best, pages)
                return []
        readers = [each for each in self._earlier_types() if each in watch.met]
        were_odd = all(
            any(watch.repeats(page, each) for each in readers) for page in pages if watch.before(page)
        )
        self._adopt(succession, new, "sample" if were_odd and len(pages) < old.sample_size else "structure")
        return []

    def _assign_if_unharmed(self, page: Page, old: PageType) -> bool:
        for page_type in filter(None, (self._model.suiting(page), old, old.successor)):
            check = self._watch.check(page, page_type)
            if self._watch.before(page) and page_type in self._model.types and not check.lost:
                self._model.assign(page, page_type)
                return True
        return False

    def _learn_unknown(self, pages: Sequence[Page], signature: Signature) -> None:
        """No page has an earlier row. It is still a redesign if it stands in for a type that has gone."""
        if not (new := self._learn(pages, signature)):
            return
        pages = [page for page in pages if self._model.type_of(page) is new]
        old = self._former_by_rows(pages, new) if self._watch.cards else None
        if old := old or self._former_by_labels(new, pages):
            succession = self._succession(old, pages, fits=False)
            succession.hand_over(new)
            self._adopt(succession, new, "structure")

    def _former_by_labels(self, new: PageType, pages: Sequence[Page]) -> PageType | None:
        shares = {
            old: self._succession(old, pages, fits=False).share_found(new)
            for old in self._earlier_types()
            if old.kind == new.kind and old in self._watch.loaded - self._watch.met and not old.successor
            if new.sample_size >= min(ODD_PAGES, old.sample_size)
        }
        gone = [
            old
            for old, share in shares.items()
            if share >= (_SHARED_AT_ADDRESS if old.address == new.address else _SHARED_ELSEWHERE)
        ]
        return max(gone, key=lambda old: (shares[old], old.sample_size), default=None)

    def _succession(
        self, old: PageType, pages: Sequence[Page], short: Set[str] = frozenset(), fits: bool = True
    ) -> "Succession":
        from sitecrawler.template.repair.succession import Succession  # Few crawls need it.

        return Succession(self._watch, old, pages, short, fits)

    def _adopt(self, succession: "Succession", new: PageType, cause: str) -> None:
        old = succession.old
        self._model.add(new, succession.pages)
        self._watch.watched.add(new)
        if 2 * new.sample_size >= min(old.sample_size, self._model.options.sample_size):
            old.successor = new
        restored, added, gone = succession.differences(new)
        if cause != "sample":
            succession.go_on_expecting(new)
            self._samples[new] = succession.pages[: self._model.options.sample_size]
        self.repairs.append(Repair(new, cause, len(succession.pages), restored, added, gone))
