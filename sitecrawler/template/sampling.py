"""Holds the pages that a model does not know or reads doubtfully, until each type's sample is full."""

import logging
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from sitecrawler.page import Page
from sitecrawler.template.column_limit import check_columns
from sitecrawler.template.held import HEAVIEST_SAMPLE, Held
from sitecrawler.template.model import ODD_PAGES, SiteModel
from sitecrawler.template.repair.relearning import Relearner
from sitecrawler.template.repair.watch import Watch
from sitecrawler.template.signature import Signature, group

logger = logging.getLogger(__name__)

# Bytes of memory. Past this, pages wait compressed.
_MOST_PARSED = 160_000_000
# Past either bound the largest sample is learned as it is. 64 MB holds 3,000 ordinary pages.
_MOST_PACKED = 64_000_000
_MOST_SAMPLES = 10  # Times the sample size, in pages.
# Among more groups than this, a page like no other is read alone and leaves no type in the model.
# Each group costs a pass over all held pages, and each type a comparison with every later page.
_MOST_GROUPS = 100


class Sampler:
    """Adds page types to a model, repairs those that were redesigned, and improves on short samples."""

    def __init__(self, model: SiteModel, watch: Watch | None = None) -> None:
        self.watch = watch or Watch(model)
        self.relearner = Relearner(self.watch)
        self._model = model
        self._is_readable: WeakKeyDictionary[Page, bool] = WeakKeyDictionary()
        """For the pages that were released."""
        self._size = model.options.sample_size
        self._held: list[Held] = []
        self._looked_at = 0
        """How many of the first held pages."""
        self._parsed = self._packed = 0
        """Their bytes."""
        self._next_look = self._size
        self._weight_to_next_look = HEAVIEST_SAMPLE
        self._is_motley = False

    @property
    def held(self) -> int:
        return len(self._held)

    @property
    def ready(self) -> bool:
        """Whether a sample may be full, so that it is time to call `release`."""
        return self.held >= self._next_look or self._weight_to_next_look < 0 or self._is_overfull()

    def hold(self, page: Page) -> bool:
        """Keeps the page for a sample, unless the model knows its type and reads it well.

        Raises PageRefused for a page with too many columns.
        """
        if page in self._is_readable:
            return False
        if self.watch.passes(page) and (page_type := self._model.type_of(page)):
            self.watch.fields_read(page, page_type)
            return False
        check_columns(page, cards=self.watch.cards)
        self._held.append(entry := Held(page))
        self._parsed += entry.weight
        self._weight_to_next_look -= entry.weight
        self._make_room([entry])
        return True

    def admit(self, page: Page) -> bool:
        """Counts a page that was not held. False if it has lost all that it, or its type, used to show."""
        return self._is_readable.get(page, True) and self.watch.count(page)

    def release(self, everything: bool = False) -> Iterator[Page]:
        """Learns each type whose sample is full, or every type, and hands back its pages."""
        if not (everything or self.ready):
            return
        # Pages keep coming while others are handed back. Grouping many unlike ones costs their square.
        new = self.held - self._looked_at
        while self._is_motley and new > self._size:
            yield from self._look(self._size, everything=False)
            new -= self._size
        yield from self._look(new, everything)

    def _look(self, new: int, everything: bool) -> Iterator[Page]:
        """At the pages that earlier looks left, and so many new ones."""
        self._looked_at += new
        # Sorted, so that the same pages give the same model in any order.
        held = sorted(self._held[: self._looked_at], key=lambda entry: entry.order)
        groups, largest, heaviest = group([entry.features for entry in held]), 0, 0
        self._is_motley |= len(groups) > _MOST_GROUPS
        for rank, (signature, numbers) in enumerate(groups):
            sample = [held[number] for number in numbers]
            if self._is_motley and (len(sample) == 1 or rank >= _MOST_GROUPS):
                yield from self._let_go(sample, None)
            elif everything or self._is_full(sample) or self._is_overfull():
                yield from self._let_go(sample, signature)
            else:
                largest, heaviest = max(largest, len(sample)), max(heaviest, _weight(sample))
        self._next_look = self._looked_at + max(self._size - largest, self._looked_at // 20)
        self._weight_to_next_look = max(HEAVIEST_SAMPLE - heaviest, HEAVIEST_SAMPLE // 20)

    def _let_go(self, sample: list[Held], signature: Signature | None) -> list[Page]:
        """With a signature, the pages are learned from first."""
        gone = set(sample)
        self._held = [entry for entry in self._held if entry not in gone]
        self._looked_at -= len(sample)
        self._packed -= sum(entry.packed_size for entry in sample)
        self._parsed += _weight(entry for entry in sample if entry.packed_size)
        self._make_room(self._held)
        pages = [entry.page() for entry in sample]
        unreadable = set(self._settle(pages, signature) if signature else ())
        self._is_readable.update({page: page not in unreadable for page in pages})
        self._parsed -= _weight(sample)
        return pages

    def _make_room(self, entries: list[Held]) -> None:
        for entry in entries:
            if self._parsed > _MOST_PARSED and not entry.packed_size:
                entry.pack()
                self._parsed, self._packed = self._parsed - entry.weight, self._packed + entry.packed_size

    def _settle(self, pages: list[Page], signature: Signature) -> list[Page]:
        """A fault on a few odd pages must not cost the crawl the samples that are still held."""
        try:
            return self.relearner.settle(pages, signature)
        except Exception:
            if len(pages) >= ODD_PAGES:
                raise
            logger.exception("Cannot learn from %s", pages[0].url)
            return []

    def _is_full(self, sample: list[Held]) -> bool:
        return len(sample) >= self._size or _weight(sample) > HEAVIEST_SAMPLE

    def _is_overfull(self) -> bool:
        return self._packed > _MOST_PACKED or self.held > max(1000, _MOST_SAMPLES * self._size)


def _weight(entries: Iterable[Held]) -> int:
    return sum(entry.weight for entry in entries)
