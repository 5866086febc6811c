"""Finds the texts of a page that are printed as a label would be. Which are labels is learned."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import islice
from os.path import commonprefix

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.page import CELL, HEADINGS, LINE, Box, Text, join
from sitecrawler.template.tables import has_row_to_itself, row_below, single_row, table_of
from sitecrawler.template.view import View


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
    slot: Slot
    box: Box
    """The largest box that holds only the label, or else the box that it is bare text in."""
    first: int
    last: int
    """It spans `texts[first : last + 1]`."""
    start: int = 0
    end: int | None = None
    """Offsets in the raw first and last text, when it shares them with values."""

    @property
    def shape(self) -> Shape:
        return self.slot[1]

    @property
    def is_bare(self) -> bool:
        return self.box.start < self.first or self.box.end > self.last + 1


CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSURE = (Shape.LEAD, Shape.TURN, Shape.HEADING)
_LONGEST = 72  # Characters; the labels of registers and forms are whole phrases.
_LONGEST_CJK = 20
_MOST_SPLIT_WORDS = 6
_MOST_TEXTS = 8  # In one label.
_TERM_TAGS = frozenset({"th", "dt", "label"})
_HEADING_TAGS = HEADINGS | {"legend", "summary", "caption"}
_INLINE = frozenset({"b", "strong", "span", "em", "i", "font", "label", "a", "u", "small", "abbr"})
_COLONS = (":", "：", "︰")
# Not the colon of a clock time, a ratio, a URL or a C++ name.
_COLON = re.compile(r"(?<!:)[:：︰](?!:|//)(?!(?<=\d.)\d)|(?<=[^\W\d]\d)[:：]|(?<=-\d\d):(?=\d{4})")
_DECORATION = re.compile(r"^[^\w(（¿$€£¥#%]+|(\s*([(（\[][?？*i][)）\]]|[^\w)）?%.'\"$€£¥#°+]|\s\.))+$")
_PADDING = re.compile(rf"(?<=[{CJK}])\s+(?=[{CJK}])(?![\uac00-\ud7af]{{2}})(?<![\uac00-\ud7af]{{2}} )")
_SENTENCE = re.compile(r"[。！，；“”]|[a-z]{4}[.!?] [A-Z]|^\W*$|^[\d\W]+$")
_ANY_CJK = re.compile(f"[{CJK}]")
_LAST_PHRASE = re.compile(
    rf"(?:(?<=[\s(（|｜,，;；、。/【])|(?<=[\d)）]))(?:(?:[{CJK}]\s+){{1,3}}[{CJK}]|[{CJK}][\w/()（）]{{1,11}})\s*$"
    r"|(?:(?<=\s\s)|(?<=[\xa0\u3000\n|｜;•·(（])|(?<=, ))[^\W\d](?:[\w.'/()-]| (?! )){0,40}\s*$"
    r"|(?<=\s)[^\W\da-z][\w.'/-]*(?: [a-z][\w.]*){0,3}\s*$"
)
_LEADS_TO_TITLE = re.compile(r"(\s(of|for|de|du|von|für|zu|di|van)\s*|[《「“\"])$")
_FOLLOWS_TITLE = re.compile(r"^[》」”\"]?\s*(['’]s\b|[的の의])?")
_UNIT = re.compile(r"[万亿]?[元円]?(/.{1,3})?|平方?米|[kmc]?[mgl]²?|EUR|USD|zł|kr\.?")
_NUMBER = re.compile(r"[$€£¥￥]?\d[\d.,\s]*([kKmM万元+%€]|m²|㎡)?")


@lru_cache(maxsize=16384)
def name_of(text: str) -> str:
    """A label as printed, less its colon, bullets and padding; empty if it cannot be a label."""
    if len(text) > 2 * _LONGEST:
        return ""
    name = _PADDING.sub("", _DECORATION.sub("", " ".join(text.split())))
    if name.startswith(("(", "（")) and not name.endswith((")", "）")):
        name = name[1:]
    too_long = len(name) > _LONGEST or len(_ANY_CJK.findall(name)) > _LONGEST_CJK
    return "" if too_long or _SENTENCE.search(name) else name


def find_candidates(view: View) -> list[Label]:
    """In page order, and never overlapping."""
    texts, found = view.texts, list[Label]()
    headed: Box | None = None  # The last table with a header row.
    done, longest = -1, _LONGEST + len(view.title)
    headline = range(view.headline.start, view.headline.end) if view.headline else ()
    for position in view.shown:
        if position in headline and found and found[-1].last == position - 1 and found[-1].shape in _UNSURE:
            found.pop()  # A badge or a category above the name.
        if position <= done or position in headline:
            continue
        text = texts[position].text
        if texts[position].gap > CELL and (row := _header_row(view, position)):
            found += filter(None, (_header(view, cell) for cell in view.page.children(row)))
            done = (single_row(view.page, row) or row).end - 1
            headed = table_of(row) or row
            continue
        if (":" in text or "：" in text or "︰" in text) and (
            text[-1] in _COLONS or not _leads_away(texts[position])
        ):
            labels = list(_with_colon(view, position))
            if labels:
                while found and found[-1].last >= labels[0].first and found[-1].end is None:
                    found.pop()
                found += labels
                continue
        if len(text) <= longest and (label := _without_colon(view, position)):
            is_data = label.shape is Shape.TURN and headed is not None and position < headed.end
            is_value = label.shape is Shape.CAPTION and _awaits_value(found, position - 1)
            found += [] if is_data or is_value else [label]
            done = label.last
    return found


def _awaits_value(found: list[Label], position: int) -> bool:
    before = next((label for label in reversed(found[-2:]) if label.last < position), None)
    if not before or before.last != position - 1 or before.end is not None:
        return False
    return before.shape in (Shape.COLON, Shape.TERM, Shape.CELL) or (
        "label" in before.box.classes.lower() and before.shape is Shape.LEAD
    )


def _label(view: View, text: str, shape: Shape, first: int, last: int) -> Label | None:
    if view.title[:2] in text and shape is not Shape.INNER and not view.is_fixed(view.texts[first]):
        text = _without_title(text, view.title)
    if not (name := name_of(text)):
        return None
    box = view.texts[first].box.around(view.texts[last].box) if last > first else view.texts[first].box
    place = view.places[box.index]
    is_heading = box.tag in HEADINGS and (box.start, box.end) == (first, last + 1)
    while box.parent and box.parent.start >= first and box.parent.end <= last + 1:
        if box.tag in ("td", "th", "dt"):
            break
        box = box.parent
        is_heading = is_heading or box.tag in HEADINGS
    if shape is Shape.COLON and is_heading:
        shape = Shape.HEADING
    return Label(name, (place, shape), box, first, last)


def _without_title(text: str, title: str) -> str:
    """`About <title>` is `About` on every page. The title may be cut short at a word's end."""
    start = text.find(title[:2])
    length = len(commonprefix([text[start:], title]))  # noqa: RUF071 (letters, not paths)
    while length and title[length : length + 1].isalnum():
        length -= 1
    if 2 * length < len(title) and not (length > 1 and _ANY_CJK.search(title[:length])):
        return text
    before, after = _LEADS_TO_TITLE.sub("", text[:start]), _FOLLOWS_TITLE.sub("", text[start + length :])
    return f"{before} {after}" if length else text


