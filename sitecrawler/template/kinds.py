"""Tells what a page type is for: one item's details, an article, or a list of other pages."""

import re
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from sitecrawler.article import read_article
from sitecrawler.article.metadata import listed, nodes
from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.sample import Sample
from sitecrawler.page import Page, Text
from sitecrawler.template.delimiters import Role
from sitecrawler.template.facts import Claim, Claims
from sitecrawler.template.pairs import Pair
from sitecrawler.template.view import View

_EXAMINED = 5  # Pages that are read as articles to see whether they are.
_FEW_FIELDS = 2  # A list page may say "Sort by" and "Results"; an item says more.
_LONG_LIST = 8  # Entries; an item shows fewer related ones.
_ARTICLE_FIELDS = 5  # Source, editor, views, tags...
_STORY_BYTES = 60
_LIST_DOMINATES = 2  # Times the page's own text.
_ITEMS = {"product", "jobposting", "book", "event", "movie", "offer", "course", "recipe"}


@dataclass
class Contents:
    """What the sample's pages hold, once their pairs and facts are known."""

    views: list[View]
    pairs: list[list[Pair]]
    taken: list[Claims]
    facts: set[str]

    @cached_property
    def _field_sizes(self) -> list[list[int]]:
        """Of each page's fields. Links do not count, for a list page has them under "Brand" or "Results"."""
        columns = ([pair for pair in pairs if pair.delimiter.role is Role.COLUMN] for pairs in self.pairs)
        sizes = (
            [sum(len(t.text.encode()) for t in p.texts if _is_stated(t)) for p in pairs] for pairs in columns
        )
        return [list(filter(None, page)) for page in sizes]

    @property
    def field_count(self) -> float:
        return median(map(len, self._field_sizes))

    @property
    def field_bytes(self) -> float:
        return median(map(sum, self._field_sizes))

    def own_bytes(self, outside: Place | None = None) -> float:
        """Of the text that is a page's own: not the template's, a link's or a field's."""
        excluded = set(outside.walk()) if outside else set()
        sizes = []
        for view, taken in zip(self.views, self.taken, strict=True):
            texts = (view.texts[at] for at in view.shown if taken.get(at) is not Claim.LABEL)
            own = (
                t for t in texts if not (t.link or view.is_fixed(t) or view.places[t.box.index] in excluded)
            )
            sizes.append(sum(len(text.text.encode()) for text in own) - len(view.title.encode()))
        return median(sizes)

    @cached_property
    def is_item(self) -> bool:
        return "price" in self.facts or 2 * sum(_declares_item(view.page) for view in self.views) > len(
            self.views
        )

    @cached_property
    def is_dated_story(self) -> bool:
        records = [read_article(view.page) for view in self.views[:_EXAMINED]]
        return 2 * sum(bool(record.published or record.authors) for record in records) > len(records)


def is_list(sample: Sample, contents: Contents, entries: Place) -> bool:
    is_long = len(sample[entries].boxes) >= _LONG_LIST * len(sample)
    if contents.field_count > _FEW_FIELDS - (not is_long) or contents.is_item:
        return False
    pages = sample.pages
    size = sum(len(pages[number].text_of(box).encode()) for number, box in sample[entries].boxes) / len(
        sample
    )
    return size > _LIST_DOMINATES * (contents.own_bytes(entries) + contents.field_bytes)


def is_article(contents: Contents) -> bool:
    if contents.field_count > _ARTICLE_FIELDS or contents.is_item:
        return False
    return contents.own_bytes() > max(_STORY_BYTES, 2 * contents.field_bytes) and contents.is_dated_story


def _is_stated(text: Text) -> bool:
    return not text.link and not re.fullmatch(r"\W*|[(（\[]\d+[)）\]]", text.text)


def _declares_item(page: Page) -> bool:
    """Whether the metadata calls the page one thing of a kind that is neither a story nor a list."""
    types = [str(name).lower() for node in nodes(page) for name in listed(node.get("@type"))]
    is_product = page.meta.get("og:type", "").lower().startswith("product")
    return (is_product and "group" not in page.meta["og:type"]) or sum(name in _ITEMS for name in types) == 1
