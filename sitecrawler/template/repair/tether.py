"""A rule that ties one column to its text on a page, whatever the template makes of that part."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from sitecrawler.denoise.pattern_tree import marks_of
from sitecrawler.page import LINE, Box, Page, Text, join
from sitecrawler.record import Value
from sitecrawler.template.values.wording import value_of

_PATH_STEPS = 3
_MOST_TURNS = 4  # More like elements are a list, whose order means nothing.
_LONGEST_STOP = 40  # Characters.


@dataclass(frozen=True, slots=True)
class Start:
    path: str
    """Of the label's element, or of the value's."""
    label: str = ""
    skip: int = 0
    """Texts from there to the value. With a label and none to skip, the value shares the label's text."""
    turn: int | None = None
    """Which of several like elements it is, if there is no label and the element is not the only one."""


@dataclass(frozen=True, slots=True)
class Tether:
    column: str
    start: Start
    climb: int
    """Elements up from the start to the one that holds the value."""
    end: Literal["element", "line", "text", "stop"]
    """Where in that element the value ends."""
    stops: tuple[str, ...] = ()
    is_list: bool = False
    overrules: bool = False
    """Whether it replaces what the template reads for the column, or only fills a gap."""

    def read(self, page: "Landmarks") -> Value | None:
        if not (found := page.find(self.start)):
            return None
        (first, box), texts = found, page.texts
        *_, box = islice(box.lineage(), self.climb + 1)
        if first >= box.end or (self.start.skip and self.stops and stop_of(texts[first]) in self.stops):
            return None
        end = next((at for at in range(first + 1, box.end) if self._ends_at(texts[at])), box.end)
        head = texts[first]
        text = head.text.removeprefix("" if self.start.skip else self.start.label).lstrip(":： ")
        run = [*([Text(text, text, head.box, head.gap, head.link)] if text else []), *texts[first + 1 : end]]
        if not run:
            return None
        return value_of(run) if self.is_list else join(run)

    def _ends_at(self, text: Text) -> bool:
        if self.end == "stop":
            return stop_of(text) in self.stops
        return self.end == "text" or (self.end == "line" and text.gap >= LINE)


class Landmarks:
    """Finds starts in one page."""

    def __init__(self, page: Page) -> None:
        self.page, self.texts = page, page.texts
        self._found: dict[Start, tuple[int, Box] | None] = {}

    def find(self, start: Start) -> tuple[int, Box] | None:
        """The position of the value's first text, and the element at the start's path."""
        if start not in self._found:
            self._found[start] = (
                next(self._after_label(start), None) if start.label else self._in_element(start)
            )
        return self._found[start]

    def like(self, path: str) -> list[Box]:
        """The first few elements at a path."""
        boxes = (box for box in self._by_step.get(path.partition(" ")[0], ()) if path_of(box) == path)
        return list(islice(boxes, _MOST_TURNS))

    def is_only(self, start: Start) -> bool:
        """Whether nothing else on the page could be taken for the start."""
        return len(list(self._after_label(start)) if start.label else self.like(start.path)) == 1

    def _after_label(self, start: Start) -> Iterator[tuple[int, Box]]:
        for at in self._by_initial.get(start.label[0], ()):
            text = self.texts[at]
            is_label = text.text == start.label if start.skip else text.text.startswith(start.label)
            if is_label and path_of(text.box) == start.path:
                yield at + start.skip, text.box

    def _in_element(self, start: Start) -> tuple[int, Box] | None:
        boxes = self.like(start.path)
        turn = start.turn or 0
        is_there = len(boxes) == 1 if start.turn is None else turn < len(boxes)
        return (boxes[turn].start + start.skip, boxes[turn]) if is_there else None

    @cached_property
    def _by_initial(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for at, text in enumerate(self.texts):
            positions[text.text[0]].append(at)
        return positions

    @cached_property
    def _by_step(self) -> dict[str, list[Box]]:
        boxes = defaultdict(list)
        for box in self.page.boxes:
            boxes[_step(box)].append(box)
        return boxes


def path_of(box: Box) -> str:
    """From the element upwards."""
    return " < ".join(map(_step, islice(box.lineage(), _PATH_STEPS)))


def stop_of(text: Text) -> str:
    """The part of a text that is the same on every page, if it is the label that follows a value."""
    return re.sub(r"\d+", "#", re.split("[:：]", text.text[:_LONGEST_STOP], maxsplit=1)[0])


def _step(box: Box) -> str:
    return box.tag + "".join(marks_of(box.classes, box.id)[:1])