def _header_row(view: View, position: int) -> Box | None:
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
        text.text.endswith(_COLONS) for text in view.texts[position : cells[0].end]
    )
    opens_pair = view.is_fixed(view.texts[below.start]) or (len(cells) == 2 and row_below(view.page, below))
    return row if is_fixed and not opens_pair else None


def _header(view: View, cell: Box) -> Label | None:
    return _label(view, view.page.text_of(cell), Shape.HEADER, cell.start, cell.end - 1)


def _with_colon(view: View, position: int) -> Iterator[Label]:
    texts = view.texts
    raw = texts[position].raw
    since = 0
    for colon in _COLON.finditer(raw):
        head, ends_text = raw[since : colon.start()], not raw[colon.end() :].strip()
        label = None
        if since == 0:
            first = _first_text(texts, position, head.strip())
            if head.strip():
                name = join(
                    [*texts[first:position], Text(head, head, texts[position].box, texts[position].gap, None)]
                )
                shape = Shape.COLON if ends_text else Shape.SPLIT
                label = _label(view, name, shape, first, position)
            elif first < position:
                last = position if ends_text and texts[position].box.start >= first else position - 1
                label = _label(view, join(texts[first:position]), Shape.COLON, first, last)
                if label:
                    label.last = position
            if label and _is_more_than_a_label(label, head):
                label = None
        if not label and (phrase := _LAST_PHRASE.search(head, max(0, len(head) - 60))):
            label = _label(view, phrase[0], Shape.INNER, position, position)
            if label:
                label.start = since + phrase.start()
        if label:
            label.end = None if ends_text else colon.end()
            since = colon.end()
            yield label


def _is_more_than_a_label(label: Label, head: str) -> bool:
    """`2020-05-01 Source: ...` opens with a value, and a long run up to a colon is a sentence."""
    opens_with_number = head.lstrip()[:1].isdigit() and bool(_LAST_PHRASE.search(head[-60:]))
    ends_clause = label.shape is Shape.SPLIT and bool(re.search(r", [A-Z][a-z]+$", label.name))
    goes_on = label.is_bare and label.name[0].islower() and label.name.count(" ") > 2
    return (
        opens_with_number
        or goes_on
        or ends_clause
        or (label.shape is Shape.SPLIT and label.name.count(" ") >= _MOST_SPLIT_WORDS)
    )


