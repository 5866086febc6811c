"""Names an unlabelled fact from its markup, the page's JSON-LD or its values; never from text near it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.trail import is_in_breadcrumb
from sitecrawler.record import Value
from sitecrawler.template.facts.learning import is_trail
from sitecrawler.template.facts.reading import TRAIL
from sitecrawler.template.facts.units import is_struck
from sitecrawler.template.labels.names import name_of
from sitecrawler.template.money import PRICE

UNNAMED = "detail"
_KINDS = {
    "price": PRICE.pattern,
    "date": r"\d{4}\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d\d?\b.{0,16}|\d\d?[-/.]\d\d?[-/.]\d{4}.{0,9}"
    r"|(\d\d?\.? [^\W\d]{3,9}\.?|[^\W\d]{3,9}\.? \d\d?,) \d{4}.{0,12}",
    "rating": r"[\d.,]+ ?(/|out of) ?(5|10)\b.{0,8}|[★☆]+",
    "email": r"[^@\s]+@[\w.-]+",
    "website": r"(https?://|www\.)\S+",
    "phone": r"\+?\(?\d{2,4}\)?[ .-]\d[\d .-]{5,14}",
}
# Words of class names that tell how a thing looks or where it is, not what it is.
_LAYOUT = frozenset(
    "align amount auto big black block blue body bold border bottom box btn center clear col color container "
    "content dark data detail details div element field float gray green grey grid hidden info inline inner "
    "item items large layout left light line link list main medium meta mod module muted name node orange "
    "outer page panel post primary product prose pull red right root row secondary section single small span "
    "text tiny top txt type uppercase val value view white widget wrap wrapper".split()
)
# Classes that a tool made up, or that only style.
_MACHINE_MADE = re.compile(
    r"[.#]((sc|css|jsx|jss|svelte|styles?)[-_].*|(?-i:[a-zA-Z]{0,2}[A-Z][a-z]{0,2}[A-Z][a-zA-Z]{0,2})"
    r"|(sm|md|lg|xl)?(flex|font|gap|text|bg|rounded|justify|items|leading|tracking|space|shadow|[mp][trblxy]?)\b.*)"
)
_QUALIFIER = re.compile(r"old|regular|list|sale|special|unit|net|gross|start|end|open|clos|updat|publish")
_AGREEING = 0.7  # Of a fact's values.
_PROSE_BYTES = 120
_EXAMINED = 20  # Pages.


def name_fact(sample: Sample, place: Place, values: list[Value | None]) -> str:
    filled = [(number, str(value)) for number, value in enumerate(values) if value][:_EXAMINED]
    if is_in_breadcrumb(sample, place) or all(is_trail(value) for _, value in filled):
        return TRAIL
    if tab := _tab_over(sample, place):
        return tab
    if any(is_struck(sample, outer) for outer in place.lineage()):
        return "old price"
    element = sample[place].boxes[0][1].element
    if name := element.attr("itemprop") or _json_ld_key(sample, filled):
        return _spaced(name.split()[0].rsplit("/", 1)[-1])
    words = _class_words(place)
    for kind, pattern in _KINDS.items():
        if sum(bool(re.fullmatch(pattern, value)) for _, value in filled) >= _AGREEING * len(filled):
            return words if kind in words.split() and _QUALIFIER.search(words) else kind
    if sum(len(value.encode()) for _, value in filled) > _PROSE_BYTES * len(filled):
        return words if re.search("summary|abstract|intro|note|address|feature", words) else "description"
    return words or {"address": "address", "time": "date"}.get(place.tag, UNNAMED)


def _tab_over(sample: Sample, place: Place) -> str:
    """The text of the tab that shows a panel, which is the panel's label although it stands apart."""
    number, box = sample[place].boxes[0]
    for panel in islice(box.lineage(), 3):
        if (
            panel.id
            and re.fullmatch(r"[\w-]+", panel.id)
            and panel.end - panel.start <= 2 * (box.end - box.start)
        ):
            tabs = f'[aria-controls="{panel.id}"], li > [href="#{panel.id}"], [data-bs-target="#{panel.id}"]'
            if tab := sample.pages[number].document.select_one(tabs):
                return name_of(tab.text.strip())
    return ""


def _json_ld_key(sample: Sample, filled: list[tuple[int, str]]) -> str | None:
    keys = Counter(
        key
        for number, value in filled
        for key in {key for key, text in _leaves(sample.pages[number].json_ld) if text == value}
    )
    agreeing = sorted(key for key, count in keys.items() if count >= _AGREEING * len(filled))
    return agreeing[0] if agreeing else None


def _leaves(data: Any) -> Iterator[tuple[str, str]]:
    """Each value with its key. `brand: {name: ...}` is the brand."""
    stack = [("", data)]
    while stack:
        key, node = stack.pop()
        if isinstance(node, dict):
            stack += [(key if inner in ("name", "value") else inner, value) for inner, value in node.items()]
        elif isinstance(node, list):
            stack += [(key, value) for value in node]
        elif key.isidentifier():
            yield key, " ".join(str(node).split())


def _class_words(place: Place) -> str:
    """The last telling words in the marks of the place, or of the wrappers close around it."""
    for outer in list(place.lineage())[:3]:
        marks = (mark for mark in sorted(outer.marks, reverse=True) if not _MACHINE_MADE.fullmatch(mark))
        for mark in (_spaced(re.sub(r"(?<=_)([a-z]+)__\w{2,5}$", r"\1", mark)) for mark in marks):
            said = [
                word for word in dict.fromkeys(re.findall("[a-z]{3,}", mark)) if re.search("[aeiouy]", word)
            ]
            if words := [word for word in said if word not in _LAYOUT]:
                words += [last for last in said[-1:] if last in ("name", "type")]  # A seller's, say.
                return " ".join(words[-2:])
        if outer.parent and len(outer.parent.children) > 2:
            break
    return ""


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
