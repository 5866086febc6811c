"""Labels that only their position marks: cells, headings, and texts that lead or follow a value."""

import re
from functools import lru_cache
from itertools import islice

from sitecrawler.page import HEADINGS, LINE, Box, Text, join, leads_away
from sitecrawler.template.labels.colons import COLON, COLONS
from sitecrawler.template.labels.label import MOST_TEXTS, Label, Shape, make_label
from sitecrawler.template.labels.names import ANY_CJK
from sitecrawler.template.money import CURRENCY, PRICE, SYMBOLS
from sitecrawler.template.tables import has_row_to_itself, row_below
from sitecrawler.template.values.wording import is_unseen
from sitecrawler.template.view import View

TERM_TAGS = frozenset({"th", "dt", "label"})
_HEADING_TAGS = HEADINGS | {"legend", "summary", "caption"}
_UNIT = re.compile(rf"{CURRENCY.pattern}|亿|/.{{1,3}}|平方?米|[kmc]?[mgl]²?|TTC|HT|(in|ex)[ck]l?\b.*")
_FEWEST_CAPTIONS = 3
_SENTENCE_ENDS = ("。", "；", "！", ";", "!")
_NUMBER = re.compile(rf"[{SYMBOLS}]?\d[\d.,\s]*([kKmM万元+%€]|m²|㎡)?")


def without_colon(view: View, position: int) -> Label | None:
    texts = view.texts
    text = texts[position]
    box = text.box
    if text.text.endswith(_SENTENCE_ENDS):
        return None
    if box.tag in HEADINGS and is_unseen(box) and PRICE.fullmatch(join(texts[position + 1 : position + 2])):
        return None  # It names a region for screen readers, and not the price that opens it.
    if box.start != position:
        return _bare(view, position)
    # The first text of a cell or heading stands for all of it.
    outer: Box | None = box
    while outer and outer.start == position and outer.end - position <= MOST_TEXTS:
        if outer.tag in TERM_TAGS or outer.tag == "td" or _is_heading(view.texts, outer):
            if label := _whole(view, outer):
                return label
            break
        outer = outer.parent
    if box.end > position + 1:
        return _bare(view, position)
    while box.parent and box.parent.start == position and box.parent.end == position + 1:
        box = box.parent
    parent = box.parent
    if not parent or text.link:
        return None
    stands_out = bool(box.classes) or box.tag in ("b", "strong")
    if box.tag == "dd":
        return None
    if parent.start == position:
        takes_turns = stands_out and _has_like_sibling(view, box, parent)
        return make_label(view, text.text, Shape.TURN if takes_turns else Shape.LEAD, position, position)
    if _is_caption(view, position, parent):
        return make_label(view, text.text, Shape.CAPTION, position, position)
    # Bold type within a sentence is emphasis.
    opens_phrase = text.gap >= LINE or box.classes or (stands_out and texts[position - 1].box is not parent)
    if (
        opens_phrase
        and box.tag != "li"
        and (box.end < parent.end or (stands_out and parent.end - parent.start > 2))
    ):
        return make_label(view, text.text, Shape.TURN, position, position)
    return None


def _has_like_sibling(view: View, box: Box, parent: Box) -> bool:
    if parent.end - parent.start < 3:
        return False
    siblings = islice(view.page.children(parent), 1, MOST_TEXTS)
    return any(other.tag == box.tag and other.classes == box.classes for other in siblings)


def _is_heading(texts: list[Text], box: Box) -> bool:
    if box.tag in _HEADING_TAGS:
        return True
    if box.tag not in ("div", "p") or box.end - box.start > 2:
        return False
    return _is_ornament(*texts[box.start : box.end]) if box.end - box.start == 2 else _is_titled(box.classes)


@lru_cache(maxsize=4096)
def _is_titled(classes: str) -> bool:
    return bool(re.search(r"title|heading|(?<![a-z])(tit|hd|head|header|h[1-6])(?![a-z])", classes.lower()))


def _is_ornament(words: Text, after: Text) -> bool:
    """Chinese headings carry their English in capitals beside them."""
    return (
        bool(ANY_CJK.match(words.text))
        and bool(re.fullmatch(r"[A-Z][A-Z &]{4,}", after.text))
        and words.box is not after.box
    )


