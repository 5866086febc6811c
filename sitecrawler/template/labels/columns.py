"""Labels that stand in a block of their own, line by line, with their values in the next block."""

from itertools import pairwise

from sitecrawler.page import HEADINGS, LINE, Box
from sitecrawler.template.labels.colons import COLONS
from sitecrawler.template.view import View

_FEWEST, _MOST = 3, 40  # Labels.


def label_column(view: View, position: int) -> Box | None:
    """The block of labels that starts here, if they have no colons to mark them."""
    texts = view.texts
    if position + 2 * _FEWEST > len(texts) or texts[position + 1].gap < LINE:
        return None
    if not view.is_fixed(texts[position]):
        return None
    column = texts[position].box.around(texts[position + 1].box)
    if column.start != position or not _FEWEST <= column.end - position <= _MOST or column.tag == "tr":
        return None
    own = texts[position : column.end]
    if any(text.link or text.gap < LINE or text.text.endswith(COLONS) for text in own[1:]):
        return None
    if own[0].box.tag in HEADINGS and own[1].box.tag == "li":
        return None  # A heading over its list.
    if 2 * sum(map(view.is_fixed, own)) <= len(own) or not (values := values_opposite(view, column)):
        return None
    fixed = [end - start for start, end in values if view.is_fixed(texts[start])]
    has_own_labels = max(fixed, default=1) > 1
    return None if has_own_labels or 2 * len(fixed) >= len(values) else column


def values_opposite(view: View, column: Box) -> list[tuple[int, int]]:
    """For each text of a block, a line or a child of the next block, if that has as many."""
    if not column.parent or column.after >= column.parent.after or column.has_controls():
        return []  # A form's labels have their values in its controls.
    values = view.page.boxes[column.after]
    lines = [at for at in range(values.start + 1, values.end) if view.texts[at].gap >= LINE]
    children = [child.start for child in view.page.children(values) if child.start > values.start]
    for later in (lines, children):
        if 1 + len(later) == column.end - column.start:
            return list(pairwise([values.start, *later, values.end]))
    return []
