"""The content-block tree: a page's lines of text, and the containers that group them."""

import struct
from collections.abc import Set
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from sitecrawler.page import LINE, Page, Text

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

OTHER, STOP, COMMA, COLON, DIGIT, CAPITAL, QUOTE, SEPARATOR, WIDE = range(9)
_KINDS = np.zeros(0x10000, np.uint8)
_KINDS[0x2E80:0xD7B0] = WIDE
for _kind, _characters in {
    STOP: ".!?。！？।؟",
    COMMA: ",;，、；،",
    COLON: ":：",
    DIGIT: "0123456789",
    CAPITAL: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    QUOTE: "\"'“”„’«)）」",
    SEPARATOR: "|｜/•·»›>©@→…]",
}.items():
    _KINDS[[ord(character) for character in _characters]] = _kind

# A Chinese, Japanese or Korean character says about as much as three letters.
_WIDE_SIZE = 3
# Menu entries, labels and buttons fit in this many letters; only what a block has beyond them is prose.
_LABEL_SIZE = 30


def column(numbers: list[int]) -> Indices:
    """A read-only array. Packing is several times faster than `np.array`, which examines each number."""
    return np.frombuffer(struct.pack(f"{len(numbers)}n", *numbers), np.intp)


def sum_around(values: Floats, reach: int) -> Floats:
    """For each block, the sum over itself and so many blocks on either side."""
    return np.correlate(values, np.ones(2 * reach + 1), "full")[reach:-reach]


class BlockTree:
    """Columns of figures for the blocks and for the containers, each in page order.

    A block is what a reader sees as one paragraph or line: `page.texts[start[i]:end[i]]`.
    A container is an element that holds whole blocks: those from `first[j]` up to `after[j]`.
    Container 0 is the body. The page must have some text.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        self._measure_blocks(page.texts)
        self._nest_containers(page)

    def _measure_blocks(self, texts: list[Text]) -> None:
        self.gaps = np.frombuffer(bytes([text.gap for text in texts]), np.uint8)
        self.start: Indices = (self.gaps >= LINE).nonzero()[0]
        self.end: Indices = np.concatenate((self.start[1:], [len(texts)]))
        self.count = len(self.start)
        self.order = np.arange(self.count)

        strings = [text.text for text in texts]
        lengths = column(list(map(len, strings))) + 1
        self.length = np.add.reduceat(lengths, self.start)
        linked = lengths * np.frombuffer(bytes([text.link is not None for text in texts]), np.uint8)
        self.link_share: Floats = np.add.reduceat(linked, self.start) / self.length

        whole = " ".join(strings) + " "
        stops = self.length.cumsum()
        self.lines = [whole[start : stop - 1] for start, stop in pairwise([0, *stops.tolist()])]
        kinds = _KINDS.take(np.frombuffer(whole.encode("utf-32-le", "replace"), np.uint32), mode="clip")
        cells = (self.order * (WIDE + 1)).repeat(self.length) + kinds
        self.characters = np.bincount(cells, minlength=self.count * (WIDE + 1)).reshape(-1, WIDE + 1).T
        self.last_character = kinds[stops - 2]
        self.ends_sentence: Flags = self.last_character == STOP
        self.size: Floats = self.length + (_WIDE_SIZE - 1.0) * self.characters[WIDE]
        self.prose: Floats = np.maximum(self.size * (1 - self.link_share) - _LABEL_SIZE, 0)

    def _nest_containers(self, page: Page) -> None:
        positions = np.arange(len(page.texts) + 1)
        first = self.start.searchsorted(positions)[column([box.start for box in page.boxes])]
        after = self.end.searchsorted(positions, "right")[column([box.end for box in page.boxes])]
        holds_block = after > first
        self.boxes = list(compress(page.boxes, holds_block.tolist()))
        self.first: Indices = first[holds_block]
        self.after: Indices = after[holds_block]
        self.span: Indices = self.after - self.first
        self.tags = column([box.after for box in self.boxes]) - holds_block.nonzero()[0]

        number = holds_block.cumsum() - 1
        self.parent: Indices = number[column([box.parent.index if box.parent else 0 for box in self.boxes])]
        innermost = []
        for start, end in zip(self.start.tolist(), self.end.tolist(), strict=True):
            box = page.texts[start].box
            while box.end < end and box.parent:
                box = box.parent
            innermost.append(box.index)
        self.own: Indices = number[column(innermost)]
        """For each block, the innermost container that holds it."""
        self.total_size = self.total(self.size)
        self.total_link_share = self.total(self.size * self.link_share) / self.total_size

    def total(self, values: Floats | Flags) -> Floats:
        """For each container, the sum of its blocks' values."""
        sums = np.zeros(self.count + 1)
        np.add.accumulate(values, out=sums[1:], dtype=float)
        return sums[self.after] - sums[self.first]

    def inside(self, containers: Indices | Flags) -> Flags:
        """For each block, whether one of these containers holds it."""
        opened = np.bincount(self.first[containers], minlength=self.count + 1)
        closed = np.bincount(self.after[containers], minlength=self.count + 1)
        return (opened - closed).cumsum()[:-1] > 0

    def mean_by(self, group: Indices, values: Floats) -> Floats:
        """For each block, the mean value of the blocks in its group, weighted by their size."""
        return np.bincount(group, values * self.size)[group] / np.bincount(group, self.size)[group]

    def consist_of(self, positions: Set[int]) -> Flags:
        """For each block, whether all its texts are at these positions."""
        flags = np.zeros(len(self.page.texts), bool)
        flags[np.fromiter(positions, np.intp, len(positions))] = True
        return np.logical_and.reduceat(flags, self.start)

    def block_before(self, position: int) -> int:
        """The block that holds the text before this position in `page.texts`."""
        return int(self.start.searchsorted(position)) - 1

    def texts(self, chosen: Flags) -> list[Text]:
        return list(compress(self.page.texts, chosen.repeat(self.end - self.start).tolist()))
