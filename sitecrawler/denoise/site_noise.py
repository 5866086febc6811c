"""Derives a page type's noise template and its subject's region from the pattern tree."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from statistics import mean

from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.repetition import (
    EXAMINED,
    LABEL_TAGS,
    MOST,
    SOMETIMES_REPEATED,
    TABLE_PARTS,
    is_cards,
    repeats,
)
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.trail import is_breadcrumb
from sitecrawler.page import HEADINGS, Box, Page, elements_in

_STILL = 0.05  # A place with less entropy is the same on every page.
_REGION_SHARE = 0.8  # Of all that differs between pages, the subject's region holds this much.
_BODY_SHARE = 0.75  # Of the region's prose, the main text holds this much.
_PERIPHERAL = 0.7  # Of a side column, this much is links and noise.
_LARGE = 40  # Texts. A block with more lays out the page; one with fewer may be a box of pairs.
_MENU = 10  # Texts.
_SENTENCE_BYTES = 40
_NEAR = 3  # Levels above the headline.
_COUNT_LENGTH = 30  # "See all 17 comments".
_STRAY_ELEMENTS = 4  # A menu marks the current page, or gains an entry.

# Whole words of ids and classes. Template authors write them in English, or in pinyin.
_OTHER_ITEMS = re.compile(
    r"(?<![a-z])(related|recommend(ed|ations?)?|similar|upsells?|cross-?sells?|comments?|reviews|ads?"
    r"|tuijian|pinglun|xiangguan)(?![a-z])"
)
_TOOLS = re.compile(
    r"(?<![a-z])(share|sharing|fenxiang|social|newsletter|subscribe|cookies?|consent|modal|popup|login|minicart"
    r"|sponsored|pager|pagination|(review|comment)-?form)(?![a-z])"
)
_NEIGHBOUR = re.compile(r"(?<![a-z])(prev|previous|next|related|similar|sponsored)(?![a-z])")
_CHROME = re.compile(r"(?<![a-z])(nav|navbar|navbox|navigation|menu|footer|foot|topbar|copyright)(?![a-z])")
_HIDDEN = re.compile("display:none|visibility:hidden")
_VOICES = re.compile("comment|review")
_REVIEW = re.compile(r"(?<![a-z])review(?![a-z])")


def mark_noise(sample: Sample, headline: Place | None) -> Place:
    """Sets `noise` on the places that are not about the subject, and returns the subject's region."""
    spine = set(headline.lineage()) if headline else {sample.root}
    # What holds most of the page is not noise, whatever its class says.
    spine |= {p for p in sample.root.walk() if sample[p].weight > _REGION_SHARE * sample[sample.root].weight}
    spine -= {place for place in spine if is_cards(sample, place) and not place.holds(headline)}
    crumbs = {p for place in sample.root.walk() if is_breadcrumb(sample, place) for p in place.walk()}
    spine |= {p for place in crumbs for p in place.lineage()}
    near = set(islice(headline.lineage(), _NEAR)) if headline else set()
    stack = [sample.root]
    while stack:
        place = stack.pop()
        place.noise = None if place in spine else place.noise or _other_items(sample, place, near)
        if not place.noise:
            stack += place.children
    region = _region(sample, headline)
    inside = set(region.walk())
    for place in visible(sample.root):
        if place not in spine:
            place.noise = _chrome(sample, place, place in inside)
            if place.noise == "constant":
                sizes = (elements_in(box.element) for _, box in sample[place].boxes[:EXAMINED])
                place.most_elements = max(sizes) + _STRAY_ELEMENTS
    return region


def inherit_noise(root: Place, other: Place) -> None:
    """Lends a small sample what a larger one of the same site showed to be constant."""
    stack = [(root, other)]
    while stack:
        place, twin = stack.pop()
        place.fixed |= twin.fixed
        if twin.noise in ("constant", "navigation") and (twin.marks or twin.tag in ("header", "footer")):
            place.noise, place.most_elements = twin.noise, twin.most_elements
        twins = {child.step: child for child in twin.children}
        stack += [(child, twins[child.step]) for child in place.children if child.step in twins]


def visible(root: Place) -> list[Place]:
    """The places outside the noise, parents first."""
    found, stack = [], [root]
    while stack:
        if not (place := stack.pop()).noise:
            found.append(place)
            stack += reversed(place.children)
    return found


def main_text_place(sample: Sample, region: Place) -> Place:
    """The smallest place that holds the region's prose."""
    lengths = _own(sample, region, by_length=True)
    place = region
    while True:
        child = max(place.children, key=lambda child: lengths.get(child, 0), default=None)
        if not child or lengths.get(child, 0) <= _BODY_SHARE * lengths[region] or repeats(sample, child):
            return place
        place = child


def _other_items(sample: Sample, place: Place, near_headline: set[Place]) -> str | None:
    if place.tag == "nav":
        return "navigation"
    words = words_of(place)
    if _NEIGHBOUR.search(words) and _is_links(sample, place):
        return "aside"
    is_of_readers = bool(_VOICES.search(words))
    is_summary = is_of_readers and place.parent in near_headline and _is_summary(sample, place)
    # Authors also call a synopsis "related", so the name alone is not enough.
    is_named = _TOOLS.search(words) or (
        _OTHER_ITEMS.search(words) and not (is_summary or _is_own_text(sample, place))
    )
    if (is_named or _holds_reviews(sample, place)) and _size(sample, place) > 3:
        return "aside"
    if is_of_readers and _is_bare_heading(sample, place):
        return "aside"
    if _is_linked_cards(sample, place):
        return "cards"
    # The heading over the cards goes with them.
    cards = [child for child in place.children if _is_linked_cards(sample, child)]
    rest = sample[place].weight - sum(sample[child].weight for child in cards)
    return "cards" if cards and rest < 4 * sample[place].pages and place.tag not in ("td", "dd") else None


