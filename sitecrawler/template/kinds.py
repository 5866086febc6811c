"""Tells what a page type is for: one item's details, an article, or a list of other pages."""

import re
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from sitecrawler.article import read_page
from sitecrawler.article.metadata import listed, nodes
from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.sample import FEWEST_PAGES, Sample
from sitecrawler.page import Page, Text
from sitecrawler.record import Record
from sitecrawler.template.facts.reading import Claim, Claims
from sitecrawler.template.labels.delimiters import Role
from sitecrawler.template.labels.label import Shape
from sitecrawler.template.values.pair import Pair
from sitecrawler.template.view import View

_EXAMINED = 3  # Pages that are read as articles to see whether they are.
_FEW_FIELDS = 2  # A list page may say "Sort by" and "Results"; an item says more.
_LONG_LIST = 8  # Entries; an item shows fewer related ones.
_ARTICLE_FIELDS = 5  # Source, editor, views, tags...
_STORY_BYTES = 60
_LONG_STORY_BYTES = 600
_LIST_DOMINATES = 2  # Times the page's own text.
_TABULAR = (Shape.TERM, Shape.CELL, Shape.HEADER)
_ITEMS = {"product", "jobposting", "book", "event", "movie", "offer", "course", "recipe"}


@dataclass
class Contents:
    """What the sample's pages hold, once their pairs and facts are known."""

    views: list[View]
    pairs: list[list[Pair]]
    taken: list[Claims]
    prices: list[Place]
    """Where most pages print one with no label."""

    def field_sizes(self, entries: Place | None = None) -> list[list[int]]:
        """Of each page's fields. Beside a list only those count that stand as an item's would."""
        sizes = []
        for view, pairs in zip(self.views, self.pairs, strict=True):
            columns = [pair for pair in pairs if pair.delimiter.role is Role.COLUMN and len(pair.rows) < 2]
            if entries and view.headline and (start := _start_of(view, entries)) > view.headline.start:
                ahead = range(view.headline.start, start)
                columns = [p for p in columns if p.label.first in ahead or p.label.shape in _TABULAR]
            page = (
                sum(len(text.text.encode()) for text in pair.texts if _is_stated(text)) for pair in columns
            )
            sizes.append(list(filter(None, page)))
        return sizes

    def own_bytes(self, outside: Place | None = None) -> float:
        """Of the text that is a page's own: not the template's, a link's or a field's."""
        excluded = set(outside.walk()) if outside else set()
        sizes = []
        for view, taken in zip(self.views, self.taken, strict=True):
            texts = (
                view.texts[at]
                for at in view.shown
                if taken.get(at) is not Claim.LABEL and at not in view.margins
            )
            own = (
                t for t in texts if not (t.link or view.is_fixed(t) or view.places[t.box.index] in excluded)
            )
            sizes.append(sum(len(text.text.encode()) for text in own) - len(view.title.encode()))
        return median(sizes)

    def is_item(self, beside: Place | None = None) -> bool:
        """The prices in a list are those of its entries, and not the page's own."""
        return any(not (beside and beside.holds(price)) for price in self.prices) or self._is_declared_item

    @cached_property
    def _is_declared_item(self) -> bool:
        return 2 * sum(_declares_item(view.page) for view in self.views) > len(self.views)

    @cached_property
    def _read_alone(self) -> list[Record]:
        return [read_page(view.page) for view in self.views[:_EXAMINED]]

    @cached_property
    def is_dated_story(self) -> bool:
        stories = (record for record in self._read_alone if record.page_type == "article")
        return 2 * sum(bool(story.published or story.authors) for story in stories) > len(self._read_alone)

    @property
    def is_lone_story(self) -> bool:
        """With no other pages to show what is navigation, the single-page reader knows better."""
        if len(self.views) >= FEWEST_PAGES or not self.is_dated_story:
            return False
        is_long = len((self._read_alone[0].text or "").encode()) > _LONG_STORY_BYTES
        return is_long and len(self.field_sizes()[0]) <= 2 * _ARTICLE_FIELDS


def is_list(sample: Sample, contents: Contents, entries: Place) -> bool:
    is_long = len(sample[entries].boxes) >= _LONG_LIST * len(sample)
    fields = contents.field_sizes(entries)
    if median(map(len, fields)) > _FEW_FIELDS - (not is_long):
        return False
    if contents.is_item(entries if is_long else None) or contents.is_lone_story:
        return False
    pages = sample.pages
    size = sum(len(pages[number].text_of(box).encode()) for number, box in sample[entries].boxes) / len(
        sample
    )
    return size > _LIST_DOMINATES * (contents.own_bytes(entries) + median(map(sum, fields)))


def is_article(contents: Contents) -> bool:
    if contents.is_lone_story and not contents.is_item():
        return True
    fields = contents.field_sizes()
    if median(map(len, fields)) > _ARTICLE_FIELDS or contents.is_item():
        return False
    return contents.own_bytes() > max(_STORY_BYTES, 2 * median(map(sum, fields))) and contents.is_dated_story


def _start_of(view: View, place: Place) -> int:
    """Where the first element at a place starts, or the noise that hides it."""
    return next((box.start for outer in place.lineage() for box in view.at(outer)), 0)


def _is_stated(text: Text) -> bool:
    """Links and counts are not, for a list page has them under "Brand" or "Results"."""
    return not text.link and not re.fullmatch(r"\W*|[(（\[]\d+[)）\]]", text.text)


def _declares_item(page: Page) -> bool:
    """Whether the metadata calls the page one thing of a kind that is neither a story nor a list."""
    types = [str(name).lower() for node in nodes(page) for name in listed(node.get("@type"))]
    is_product = page.meta.get("og:type", "").lower().startswith("product")
    return (is_product and "group" not in page.meta["og:type"]) or sum(name in _ITEMS for name in types) == 1
