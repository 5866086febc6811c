"""Groups pages by structure, and recognises a group's further pages.

A page's features are the markup around its texts. Every page of a site shares those of the navigation,
so a type is told by its core: the features whose text differs from page to page.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from sitecrawler.denoise.pattern_tree import marks_of
from sitecrawler.denoise.sample import FEWEST_PAGES
from sitecrawler.page import Box, Page

Features = Mapping[str, int]
"""Each feature of a page, with a checksum of its texts."""

FITS = 0.55
"""The likeness that makes a page one of a type."""
_LINK = " (link)"
_LINK_WEIGHT = 0.3  # Lists of links stand beside every type of page, so they tell less.
_CORE = 0.5  # Of a type's pages.
_CONSTANT = 0.8  # A feature with the same text on this share of its pages is navigation.
_STYLING = frozenset("a b i u s em strong span font sub sup small big code cite abbr mark".split())

_Markup = tuple[str, str, str, str, str, str, bool]


@dataclass(frozen=True, slots=True)
class Signature:
    core: frozenset[str]
    seen: frozenset[str]

    def likeness(self, features: Set[str]) -> float:
        """From 0 to 1: how much of the core a page has, against what it lacks and what it adds."""
        whole = _weight(self.core) + _weight(features - self.seen)
        return _weight(self.core & features) / whole if whole else 1.0


def features_of(page: Page) -> set[str]:
    boxes = {text.box: text.link is not None for text in page.texts}
    return set(map(_feature, {_markup(box, is_link) for box, is_link in boxes.items()}))


def features_with_texts(page: Page) -> Features:
    texts: dict[str, list[str]] = defaultdict(list)
    for text in page.texts:
        texts[_feature(_markup(text.box, text.link is not None))].append(text.text)
    return {feature: crc32("".join(run).encode(errors="replace")) for feature, run in texts.items()}


def group(pages: Sequence[Features]) -> list[tuple[Signature, list[int]]]:
    """The signature and the page numbers of each type, largest first."""
    pages_with = Counter(feature for page in pages for feature in page)
    same = Counter(entry for page in pages for entry in page.items())
    constant = {f for (f, _), count in same.items() if count >= max(FEWEST_PAGES, _CONSTANT * pages_with[f])}
    # What only one page has cannot make it like another, nor unlike.
    shared = [{feature for feature in page if pages_with[feature] > 1} for page in pages]
    left, groups = list(range(len(pages))), []
    while left:
        seed = _most_typical({number: shared[number] - constant for number in left})
        members = [seed]
        for _ in range(3):
            signature = _signature([pages[number] for number in members], constant)
            members = [
                n
                for n in left
                if n == seed or signature.likeness(_telling(pages[n], shared[n], members)) >= FITS
            ]
        groups.append((_signature([pages[number] for number in members], constant), members))
        left = sorted(set(left) - set(members))
    return sorted(groups, key=lambda entry: -len(entry[1]))


def _telling(page: Features, shared: set[str], members: list[int]) -> Set[str]:
    return shared if len(members) >= FEWEST_PAGES else page.keys()


def _most_typical(pages: dict[int, set[str]]) -> int:
    counts = Counter(feature for page in pages.values() for feature in page)
    return max(pages, key=lambda number: sum(2 * counts[feature] - len(pages) for feature in pages[number]))


def _signature(pages: list[Features], constant: set[str]) -> Signature:
    counts = Counter(feature for page in pages for feature in page)
    usual = {feature for feature, count in counts.items() if count > _CORE * len(pages)}
    seen = {feature for feature, count in counts.items() if count > 1 or len(pages) < 10}
    return Signature(frozenset(usual - constant or usual), frozenset(seen))


def _weight(features: Set[str]) -> float:
    return len(features) - (1 - _LINK_WEIGHT) * sum([feature[-1] == ")" for feature in features])


def _markup(box: Box, is_link: bool) -> _Markup:
    while box.tag in _STYLING and not box.classes and box.parent:
        box = box.parent
    parent = box.parent or box
    outer = parent.parent or parent
    return outer.tag, outer.classes, parent.tag, parent.classes, box.tag, box.classes, is_link


@lru_cache(maxsize=8192)
def _feature(markup: _Markup) -> str:
    *names, is_link = markup
    steps = zip(map(str, names[::2]), map(str, names[1::2]), strict=True)
    path = " > ".join(
        tag if tag == "body" else tag + "".join(marks_of(classes)[:1]) for tag, classes in steps
    )
    return path + _LINK * bool(is_link)