def _is_summary(sample: Sample, place: Place) -> bool:
    """Scores and counts, with little that differs between pages."""
    tally = sample[place]
    is_brief = tally.length < _COUNT_LENGTH * tally.pages and len(tally.boxes) == tally.pages
    return is_brief and sample.comparable


def _is_bare_heading(sample: Sample, place: Place) -> bool:
    """A heading over no more than a link with a count, where a script will bring the entries."""
    is_headed = any(child.tag in HEADINGS and child.fixed for child in place.children)
    linked = sum(sample[inner].length for inner in place.walk() if inner.tag == "a")
    return is_headed and linked == sample[place].length < _COUNT_LENGTH * sample[place].pages


def _holds_reviews(sample: Sample, place: Place) -> bool:
    """One review may be the page's subject. Several, each with a sentence, are its readers'."""
    if not _REVIEW.search(words_of(place)):
        return False
    named = (inner for inner in (place, *place.children) if _REVIEW.search(words_of(inner)))
    entries = (sample[inner].boxes for inner in named if repeats(sample, inner) and len(inner.children) > 2)
    return any(
        mean(len(sample.pages[number].text_of(box).encode()) for number, box in boxes[:EXAMINED])
        > _SENTENCE_BYTES
        for boxes in entries
    )


def _is_own_text(sample: Sample, place: Place) -> bool:
    tally = sample[place]
    if not sample.comparable or tally.link_length >= tally.length / 4:
        return False
    once = [inner for inner in place.walk() if inner.once and all(p.once for p in _between(inner, place))]
    return any(
        sample[inner].length > MOST * tally.length and not _holds_list(sample, inner) for inner in once
    )


def _between(inner: Place, outer: Place) -> Iterator[Place]:
    return takewhile(lambda place: place is not outer, inner.lineage())


def _holds_list(sample: Sample, place: Place) -> bool:
    return any(
        inner.tag in ("li", "article", "div", "tr", "dl") and repeats(sample, inner, SOMETIMES_REPEATED)
        for inner in place.walk()
    )


def periphery(sample: Sample, headline: Place | None, region: Place) -> set[Place]:
    """The places outside the region, and in its side columns: those that are mostly links and noise."""
    own = _own(sample, sample.root, by_length=True)
    spine = set(headline.lineage()) if headline else set()
    spine |= {place for place in own if 2 * own[place] > own[region]}
    inside = set(region.walk())
    found = set(own) - inside
    for place in visible(region)[1:]:
        is_beside = place.parent in spine and place not in spine and _size(sample, place) > 15
        if place.parent in found or (is_beside and own[place] < (1 - _PERIPHERAL) * sample[place].length):
            found.add(place)
    return found


def _is_linked_cards(sample: Sample, place: Place) -> bool:
    if not sample[place].length or not is_cards(sample, place):
        return False
    boxes = sample[place].boxes[:EXAMINED]
    return sum(_has_link(sample.pages[number], box) for number, box in boxes) >= 0.8 * len(boxes)


def _has_link(page: Page, box: Box) -> bool:
    return any(text.link for text in page.texts[box.start : box.end])


def _is_links(sample: Sample, place: Place) -> bool:
    return sample[place].link_length > 0.8 * sample[place].length


def _size(sample: Sample, place: Place) -> float:
    """The mean number of texts in an element there."""
    return sample[place].size / len(sample[place].boxes)


def _chrome(sample: Sample, place: Place, in_region: bool) -> str | None:
    tally = sample[place]
    if sample.comparable and tally.pages > 2 and tally.variety < _STILL:
        # A label, a header row or one pair is constant too, but small.
        is_banner = not in_region and place.parent is not None and _size(sample, place.parent) > _LARGE
        is_large = _size(sample, place) > 3 and not _is_table(sample, place)
        if (is_banner and place.tag not in LABEL_TAGS) or is_large or _is_pop_up(sample, place):
            return "constant"
        return None
    is_named = place.tag == "footer" or _CHROME.search(words_of(place))
    is_menu = _is_links(sample, place) and _size(sample, place) > _MENU
    return "navigation" if is_named and (is_menu or not (in_region and sample.comparable)) else None


def _is_pop_up(sample: Sample, place: Place) -> bool:
    """A hidden block that explains the value beside it. Hidden tabs and rows hold values of their own."""
    style = (sample[place].boxes[0][1].element.attr("style") or "").replace(" ", "")
    return place.tag == "div" and _size(sample, place) > 1 and bool(_HIDDEN.search(style))


def _is_table(sample: Sample, place: Place) -> bool:
    number, box = sample[place].boxes[0]
    return place.tag in TABLE_PARTS and not _has_link(sample.pages[number], box)


def _own(sample: Sample, root: Place, by_length: bool = False) -> dict[Place, int]:
    """For each visible place, how much in it differs between pages, outside links and noise."""

    def amount(place: Place) -> int:
        tally = sample[place]
        return tally.length - tally.link_length if by_length else tally.weight

    own: dict[Place, int] = {}
    for place in reversed(visible(root)):
        own[place] = amount(place) - sum(amount(child) - own.get(child, 0) for child in place.children)
    return own


def _region(sample: Sample, headline: Place | None) -> Place:
    weights = _own(sample, sample.root)
    place = sample.root
    while True:
        child = max(place.children, key=lambda child: weights.get(child, 0), default=None)
        if not child or weights.get(child, 0) <= _REGION_SHARE * weights[sample.root]:
            return place
        if (headline and not child.holds(headline)) or not child.children or repeats(sample, child):
            return place
        place = child
