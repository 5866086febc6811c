"""Applies delimiters: gives each its value, and the heading that it stands under."""

from sitecrawler.page import HEADINGS
from sitecrawler.template.labels.columns import values_opposite
from sitecrawler.template.labels.cues import is_chrome
from sitecrawler.template.labels.delimiters import Delimiter, Role
from sitecrawler.template.labels.label import Label, Shape
from sitecrawler.template.values.cells import Cells
from sitecrawler.template.values.extents import read_onward
from sitecrawler.template.values.pair import Pair, Starts
from sitecrawler.template.view import View


def read_pairs(view: View, delimiters: list[Delimiter]) -> list[Pair]:
    """One pair for each delimiter, in page order; a row of a matrix gives one for each column."""
    starts = {each.label.first - (each.label.shape is Shape.CAPTION): each for each in reversed(delimiters)}
    cells = Cells(view, starts)
    pairs: list[Pair] = []
    sections: list[Pair] = []
    opposite: dict[Label, tuple[int, int]] = {}
    foreign = range(0)  # What stands under the last heading such as "Comments".
    for number, delimiter in enumerate(delimiters, 1):
        label = delimiter.label
        pair = Pair(delimiter, label.name)
        if label in opposite or (opposite := _opposite(view, starts, label)):
            pair.take(view, *opposite[label])
        elif label.shape is Shape.CAPTION:
            pair.take(view, label.first - 1, label.first)
        elif label.shape is Shape.HEADER:
            cells.read_below(pair)
        elif not cells.read_beside(pair):
            read_onward(view, starts, pair, delimiters[number].label if number < len(delimiters) else None)
        while sections and _ends_section(sections[-1], label):
            sections.pop()
        pair.section = sections[-1].name if sections else None
        if delimiter.role is Role.PROSE and label.first in foreign:
            continue
        if pair.spans and label.shape is Shape.HEADING and is_chrome(label.name):
            foreign = pair.spans[0]
        pairs += cells.by_column(pair)
        if not pair.texts and pair.scope:
            sections.append(pair)
    return pairs


def _opposite(view: View, starts: Starts, label: Label) -> dict[Label, tuple[int, int]]:
    """When a box holds nothing but labels, a line of the next box for each, if there are as many."""
    if label.first + 1 not in starts or label.shape is Shape.HEADER:
        return {}
    column = label.box.around(view.texts[label.first + 1].box)
    if column.start != label.first or column.end in starts:
        return {}
    if not all(at in starts and starts[at].label.end is None for at in range(column.start, column.end)):
        return {}
    labels = [starts[at].label for at in range(column.start, column.end)]
    values = values_opposite(view, column) if label in labels else []
    return dict(zip(labels, values, strict=False))


def _ends_section(section: Pair, label: Label) -> bool:
    heading = section.label
    is_peer = label.slot == heading.slot or (label.box.tag in HEADINGS and label.box.tag <= heading.box.tag)
    return is_peer or not (section.scope and section.scope.holds(label.box))
