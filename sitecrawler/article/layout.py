"""Where the nodes that hold no text, such as images, stand among a page's texts."""

from collections.abc import Iterator

import turbohtml
from turbohtml import Element, Node

from sitecrawler.page import Box, Page


class Layout:
    def __init__(self, page: Page, region: Box) -> None:
        self.page = page
        self.boxes: dict[Node, Box] = {box.element: box for box in page.boxes[region.index : region.after]}
        self._positions: dict[Box, dict[Node, int]] = {}

    def children(self, box: Box) -> Iterator[tuple[Node, int, int]]:
        """Each child node of a box, with the start and end of its texts in `page.texts`."""
        at = box.start
        for node in box.element:
            start = at
            if isinstance(node, Element):
                at = self.boxes[node].end if node in self.boxes else at
            elif isinstance(node, turbohtml.Text) and at < box.end:
                text = self.page.texts[at]
                at += text.box is box and text.raw == node.data
            yield node, start, at

    def position(self, box: Box, child: Node) -> int:
        """The number of texts before a child of a box."""
        if box not in self._positions:
            self._positions[box] = {node: start for node, start, _ in self.children(box)}
        return self._positions[box][child]
