"""Groups pages by structure, and recognises a group's further pages.

A page's features are the markup around its texts. Every page of a site shares those of the navigation,
so a type is told by its core: the features whose text differs from page to page.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from sitecrawler.denoise.pattern_tree import marks_of
from sitecrawler.denoise.sample import FEWEST_PAGES
from sitecrawler.page import Page, remembered

FITS = 0.55
"""The likeness that makes a page one of a type."""
_LINK = " (link)"
_LINK_WEIGHT = 0.25  # Lists of links stand beside every type of page, so they tell less.
_NOVELTY = 0.5  # Adding a section is less of a difference than lacking the type's own.
_FULL_LENGTH = 600  # Characters; a feature with more text weighs no more.
_CORE = 0.5  # Of a type's pages.
_CONSTANT = 0.8  # A feature with the same text on this share of its pages is navigation.
_STYLING = frozenset("a b i u s em strong span font sub sup small big code cite abbr mark".split())

Weights = Mapping[str, float]


class Features(NamedTuple):
    weights: Weights
    checksums: Mapping[str, int]
    """Of each feature's texts."""

    @classmethod
    def of(cls, page: Page) -> "Features":
        texts = _texts_by_feature(page)
        checksums = {feature: crc32("".join(run).encode(errors="replace")) for feature, run in texts.items()}
        return cls(_weigh(texts), checksums)


@dataclass(frozen=True, slots=True)
class Signature:
    core: Weights
    seen: frozenset[str]

    def likeness(self, page: Weights) -> float:
        """From 0 to 1: how much of the core a page has, against what it lacks and what it adds."""
        novelty = sum([page[feature] for feature in sorted(page.keys() - self.seen)])
        whole = sum(self.core.values()) + _NOVELTY * novelty
        shared = sum([weight for feature, weight in self.core.items() if feature in page])
        return shared / whole if whole else 1

    def narrows(self, other: "Signature") -> bool:
        return self.seen == other.seen and self.core.items() <= other.core.items()

    def narrowed(self, pages: Sequence[Page], skims: Sequence[Page]) -> "Signature":
        """Without the features that lie deep in the noise, which a skim does not reach."""
        whole, skimmed = (Counter(f for page in each for f in weights_of(page)) for each in (pages, skims))
        core = {f: weight for f, weight in self.core.items() if skimmed[f] >= _CORE * whole[f]}
        return Signature(core or self.core, self.seen)


@remembered
def weights_of(page: Page) -> Weights:
    return _weigh(_texts_by_feature(page))


def group(pages: Sequence[Features]) -> list[tuple[Signature, list[int]]]:
    """The signature and the page numbers of each type, largest first."""
    pages_with = Counter(feature for page in pages for feature in page.weights)
    same = Counter(entry for page in pages for entry in page.checksums.items())
    constant = {f for (f, _), count in same.items() if count >= max(FEWEST_PAGES, _CONSTANT * pages_with[f])}
    left, groups = {number: page.weights for number, page in enumerate(pages)}, []
    while left:
        members = [seed := _most_typical(left, constant)]
        signature = _signature([left[seed]], constant)
        for _ in range(3):
            members = [n for n, page in left.items() if n == seed or signature.likeness(page) >= FITS]
            signature = _signature([left[number] for number in members], constant)
        groups.append((signature, members))
        for number in members:
            del left[number]
    return sorted(groups, key=lambda entry: -len(entry[1]))


def _most_typical(pages: Mapping[int, Weights], constant: set[str]) -> int:
    counts = Counter(feature for page in pages.values() for feature in page if feature not in constant)
    return max(pages, key=lambda n: sum(2 * counts[f] - len(pages) for f in pages[n] if f in counts))


def _signature(pages: list[Weights], constant: set[str]) -> Signature:
    weights: dict[str, list[float]] = defaultdict(list)
    for page in pages:
        for feature, weight in page.items():
            weights[feature].append(weight)
    usual = sorted(feature for feature, found in weights.items() if len(found) > _CORE * len(pages))
    own = [feature for feature in usual if feature not in constant] or usual
    core = {feature: round(sum(weights[feature]) / len(pages), 1) for feature in own}
    return Signature(core, frozenset(weights))


def _weigh(texts: Mapping[str, list[str]]) -> Weights:
    return {
        feature: min(sum(map(len, run)), _FULL_LENGTH) ** 0.5 * (_LINK_WEIGHT if feature[-1] == ")" else 1)
        for feature, run in texts.items()
    }


def _texts_by_feature(page: Page) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = defaultdict(list)
    for text in page.texts:
        box = text.box
        while not box.classes and box.tag in _STYLING and box.parent:
            box = box.parent
        up = box.parent or box
        top = up.parent or up
        feature = _feature(top.tag, top.classes, up.tag, up.classes, box.tag, box.classes, not text.link)
        texts[feature].append(text.text)
    return texts


@lru_cache(maxsize=8192)
def _feature(
    top: str, top_classes: str, up: str, up_classes: str, tag: str, classes: str, plain: bool
) -> str:
    steps = ((top, top_classes), (up, up_classes), (tag, classes))
    path = " > ".join(
        name if name == "body" else name + "".join(marks_of(marks)[:1]) for name, marks in steps
    )
    return path if plain else path + _LINK
