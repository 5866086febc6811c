"""A text that is printed as a label would be, with its slot."""

from dataclasses import dataclass
from enum import StrEnum

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.page import HEADINGS, Box
from sitecrawler.template.labels.names import name_of, without_title
from sitecrawler.template.view import View

CELLS = ("td", "th", "dt")
MOST_TEXTS = 8  # In one label.


class Shape(StrEnum):
    COLON = "colon"  # <b>Maker:</b> Acme
    SPLIT = "split"  # Maker: Acme
    INNER = "inner"  # Maker: Acme, Colour: red (the second one)
    TERM = "term"  # <th>Maker</th><td>Acme</td>
    HEADING = "heading"  # <h2>Maker</h2><p>Acme</p>
    HEADER = "header"  # <tr><th>Maker</th><th>Colour</th></tr><tr><td>Acme</td><td>red</td></tr>
    CELL = "cell"  # <td>Maker</td><td>Acme</td>
    LEAD = "lead"  # <div><span>Maker</span> Acme</div>
    TURN = "turn"  # ...<span>Maker</span> Acme<br><span>Colour</span> red
    CAPTION = "caption"  # <div><b>3</b> bedrooms</div>


Slot = tuple[Place | None, Shape]
"""Where and how labels are printed."""


@dataclass(slots=True, eq=False)
class Label:
    name: str
    place: Place | None
    shape: Shape
    box: Box
    """The largest box that holds only the label, or else the box that it is bare text in."""
    first: int
    last: int
    """It spans `texts[first : last + 1]`."""
    start: int = 0
    end: int | None = None
    """Offsets in the raw first and last text, when it shares them with values."""

    @property
    def slot(self) -> Slot:
        return self.place, self.shape

    @property
    def is_bare(self) -> bool:
        return self.box.start < self.first or self.box.end > self.last + 1


def make_label(view: View, text: str, shape: Shape, first: int, last: int) -> Label | None:
    if view.title[:2] in text and shape is not Shape.INNER and not view.is_fixed(view.texts[first]):
        text = without_title(text, view.title)
    if not (name := name_of(text)):
        return None
    box = view.texts[first].box.around(view.texts[last].box) if last > first else view.texts[first].box
    place = view.places[box.index]
    is_heading = box.tag in HEADINGS and (box.start, box.end) == (first, last + 1)
    while box.parent and box.parent.start >= first and box.parent.end <= last + 1:
        if box.tag in CELLS:
            break
        box = box.parent
        is_heading = is_heading or box.tag in HEADINGS
    if shape is Shape.COLON and is_heading:
        shape = Shape.HEADING
    return Label(name, place, shape, box, first, last)