def _bare(view: View, position: int) -> Label | None:
    """A text that shares its element with other nodes."""
    text = view.texts[position]
    if _is_caption(view, position, text.box):
        return make_label(view, text.text, Shape.CAPTION, position, position)
    if text.link or text.box.end == position + 1 or view.texts[position + 1].box is text.box:
        return None
    if text.box.start == position or text.gap >= LINE:
        return make_label(view, text.text, Shape.LEAD, position, position)
    return None


def _is_caption(view: View, position: int, parent: Box) -> bool:
    """The second of two texts, after a figure. After words, it must be one of several that pages repeat."""
    if (parent.start, parent.end) != (position - 1, position + 1) or parent.tag == "tr":
        return False
    value, text = view.texts[position - 1 : position + 1]
    if _UNIT.fullmatch(text.text) or re.search(r"\d\d", text.text):
        return False
    if _NUMBER.fullmatch(value.text):
        return True
    own, before = view.places[text.box.index], view.places[value.box.index]
    if not (own and before) or own is before or value.text.endswith(COLONS):
        return False
    if text.text not in own.fixed or len(own.fixed) < _FEWEST_CAPTIONS or before.fixed:
        return False
    peers = (view.texts[at] for at in (position - 2, position + 2) if 0 <= at < len(view.texts))
    return any(view.places[peer.box.index] is own for peer in peers)


def _whole(view: View, box: Box) -> Label | None:
    """The label that a cell or a heading is, with links and counts in brackets left out of its name."""
    own = view.texts[box.start : box.end]
    if box.tag == "label" and box.element.find("input"):
        return None  # One choice in a form.
    if len(own) > 1:
        if any(COLON.search(text.text) for text in own) or (box.tag == "td" and _holds_a_value(view, box)):
            return None
        if box.tag not in TERM_TAGS and box.tag != "td":
            own = _heading_words(own)
    shape = Shape.TERM if box.tag in TERM_TAGS else Shape.HEADING
    if box.tag in ("td", "th") and has_row_to_itself(box):
        shape = Shape.HEADING
    elif box.tag == "td":
        shape = Shape.CELL if box.parent and box.parent.start == box.start else Shape.TURN
    if not own or (shape in (Shape.HEADING, Shape.TURN) and leads_away(own[0])):
        return None
    is_link_row = shape is Shape.CELL and all(text.link for text in view.texts[box.start : box.end + 1])
    if is_link_row and not view.is_fixed(own[0]):
        return None
    return make_label(view, join(own), shape, box.start, box.end - 1)


def _holds_a_value(view: View, cell: Box) -> bool:
    """Whether a cell of several texts has a label and its value, and is not one label in several styles."""
    first, *rest = view.texts[cell.start : cell.end]
    row = cell.parent or cell
    if row.end == cell.end and (row.start == cell.start or first.box is not rest[0].box):
        return True
    is_below = rest[0].gap == LINE and not view.is_fixed(rest[0])
    return is_below or any(text.link or text.gap > LINE for text in rest)


def _heading_words(texts: list[Text]) -> list[Text]:
    for count, text in enumerate(texts[1:], 1):
        if text.text[0] in "([（【·¶#§" or (text.link and len(text.text) < 3):
            return texts[:count]
        if _is_ornament(texts[0], text):
            return texts[:count]
        if text.link and not texts[0].link:
            return []  # "by <a>Name</a>" holds its own value.
    return texts


def header_row(view: View, position: int) -> Box | None:
    """The row that starts here, if it names the columns below it."""
    row: Box | None = view.texts[position].box
    while row and row.tag != "tr" and row.start == position:
        row = row.parent
    if not row or row.start != position or row.end == len(view.texts) or row.end - row.start < 2:
        return None
    if not (view.is_fixed(view.texts[position + 1]) or view.page.boxes[row.index + 1].tag == "th"):
        return None
    cells, below = list(view.page.children(row)), row_below(view.page, row)
    if len(cells) < 2 or not below or all(cell.tag == "th" for cell in view.page.children(below)):
        return None
    if all(cell.tag == "th" for cell in cells) or (row.parent and row.parent.tag == "thead"):
        return row
    is_first = not row.parent or row.parent.start == position
    if not is_first and len(cells) < 3:
        return None
    is_fixed = all(cell.tag == "td" and view.is_fixed(view.texts[cell.start]) for cell in cells)
    is_fixed = is_fixed and not any(
        text.text.endswith(COLONS) for text in view.texts[position : cells[0].end]
    )
    opens_pair = view.is_fixed(view.texts[below.start]) or (len(cells) == 2 and row_below(view.page, below))
    return row if is_fixed and not opens_pair else None
