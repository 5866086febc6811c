"""The pattern tree: what the pages of one type have in common, as a tree of places."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sitecrawler.page import Box, Page

# Classes that tell an element's turn or state, not what it is.
_STATES = frozenset(
    "odd even first last alt active current cur selected on open show hover clearfix clear cf fl fr".split()
)
_GRID = re.compile(r"(col|span|grid|large|medium|small|w)\b|(col|span)\d")
_REMEMBERED = 512  # Answers kept for a place; classes that hold an item's number would grow them forever.


@lru_cache(maxsize=8192)
def marks_of(classes: str, id_: str | None = None) -> tuple[str, ...]:
    """An element's id and classes, less what numbers it. The width of a grid's column is no number."""
    names = [
        ("#", "" if not id_ or re.search(r"\d{3}", id_) else id_),
        *((".", name) for name in classes.split()),
    ]
    bare = ((sign, name if _GRID.match(name) else re.sub(r"\d+", "", name)) for sign, name in names)
    words = ((sign, re.sub(r"[^\w-]", "", name).strip("-_")) for sign, name in bare)
    return tuple(dict.fromkeys(sign + name for sign, name in words if name and name not in _STATES))


@dataclass(eq=False, repr=False, slots=True)
class Place:
    """Stands for the elements that have one position and role on every page."""

    tag: str
    marks: frozenset[str] = frozenset()
    parent: "Place | None" = None
    children: "list[Place]" = field(default_factory=list)
    noise: str | None = None
    """Why nothing in it is about the page's subject."""
    most_elements: int = 0
    """In constant noise. A skim does not pass over an element there that has more."""
    fixed: frozenset[str] = frozenset()
    """The texts that most pages print here."""
    once: bool = False
    """Whether nearly every parent has exactly one: a part of the template, not of what authors write."""
    inner: "_Matches" = field(init=False)

    def __post_init__(self) -> None:
        self.inner = _Matches(self)

    @property
    def step(self) -> str:
        return self.tag + "".join(sorted(self.marks))

    @property
    def path(self) -> str:
        return " > ".join(place.step for place in reversed(list(self.lineage())))

    def __repr__(self) -> str:
        return f"<{self.path}>"

    def lineage(self) -> "Iterator[Place]":
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    def holds(self, other: "Place | None") -> bool:
        while other and other is not self:
            other = other.parent
        return other is not None

    def walk(self) -> "Iterator[Place]":
        """This place and its descendants, parents first."""
        stack = [self]
        while stack:
            yield (place := stack.pop())
            stack += reversed(place.children)

    def set_children(self, children: "list[Place]") -> None:
        self.children = children
        self.inner.clear()

    def locate(self, page: Page) -> "tuple[list[Place | None], dict[Place | None, list[Box]]]":
        """The place of each of a page's boxes, and the boxes at each place.

        All within a noise place gets that place, unvisited.
        """
        boxes = page.boxes
        found: dict[Place | None, list[Box]] = defaultdict(list, {self: [boxes[0]]})
        places: list[Place | None] = [None] * len(boxes)
        places[0] = self
        index, count = 1, len(boxes)
        while index < count:
            box = boxes[index]
            parent: Place = places[box.parent.index]  # type: ignore[union-attr, assignment]
            place = parent.inner[box.tag, box.classes, box.id]
            found[place].append(box)
            if place and not place.noise:
                places[index] = place
                index += 1
            else:
                places[index : box.after] = [place] * (box.after - index)
                index = box.after
        return places, found

    def to_json(self) -> dict[str, Any]:
        """Children by their steps; a noise place has only its reason and size."""
        if self.noise:
            return {"@noise": self.noise} | ({"@most": self.most_elements} if self.most_elements else {})
        own = {"@once": self.once, "@fixed": sorted(self.fixed)}
        children = {child.step: child.to_json() for child in self.children}
        return {key: value for key, value in own.items() if value} | children

    @classmethod
    def from_json(cls, data: dict[str, Any], step: str = "body", parent: "Place | None" = None) -> "Place":
        tag, *marks = re.split(r"(?=[.#])", step)
        place = cls(tag, frozenset(marks), parent, noise=data.get("@noise"), once=data.get("@once", False))
        place.most_elements = int(data.get("@most", 0))
        place.fixed = frozenset(data.get("@fixed", ()))
        place.children = [cls.from_json(data[key], key, place) for key in data if not key.startswith("@")]
        return place


def words_of(place: Place) -> str:
    """A place's marks in lower case, with camel case taken apart."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", " ".join(sorted(place.marks))).lower()


class _Matches(dict[tuple[str, str, str | None], Place | None]):
    """The child of a place that an element belongs to, by the element's tag, classes and id."""

    __slots__ = ("_place",)

    def __init__(self, place: Place) -> None:
        self._place = place

    def __missing__(self, key: tuple[str, str, str | None]) -> Place | None:
        """The closest by marks, for `in-stock` may be `sold-out`."""
        if len(self) > _REMEMBERED:
            self.clear()
        tag, marks = key[0], set(marks_of(key[1], key[2]))
        fits = [
            (child.marks <= marks and shared > 0, shared, -len(child.marks), child.step, child)
            for child in self._place.children
            if child.tag == tag and 2 * (shared := len(child.marks & marks)) >= len(child.marks)
        ]
        self[key] = found = max(fits)[-1] if fits else None
        return found