def _first_text(texts: list[Text], last: int, head: str) -> int:
    """Where a label starts that styling tags have split: `Price <small>(net)</small>:`."""
    first = last
    while first and last - first < _MOST_TEXTS and texts[first].gap <= (CELL if first == last else 1):
        opening, before = head if first == last else texts[first].text, texts[first - 1]
        is_tail = not opening or opening[0] in "(（*" or "sub" in (texts[first].box.tag, before.box.tag)
        is_tail = is_tail or "sup" in (texts[first].box.tag, before.box.tag)
        if not is_tail or before.text.endswith(_COLONS) or (opening and texts[first].gap == CELL):
            break
        if opening[:1] in ("(", "（") and opening.count(opening[0]) > opening.count(")") + opening.count(
            "）"
        ):
            break
        first -= 1
    for box in texts[last].box.lineage():
        if box.end != last + 1 or box.tag not in _INLINE | {"th", "dt", "td"} or last - box.start > 3:
            break
        earlier = texts[box.start : first]
        if any(":" in text.text or "：" in text.text for text in earlier) or not texts[last].text.endswith(
            _COLONS
        ):
            break
        if all(text.gap < CELL for text in texts[box.start + 1 : last + 1]):
            first = min(first, box.start)
    return first


def _without_colon(view: View, position: int) -> Label | None:
    texts = view.texts
    text = texts[position]
    box = text.box
    if box.start != position:
        return _bare(view, position)
    # The first text of a cell or heading stands for all of it.
    outer: Box | None = box
    while outer and outer.start == position and outer.end - position <= _MOST_TEXTS:
        if outer.tag in _TERM_TAGS or outer.tag == "td" or _is_heading(view.texts, outer):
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
        return _label(view, text.text, Shape.TURN if takes_turns else Shape.LEAD, position, position)
    if _is_caption(texts, position, parent):
        return _label(view, text.text, Shape.CAPTION, position, position)
    # Bold type within a sentence is emphasis.
    opens_phrase = text.gap >= LINE or box.classes or (stands_out and texts[position - 1].box is not parent)
    if (
        opens_phrase
        and box.tag != "li"
        and (box.end < parent.end or (stands_out and parent.end - parent.start > 2))
    ):
        return _label(view, text.text, Shape.TURN, position, position)
    return None


def _has_like_sibling(view: View, box: Box, parent: Box) -> bool:
    if parent.end - parent.start < 3:
        return False
    siblings = islice(view.page.children(parent), 1, _MOST_TEXTS)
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
        bool(_ANY_CJK.match(words.text))
        and bool(re.fullmatch(r"[A-Z][A-Z &]{4,}", after.text))
        and words.box is not after.box
    )


def _bare(view: View, position: int) -> Label | None:
    """A text that shares its element with other nodes."""
    text = view.texts[position]
    if _is_caption(view.texts, position, text.box):
        return _label(view, text.text, Shape.CAPTION, position, position)
    if text.link or text.box.end == position + 1 or view.texts[position + 1].box is text.box:
        return None
    if text.box.start == position or text.gap >= LINE:
        return _label(view, text.text, Shape.LEAD, position, position)
    return None


def _is_caption(texts: list[Text], position: int, parent: Box) -> bool:
    is_second_of_two = parent.start == position - 1 and parent.end == position + 1
    is_second_of_two = is_second_of_two and not _UNIT.fullmatch(texts[position].text)
    return (
        is_second_of_two
        and not re.search(r"\d\d", texts[position].text)
        and parent.tag != "tr"
        and bool(_NUMBER.fullmatch(texts[position - 1].text))
    )


def _whole(view: View, box: Box) -> Label | None:
    """The label that a cell or a heading is, with links and counts in brackets left out of its name."""
    own = view.texts[box.start : box.end]
    if box.tag == "td" and (not box.parent or box.parent.end - box.parent.start == len(own) > 1):
        return None
    if box.tag == "label" and box.element.find("input"):
        return None  # One choice in a form.
    if len(own) > 1:
        if any(_COLON.search(text.text) for text in own):
            return None
        if box.tag not in _TERM_TAGS and box.tag != "td":
            own = _heading_words(own)
        elif box.tag == "td" and box.parent and box.parent.end == box.end and own[0].box is not own[1].box:
            return None  # A last cell that holds a label and its value.
        elif box.tag == "td" and any(text.link or text.gap > LINE for text in own[1:]):
            return None
    shape = Shape.TERM if box.tag in _TERM_TAGS else Shape.HEADING
    if box.tag == "th" and has_row_to_itself(box):
        shape = Shape.HEADING
    elif box.tag == "td" and box.parent and not has_row_to_itself(box):
        shape = Shape.CELL if box.parent.start == box.start else Shape.TURN
    if not own or (shape in (Shape.HEADING, Shape.TURN) and _leads_away(own[0])):
        return None
    return _label(view, join(own), shape, box.start, box.end - 1)


def _leads_away(text: Text) -> bool:
    return bool(text.link and not (text.link.element.attr("href") or "#").startswith(("#", "javascript:")))


def _heading_words(texts: list[Text]) -> list[Text]:
    for count, text in enumerate(texts[1:], 1):
        if text.text[0] in "([（【·¶#§" or (text.link and len(text.text) < 3):
            return texts[:count]
        if _is_ornament(texts[0], text):
            return texts[:count]
        if text.link and not texts[0].link:
            return []  # "by <a>Name</a>" holds its own value.
    return texts
