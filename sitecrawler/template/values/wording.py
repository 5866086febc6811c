"""Turns a run of texts into a cell: one text, or a list."""

import re
from collections.abc import Set
from itertools import groupby

from sitecrawler.page import LINE, Box, Text, join, leads_away
from sitecrawler.record import Value
from sitecrawler.template.view import View

_SEPARATORS = frozenset("/|｜,，、;；>›»→·•&") | {"and", "->", ">>"}
_BUTTON_CLASS = re.compile(r"(?<![a-z])(btn|button)(?![a-z])", re.I)
_UNSEEN_CLASS = re.compile("sr-only|visually-?hidden|screen-?reader")
_PHRASE_BYTES = 16  # A constant text this long is the site talking; a shorter one may be a unit.
_LONGEST_ENTRY = 80
_TEASER = 40  # Characters that must come twice before a text is taken to start over.


def is_punctuation(text: str) -> bool:
    return len(text) < 16 and not any(map(str.isalnum, text))


def is_phrase(text: Text) -> bool:
    return len(text.text.encode()) >= _PHRASE_BYTES and text.box.tag != "li"


def is_unseen(box: Box) -> bool:
    """Whether it is for screen readers alone."""
    return bool(_UNSEEN_CLASS.search(box.classes))


def is_button(view: View, text: Text) -> bool:
    """A link that does something, and does not name something."""
    if not text.link:
        return False
    link = text.link
    acts = not leads_away(text) or _BUTTON_CLASS.search(link.classes) or link.element.attr("role") == "button"
    return bool(acts) and (view.is_fixed(text) or not view.places[text.box.index])


def without_boilerplate(view: View, texts: list[Text], trailers: Set[str] = frozenset()) -> list[Text]:
    """Drops what the template adds to a value: "Details", "read more", a standing offer."""
    if len(texts) < 2:
        return texts
    home = view.places[texts[0].box.index]
    kept: list[Text] = []
    dropping, ends_line = False, True
    # Backwards, for the same words within a sentence are a part of it.
    for text in reversed(texts[1:]):
        place = view.places[text.box.index]
        is_fixed = text.text in trailers or bool(place and place is not home and text.text in place.fixed)
        is_fixed = is_fixed or (not place and is_button(view, text))
        is_fixed = is_fixed and not (text.link and text.link is texts[0].link)
        if (
            ends_line
            and is_fixed
            and (text.link or text.box.tag == "a" or is_phrase(text) or text.text in trailers)
        ):
            while kept and dropping and kept[-1].gap < LINE:
                kept.pop()  # The full stop after it.
        else:
            kept.append(text)
            dropping = ends_line = ends_line and (is_punctuation(text.text) or is_fixed)
        if text.gap >= LINE:
            dropping, ends_line = False, True
    return [texts[0], *reversed(kept)]


def value_of(texts: list[Text]) -> Value:
    if len(texts) == 1:
        return _balanced(texts[0].text)
    while len(texts) > 1 and (texts[-1].text in _SEPARATORS or texts[-1].text in "([（【"):
        texts = texts[:-1]
    items = _items(texts)
    return items if len(items) > 1 else _balanced(_without_teaser(join(texts)))


def flat(value: Value) -> str:
    return value if isinstance(value, str) else " ".join(value)


def _items(texts: list[Text]) -> list[str]:
    """The entries of a list: its items, or like elements with nothing but separators between."""
    scope = texts[0].box.around(texts[-1].box)
    entries = [
        (entry, list(run)) for entry, run in groupby(texts, key=lambda text: child_holding(scope, text.box))
    ]
    parts = [(entry, run) for entry, run in entries if len(run) > 1 or run[0].text not in _SEPARATORS]
    kinds = {entry.tag if entry else None for entry, _ in parts}
    if len(kinds) != 1 or None in kinds:
        return []
    if scope.tag == "address":
        return []
    if not kinds <= {"li", "dd"}:
        is_separated = len(parts) < len(entries) or all(run[0].link for _, run in parts) or kinds == {"tr"}
        classes = {entry.classes for entry, _ in parts if entry}
        is_repeated = len(classes) == 1 and "" not in classes and kinds <= {"span", "div"}
        if not (
            all(_is_name(run) for _, run in parts) and (is_repeated or (is_separated and len(classes) < 3))
        ):
            return []
    return [join(run) for _, run in parts]


def _is_name(run: list[Text]) -> bool:
    """Figures are left whole, for `4 / 5` is no list."""
    return len(run) == 1 and len(run[0].text) < _LONGEST_ENTRY and any(map(str.isalpha, run[0].text))


def child_holding(scope: Box, box: Box) -> Box | None:
    while box is not scope and box.parent:
        if box.parent is scope:
            return box
        box = box.parent
    return None


def _without_teaser(text: str) -> str:
    """A "read more" box prints its opening twice: cut short, then whole."""
    if len(text) < 3 * _TEASER or (again := text.find(text[:_TEASER], _TEASER)) < 0:
        return text
    teaser = text[:again].split()[:-4] or [text[: again * 3 // 4]]
    return text[again:] if " ".join(text[again:].split()).startswith(" ".join(teaser)) else text


def _balanced(text: str) -> str:
    """`(Label: value)` leaves a bracket on the value."""
    if text[-1] in ")）]】" and not any(bracket in text for bracket in "(（[【"):
        return text[:-1].rstrip() or text
    return text
