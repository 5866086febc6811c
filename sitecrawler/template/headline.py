"""Finds the place where a page type prints its subject's name."""

import re
from collections import Counter, defaultdict
from itertools import islice

from sitecrawler.article.site_names import letters
from sitecrawler.article.title import find_title
from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.trail import is_in_breadcrumb
from sitecrawler.page import LINE, Box
from sitecrawler.template.view import pick_headline

_TAG_BONUS = {"h1": 1.0, "h2": 0.6, "h3": 0.5, "h4": 0.3, "h5": 0.3, "h6": 0.3}
_TITLE_CLASS = re.compile(r"title|head(line|ing)?\b|name|(?<![a-z])(tit|bt|biaoti)(?![a-z])")
_PRESENT = 0.7  # Of the pages.
_ENOUGH = 1.15  # A heading that differs on every page, or any text that the title tag repeats.
_MOST_TEXTS = 8
_MOST_CARD_LINKS = 8  # With more at one place, it is a list page that lacks a title tag.


def find_headline(sample: Sample) -> Place | None:
    if not sample.comparable:
        title = find_title(page := sample.pages[0])
        box = page.texts[title.end - 1].box if title and title.end else None
        place = sample.places[0][box.index] if box else None
        return _heading_around(place) if place else None
    declared = [letters(f"{page.title_tag} {page.meta.get('og:title', '')}") for page in sample.pages]
    echoes: Counter[Place | None] = Counter()
    for page, places in zip(sample.pages, sample.places, strict=True):
        echoes.update(
            {
                places[text.box.index]
                for text in page.texts
                if len(text.text) > 1 and text.text in page.title_tag
            }
        )
    scores = {
        place: _score(sample, place, declared)
        for place in sample.root.walk()
        if sample[place].pages >= _PRESENT * len(sample) and sample[place].length
        if (place.tag == "a" and not any(declared))
        or place.tag in _TAG_BONUS
        or (len(set(declared)) == 1 and _is_displayed(sample, place))
        or echoes[place] > len(sample) / 2
        or _TITLE_CLASS.search(words_of(place))
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _ENOUGH else None


def _heading_around(place: Place) -> Place:
    return next((outer for outer in list(place.lineage())[:4] if outer.tag in _TAG_BONUS), place)


def _score(sample: Sample, place: Place, declared: list[str]) -> float:
    boxes: dict[int, list[Box]] = defaultdict(list)
    for number, box in sample[place].boxes:
        own = sample.pages[number].texts[box.start : min(box.end, box.start + _MOST_TEXTS)]
        homes = (sample.places[number][text.box.index] for text in own)
        if not all(home and text.text in home.fixed for text, home in zip(own, homes, strict=True)):
            boxes[number].append(box)
    picked = {number: pick_headline(sample.pages[number], found) for number, found in boxes.items()}
    printed = {
        number: sample.pages[number].text_of(found)
        for number, found in picked.items()
        if found and found.end - found.start <= _MOST_TEXTS
    }
    texts = {number: text for number, raw in printed.items() if 0 < len(text := letters(raw)) <= 300}
    if not texts:
        return 0
    likeness = sum(_likeness(text, declared[number]) for number, text in texts.items()) / len(sample)
    variety = len(set(texts.values())) / len(
        set(declared) if len(set(declared)) > len(sample) / 10 else sample
    )
    lineage = list(place.lineage())
    is_trail = is_in_breadcrumb(sample, place) or any(outer.tag in ("nav", "footer") for outer in lineage)
    is_listed = any(outer.tag == "li" for outer in lineage[:3]) or len(sample[place].boxes) > 3 * len(sample)
    markup = _TAG_BONUS.get(place.tag, 0) + 0.15 * bool(_TITLE_CLASS.search(words_of(place)))
    length = min(sum(map(len, texts.values())) / len(texts), 40) / 400
    if not any(declared):  # A card has no title tag, and its name is its link.
        is_link = sample[place].link_length > 0 and len(place.children) < 2
        is_name = is_link and len(sample[place].boxes) <= _MOST_CARD_LINKS * len(sample)
        return 0.7 * min(variety, 1) + markup + length + 0.5 * is_name - 0.7 * is_trail
    if len(set(declared)) == 1:  # The title tag tells nothing, so the markup must.
        markup += 0.45 * bool(_TITLE_CLASS.search(words_of(place)) or _is_displayed(sample, place))
    return likeness + 0.7 * min(variety, 1) + markup + length - 0.7 * is_trail - 0.4 * is_listed


def _is_displayed(sample: Sample, place: Place) -> bool:
    """Whether a text is set as old pages set a heading: large, bold, and on a line of its own."""
    number, box = sample[place].boxes[0]
    is_large = any(outer.tag == "big" or outer.element.attr("size") for outer in islice(box.lineage(), 3))
    return place.once and is_large and sample.pages[number].texts[box.start].gap >= LINE


def _likeness(text: str, declared: str) -> float:
    """The share of a text's letter pairs that the title tag has."""
    if text in declared:
        return 1
    return sum(text[at : at + 2] in declared for at in range(len(text) - 1)) / len(text)
