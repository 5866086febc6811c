"""Labels that a colon marks: before it in its text, or in the texts that lead up to it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sitecrawler.page import CELL, SPACE, Text, join
from sitecrawler.template.labels.label import CELLS, MOST_TEXTS, Label, Shape, make_label
from sitecrawler.template.labels.names import CJK
from sitecrawler.template.view import View

COLONS = (":", "：", "︰")
LABEL_ENDS = (*COLONS, "】", "# ")
"""Every match of `COLON` stands at one of these."""
# Not the colon of a clock time, a ratio, a URL or a C++ name.
COLON = re.compile(
    r"(?<!:)[:：︰](?!:|//)(?!(?<=\d.)\d)|(?<=[^\W\d]\d)[:：]|(?<=-\d\d):(?=\d{4})"
    r"|】(?![:：】])"  # 【Label】value
    r"|(?i:(?<=item#)|(?<=sku#)|(?<=item #)|(?<=sku #)|(?<=stock #)|(?<=inventory #))\s(?=[\w-]{0,20}\d)"
)
# Where a label starts that follows a value in the same text.
_LAST_PHRASE = re.compile(
    rf"(?:(?<=[\s(（|｜,，;；、。/【])|(?<=[\d)）]))(?:(?:[{CJK}]\s+){{1,3}}[{CJK}]|[{CJK}][\w/()（）]{{1,11}})\s*$"
    r"|(?:(?<=\s\s)|(?<=[\xa0\u3000\n|｜;•·(（])|(?<=[,|｜] ))[^\W\d](?:[\w.'/()-]| (?! )){0,40}\s*$"
    r"|(?<=\s)[^\W\da-z][\w.'/-]*(?: [a-z][\w.]*){0,3}\s*$"
)
_MOST_SPLIT_WORDS = 6
_LONGEST_HEAD = 160  # Characters before a colon that are looked at.
_BRACKETED = re.compile("【[^】：:]{2,10}$")
_CLAUSES = re.compile(r", [A-Z][a-z]+$| [|｜] |\d - ")
_WRAPPERS = frozenset({"b", "strong", "span", "em", "i", "font", "label", "a", "u", "small", "abbr", *CELLS})
_SCRIPTS = ("sub", "sup")


def with_colon(view: View, position: int) -> Iterator[Label]:
    raw = view.texts[position].raw
    since, last_letter = 0, len(raw.rstrip())
    for colon in COLON.finditer(raw):
        start = max(since, colon.start() - _LONGEST_HEAD)
        head, ends_text = raw[start : colon.start()], colon.end() >= last_letter
        if colon[0] == "】" and not _BRACKETED.search(head):
            continue
        label = None if start else _opening(view, position, head, ends_text)
        if not label and (phrase := _LAST_PHRASE.search(head)):
            label = make_label(view, phrase[0], Shape.INNER, position, position)
            if label:
                label.start = start + phrase.start()
        if label:
            label.end = None if ends_text else colon.end()
            since = colon.end()
            yield label


def _opening(view: View, position: int, head: str, ends_text: bool) -> Label | None:
    """The label of a text's first colon. `head` is what the text has before it."""
    texts = view.texts
    first = _first_text(texts, position, head.strip())
    if head.strip():
        name = (
            join([*texts[first:position], replace(texts[position], text=head)]) if first < position else head
        )
        label = make_label(view, name, Shape.COLON if ends_text else Shape.SPLIT, first, position)
        return None if label and _is_more_than_a_label(label, head) else label
    if first == position:
        return None
    # The colon sits in the value's text, unless it has the label's element to itself.
    last = position if ends_text and texts[position].box.start >= first else position - 1
    if label := make_label(view, join(texts[first:position]), Shape.COLON, first, last):
        label.last = position
    return label


def _is_more_than_a_label(label: Label, head: str) -> bool:
    """`2020-05-01 Source: ...` opens with a value, and a long run up to a colon is a sentence."""
    name, spaces = label.name, label.name.count(" ")
    if name[0].isdigit() and _LAST_PHRASE.search(head):
        return True
    if label.is_bare and name[0].islower() and spaces > 2:
        return True
    return label.shape is Shape.SPLIT and (spaces >= _MOST_SPLIT_WORDS or bool(_CLAUSES.search(name)))


def _first_text(texts: list[Text], last: int, head: str) -> int:
    """Where a label starts that styling tags have split: `Price <small>(net)</small>:`."""
    first = last
    while first and last - first < MOST_TEXTS:
        if not _continues(texts[first - 1], texts[first], head if first == last else texts[first].text):
            break
        first -= 1
    if texts[last].text.endswith(COLONS):
        for box in texts[last].box.lineage():
            own = texts[box.start : last + 1]
            if box.end != last + 1 or box.tag not in _WRAPPERS or 2 * len(own) > MOST_TEXTS:
                break
            if any(COLON.search(text.text) for text in own[:-1]) or any(text.gap > SPACE for text in own[1:]):
                break
            first = min(first, box.start)
    return first


def _continues(before: Text, text: Text, words: str) -> bool:
    if before.text.endswith(COLONS) or text.gap > (SPACE if words else CELL):
        return False
    if words.startswith(("(", "（")):
        return ")" in words or "）" in words  # An open bracket holds a pair of its own.
    return not words or words[0] == "*" or text.box.tag in _SCRIPTS or before.box.tag in _SCRIPTS
