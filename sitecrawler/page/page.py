"""A page, parsed once."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

import turbohtml

from sitecrawler.page.charset import decode
from sitecrawler.page.nodes import Box, Text, join
from sitecrawler.page.walk import flatten

# Far above real pages. Nesting needs no limit of ours:
# like a browser, the parser goes 512 levels deep and sets what is deeper side by side.
MOST_TAGS = 1_000_000
MOST_CHARACTERS = 64_000_000


class PageRefused(ValueError):
    """A page past one of the stated limits. The message is the reason."""


@dataclass(eq=False, repr=False)
class Page:
    """`texts` and `boxes` are the page without its noise; `document` is whole, for links and metadata."""

    html: str
    url: str | None
    document: turbohtml.Document
    texts: list[Text]
    boxes: list[Box]
    fetched: datetime | None = None
    anchor: str = ""
    """The text of the link that led here."""

    def __repr__(self) -> str:
        return f"<Page {self.url}>"

    @property
    def body(self) -> Box:
        return self.boxes[0]

    def text_of(self, box: Box) -> str:
        return join(self.texts[box.start : box.end])

    def children(self, box: Box) -> Iterator[Box]:
        index = box.index + 1
        while index < box.after:
            yield self.boxes[index]
            index = self.boxes[index].after

    def resolve(self, href: str) -> str | None:
        """The absolute form of a link, or None when it is no URL."""
        try:
            return urljoin(self.base_url, href.strip())
        except ValueError:
            return None

    @cached_property
    def base_url(self) -> str:
        try:
            return self.document.base_url(self.url or "")
        except ValueError:
            return self.url or ""

    @cached_property
    def title_tag(self) -> str:
        title = self.document.select_one("title:not(svg title)")
        return " ".join(title.text.split()) if title else ""

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each `<meta>`, by its lower-case name, property, itemprop or http-equiv."""
        found: dict[str, str] = {}
        for meta in self.document.select("meta"):
            if content := (meta.attr("content") or "").strip():
                for attribute in ("name", "property", "itemprop", "http-equiv"):
                    if name := meta.attr(attribute):
                        found.setdefault(name.lower(), content)
        return found

    @cached_property
    def json_ld(self) -> list[Any]:
        return self.document.json_ld()


def parse(
    html: bytes | str, url: str | None = None, *, fetched: datetime | None = None, anchor: str = ""
) -> Page:
    """Repairs the markup as a browser does, and strips its noise."""
    text = html.removeprefix("\ufeff") if isinstance(html, str) else decode(html, url=url)
    if len(text) > MOST_CHARACTERS:
        raise PageRefused(f"more than {MOST_CHARACTERS:,} characters")
    if len(text) > MOST_TAGS and text.count("<") > MOST_TAGS:
        raise PageRefused(f"more than {MOST_TAGS:,} tags")
    document = turbohtml.parse(text, positions=False, allow_declarative_shadow_roots=False)
    texts, boxes = flatten(document.find("body") or turbohtml.Element("body"))  # A frameset has no body.
    return Page(text, url, document, texts, boxes, fetched, anchor)
