"""The two kinds of node that are left of a page once its noise is stripped."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from turbohtml import Element

# What a reader sees between a text and the one before it, from least to most.
TOUCHING: Final = 0
SPACE: Final = 1
CELL: Final = 2
LINE: Final = 3
BLOCK: Final = 4

_SEPARATORS = ("", " ", " ", "\n", "\n")


@dataclass(slots=True, init=False, eq=False, repr=False)
class Box:
    """An element that holds visible text: `page.texts[start:end]`. The walk fills it in as it goes."""

    tag: str
    classes: str
    id: str | None
    element: Element
    parent: "Box | None"
    index: int
    """Its position in `page.boxes`, where its descendants follow it up to `after`."""
    start: int
    end: int
    after: int

    def __repr__(self) -> str:
        return f"<{self.tag} class={self.classes!r} texts {self.start}:{self.end}>"

    def holds(self, other: "Box") -> bool:
        return self.index <= other.index < self.after

    def has_controls(self) -> bool:
        return self.element.select_one("input, select") is not None

    def lineage(self) -> Iterator["Box"]:
        """This box, then its ancestors up to the body."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    def around(self, other: "Box") -> "Box":
        """The smallest box that holds both."""
        box = self
        while box.parent and not box.index <= other.index < box.after:
            box = box.parent
        return box


@dataclass(slots=True, eq=False)
class Text:
    """A text node that is not blank."""

    text: str
    """Trimmed, with white space collapsed (outside `<pre>`)."""
    raw: str
    box: Box
    gap: int
    link: Box | None


def leads_away(text: Text) -> bool:
    """Whether it is a link to another page."""
    return bool(text.link and not (text.link.element.attr("href") or "#").startswith(("#", "javascript:")))


def join(texts: Iterable[Text]) -> str:
    """Texts as they read: styling tags leave no mark, and lines and blocks end in a newline."""
    return "".join([_SEPARATORS[text.gap] + text.text for text in texts]).lstrip()
