"""How far a value extends in flowing text: to the next delimiter, or to the end of what holds both."""

import turbohtml
from turbohtml import Element

from sitecrawler.page import BLOCK, CELL, HEADINGS, LINE, SPACE, Box, Text
from sitecrawler.template.labels.delimiters import Delimiter, Role
from sitecrawler.template.labels.label import Label, Shape
from sitecrawler.template.values.pair import Pair, Starts
from sitecrawler.template.values.wording import child_holding, is_button, is_punctuation, without_boilerplate
from sitecrawler.template.view import View

_RUNNING_TEXT = frozenset({"p", "ul", "ol", "li", "pre", "blockquote"})
_HOLDERS = frozenset({"div", "span", "section", "ul"})
_CHOICE = "select, input[type=radio], [role=radio], button + button"
_CONTROL = "input, select, textarea, :has(input, select, textarea)"


def read_onward(view: View, starts: Starts, pair: Pair, next_label: Label | None) -> None:
    label, texts = pair.label, view.texts
    home, start = texts[label.last], label.last + 1
    value: list[Text] = []
    if label.end is None:
        while start + 1 < len(texts) and start not in starts and _is_padding(view, label, start):
            start += 1
        if start == len(texts) or not (scope := _reach(view, pair, start)):
            return
    elif next_label and next_label.first == label.last:
        pair.texts, pair.inline = _part(home, label.end, next_label.start), True
        return
    else:
        value, scope, pair.inline = _part(home, label.end, None), label.box.around(home.box), True
    end = _end(view, starts, pair, scope, start)
    value += texts[start:end]
    if end < scope.end and (stop := starts.get(end)) and stop.label.start:
        value += _part(texts[end], 0, stop.label.start)
    pair.texts = without_boilerplate(view, value, pair.delimiter.rule.trailers)
    pair.spans.append(range(start, end))


def blank_neighbour(view: View, box: Box) -> Element | None:
    """The element right after a box, if it shows no text."""
    for node in box.element.next_siblings:
        if isinstance(node, Element):
            shown = view.page.boxes[box.after : box.after + 1]
            return None if shown and shown[0].element == node else node
        if isinstance(node, turbohtml.Text) and node.data.strip():
            return None
    return None


def _is_padding(view: View, label: Label, position: int) -> bool:
    text = view.texts[position]
    if view.is_noise(text):  # A pop-up, before the value in the label's own element.
        return label.is_bare and position + 1 < label.box.end
    if text.link:
        # Links in a row are the options of a choice.
        return (
            is_button(view, text)
            and view.places[text.box.index] is not view.places[view.texts[position + 1].box.index]
        )
    is_mark = text.text in (":", "：") or (text.gap <= SPACE and text.text in ("-", "–", "—", "|", "="))
    return is_mark and view.texts[position + 1].gap < BLOCK


def _reach(view: View, pair: Pair, start: int) -> Box | None:
    """The box that holds a label and its value, or None if the next text is a neighbour's."""
    label, rule, texts = pair.label, pair.delimiter.rule, view.texts
    scope = pair.scope = label.box.around(texts[start].box)
    pair.inline = max([text.gap for text in texts[label.last + 1 : start + 1]]) <= CELL
    box = texts[label.last].box
    while box.parent and not box.holds(scope):
        box, pair.climb = box.parent, pair.climb + 1
    is_far = pair.climb > rule.reach or (rule.inline and not pair.inline)
    return None if (is_far and label.name not in rule.far) or _is_blank(view, label, scope) else scope


def _is_blank(view: View, label: Label, scope: Box) -> bool:
    """Whether a label closes a block of other things, or stands beside a form control or an empty holder."""
    if not (branch := child_holding(scope, label.box)):
        return False
    if not all(
        is_punctuation(text.text) for text in view.texts[max(branch.start, label.first - 2) : label.first]
    ):
        return True
    if branch is not view.texts[label.last].box and branch.element.select_one(_CHOICE):
        return True
    if not (place := view.places[scope.index]) or not (blank := blank_neighbour(view, branch)):
        return False
    if label.shape is not Shape.HEADING and blank.matches(_CONTROL):
        return True
    holder = place.inner[blank.tag, blank.attr("class") or "", blank.attr("id")]
    return blank.tag in _HOLDERS and bool(holder and holder.marks)


def _end(view: View, starts: Starts, pair: Pair, scope: Box, start: int) -> int:
    label, texts = pair.label, view.texts
    opening = child_holding(scope, texts[start].box) if label.end is None else None
    is_plain_line = pair.inline and not texts[start if label.end is None else label.last].link
    branch_end = opening.end if opening else start
    for position in range(start, scope.end):
        text = texts[position]
        if (position in starts and _interrupts(starts[position], pair, opening)) or view.is_noise(text):
            return position
        if is_plain_line and text.link and text.gap >= LINE:
            return position
        if position >= branch_end and (branch := child_holding(scope, text.box)):
            branch_end = branch.end
            if text.gap >= LINE and _is_another_part(view, pair, opening, branch):
                return position
    return max(start, scope.end)


def _interrupts(delimiter: Delimiter, pair: Pair, opening: Box | None) -> bool:
    """A section goes on past its author's subheadings, and past a colon in mid-line."""
    label = delimiter.label
    if pair.inline and not (opening and opening.holds(label.box) and label.shape is Shape.COLON):
        return True
    return not label.start and (delimiter.role is not Role.PROSE or pair.delimiter.role is Role.PROSE)


def _is_another_part(view: View, pair: Pair, opening: Box | None, branch: Box) -> bool:
    """Whether a sibling of the value's first element is something else, and not more of the same."""
    if branch.tag in HEADINGS:
        return pair.label.box.tag not in HEADINGS or branch.tag <= pair.label.box.tag
    place, first = view.places[branch.index], view.places[opening.index] if opening else None
    if place is first:
        return False
    if place and place.once and place.marks:
        return True
    is_complete = pair.inline or bool(first and first.once and first.marks)
    is_running = branch.tag in _RUNNING_TEXT and not branch.classes
    return is_complete and not is_running and view.texts[branch.start].gap == BLOCK


def _part(text: Text, start: int, end: int | None) -> list[Text]:
    """What a text that holds a label has for a value."""
    raw = text.raw[start:end]
    part = " ".join(raw.split())
    if end is not None:
        part = part.rstrip("|｜,，;；、/•·(（【 ")
    return [Text(part, raw, text.box, text.gap, text.link)] if part else []
