"""Merges a sample's trees into a pattern tree, and measures each place."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log

from sitecrawler.denoise.pattern_tree import Place, marks_of
from sitecrawler.page import Box, Page

_DEEPEST = 64  # Deeper nesting comes from unclosed tags, and no two pages agree on it.
_MOST_CHILDREN = 200  # More kinds of sibling are items with a class each.
_STEADY = 0.9  # A mark on this share of pages names a place; a rarer one may tell a state or an item.
_FIXED = 0.6  # A text on this share of a place's pages is the template's.
_LONG_TEXT = 80  # One text weighs no more than this, so that ten short facts outweigh a paragraph.
FEWEST_PAGES = 3
"""Fewer pages cannot tell a template from a coincidence."""


Boxes = list[tuple[int, Box]]
"""Elements, each with the number of its page."""
_Alike = dict[tuple[str, str, str | None], Boxes]


@dataclass(slots=True)
class Tally:
    """What the sample holds at a place. The sums include its descendants."""

    boxes: Boxes
    pages: int = 0
    texts: Counter[str] = field(default_factory=Counter)
    """For each text directly there, the number of pages that have it."""
    entropy: float = 0.0
    variety: float = 0.0
    """The entropy that texts alone give, summed: 0 when no text differs between pages."""
    length: int = 0
    """Characters that differ between pages."""
    link_length: int = 0
    weight: int = 0
    """How much differs between pages outside links."""

    @property
    def size(self) -> int:
        """The number of texts in all its elements."""
        return sum(box.end - box.start for _, box in self.boxes)


class Sample:
    """Pages of one type, their pattern tree, and a tally for each place."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        self.root = Place("body")
        self.tallies = {self.root: Tally([(number, page.body) for number, page in enumerate(pages)])}
        self.places: list[list[Place | None]] = [[None] * len(page.boxes) for page in pages]
        level = [self.root]
        for _ in range(_DEEPEST):
            level = [child for place in level for child in self._branch(place)]
        for place in level:
            self._settle(place)
        self._count_texts()

    def __getitem__(self, place: Place) -> Tally:
        return self.tallies[place]

    def __len__(self) -> int:
        return len(self.pages)

    @property
    def comparable(self) -> bool:
        """Whether the pages differ enough to show what is constant."""
        return len(self) >= FEWEST_PAGES and self[self.root].variety > 0

    def _settle(self, place: Place) -> None:
        tally = self[place]
        tally.pages = len({number for number, _ in tally.boxes})
        for number, box in tally.boxes:
            self.places[number][box.index] = place

    def _branch(self, place: Place) -> list[Place]:
        """Merges the children of all the elements at a place."""
        self._settle(place)
        alike: _Alike = defaultdict(list)
        for number, box in self[place].boxes:
            if box.after > box.index + 1:
                for child in self.pages[number].children(box):
                    alike[child.tag, child.classes, child.id].append((number, child))
        if not alike:
            return []
        pages_with: dict[tuple[str, str], set[int]] = defaultdict(set)
        for (tag, classes, id_), boxes in alike.items():
            for mark in marks_of(classes, id_):
                pages_with[tag, mark].update([number for number, _ in boxes])
        pages, steps = self[place].pages, set[tuple[str, tuple[str, ...]]]()
        for tag, classes, id_ in sorted(alike, key=lambda key: (-len(alike[key]), str(key))):
            counts = {mark: len(pages_with[tag, mark]) for mark in marks_of(classes, id_)}
            steady = [mark for mark, count in counts.items() if count >= _STEADY * pages]
            likeliest = [max(counts, key=counts.__getitem__)] if max(counts.values(), default=0) > 1 else []
            if tag.replace("-", "").replace(":", "").isalnum() and len(steps) < _MOST_CHILDREN:
                steps.add((tag, tuple(sorted(steady or likeliest))))
        place.set_children([Place(tag, frozenset(marks), place) for tag, marks in sorted(steps)])
        assigned = _assign(place, alike)
        if variants := _variants(assigned):
            place.set_children([child for child in place.children if child not in variants])
            assigned = _assign(place, alike)
        place.set_children([child for child in place.children if child in assigned])
        self.tallies |= {child: Tally(boxes) for child, boxes in assigned.items()}
        for found in place.children:
            self[found].boxes.sort(key=lambda entry: (entry[0], entry[1].index))
        return place.children

    def _count_texts(self) -> None:
        counts: Counter[tuple[Place | None, str, bool]] = Counter()
        for page, places in zip(self.pages, self.places, strict=True):
            counts.update({(places[text.box.index], text.text, bool(text.link)) for text in page.texts})
        comparable = len(self) >= FEWEST_PAGES
        for (place, text, is_link), count in counts.items():
            if place:
                tally = self[place]
                tally.texts[text] += count
                if count < _FIXED * tally.pages or not comparable:
                    tally.length += count * len(text)
                    tally.link_length += count * len(text) * is_link
                    tally.weight += 0 if is_link else count * min(len(text), _LONG_TEXT)
        for place in reversed(list(self.root.walk())):
            tally = self[place]
            common = max(FEWEST_PAGES, _FIXED * tally.pages)
            place.fixed = frozenset(text for text, count in tally.texts.items() if count >= common)
            own = self._entropy(list(tally.texts.values()), tally.pages)
            tally.variety += own
            tally.entropy += own + self._entropy([self[child].pages for child in place.children], tally.pages)
            if place.parent:
                total, share = self[place.parent], tally.pages / self[place.parent].pages
                parents = len({box.parent for _, box in tally.boxes})
                place.once = _STEADY * len(tally.boxes) <= parents >= max(2, _STEADY * len(total.boxes))
                total.entropy += share * tally.entropy
                total.variety += share * tally.variety
                total.length += tally.length
                total.link_length += tally.link_length
                total.weight += tally.weight

    @staticmethod
    def _entropy(counts: list[int], pages: int) -> float:
        """-Σ p log p, where p is the share of pages that hold a child, in base `pages`.

        Children that every page holds give 0, and a text that no two pages share gives 1.
        """
        if pages < 2:
            return float(bool(counts))
        return -sum(count / pages * log(count / pages, pages) for count in counts)


def _assign(place: Place, alike: _Alike) -> dict[Place, Boxes]:
    assigned: dict[Place, Boxes] = defaultdict(list)
    for key, boxes in alike.items():
        if child := place.inner[key]:
            assigned[child] += boxes
    return assigned


def _variants(assigned: dict[Place, Boxes]) -> set[Place]:
    """The places that add a mark to a sibling's and never stand beside it: one element in two states."""
    parents = {place: {box.parent for _, box in boxes} for place, boxes in assigned.items() if place.marks}
    return {
        place
        for place in parents
        for plain in parents
        if plain.tag == place.tag and plain.marks < place.marks and parents[place].isdisjoint(parents[plain])
    }
