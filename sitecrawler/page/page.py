"""A page, parsed once."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, wraps
from typing import Any, TypeVar
from urllib.parse import urljoin

import turbohtml

from sitecrawler.page.charset import decode
from sitecrawler.page.nodes import Box, Text, join
from sitecrawler.page.walk import Guide, flatten

# Far above real pages. Nesting needs no limit of ours:
# like a browser, the parser goes 512 levels deep and sets what is deeper side by side.
MOST_TAGS = 1_000_000
MOST_CHARACTERS = 64_000_000
# A page is thousands of objects that die together by reference count; Python's 700 scans each many times.
GC_THRESHOLD = 50_000

T = TypeVar("T")


class PageRefused(ValueError):
    """A page past one of the stated limits. The message is the reason."""


@dataclass(eq=False, repr=False)
class Page:
    """`texts` and `boxes` are the page without its noise; `document` is whole, for links and metadata.

    Each is made when first asked for, since a page of a known type needs only to be skimmed.
    """

    html: str
    url: str | None = None
    fetched: datetime | None = None
    anchor: str = ""
    """The text of the link that led here."""
    guide: Guide | None = None
    """In a skimmed page, what cuts the walk short."""
    answers: dict[str, Any] = field(default_factory=dict, init=False)
    """Those of the `remembered` functions."""
    _skim: "Page | None" = field(default=None, init=False)

    def __repr__(self) -> str:
        return f"<Page {self.url}>"

    @cached_property
    def document(self) -> turbohtml.Document:
        """Repaired as a browser does it."""
        return turbohtml.parse(self.html, positions=False, allow_declarative_shadow_roots=False)

    @cached_property
    def texts(self) -> list[Text]:
        body = self.document.find("body") or turbohtml.Element("body")  # A frameset has none.
        texts, self.boxes = flatten(body, self.guide)
        return texts

    @cached_property
    def boxes(self) -> list[Box]:
        self.texts  # noqa: B018 (one walk makes both)
        return self.boxes

    def skimmed(self, guide: Guide) -> "Page":
        """The same page with only the opening of each part that the guide knows to be noise."""
        if not self._skim or self._skim.guide is not guide:
            self._skim = replace(self, guide=guide)
            self._skim.document = self.document
        return self._skim

    @property
    def brief(self) -> "Page":
        """The page as it was last skimmed, if it was: for questions that noise has no bearing on."""
        return self._skim or self

    def forget_skim(self) -> None:
        self._skim = None

    def unload(self) -> None:
        """Frees the tree, whose memory the next page then finds in the processor's cache."""
        self.forget_skim()
        for name in ("document", "texts", "boxes"):
            vars(self).pop(name, None)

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
        with suppress(ValueError):
            if self.document.select_one("base"):  # The tag index answers at once; the next call reads all.
                return self.document.base_url(self.url or "")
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
        return self.document.json_ld() if self.document.select_one('script[type*="json" i]') else []


def remembered(question: Callable[[Page], T]) -> Callable[[Page], T]:
    """Asks once for each page. The answers can be had from another process, without parsing the page."""

    @wraps(question)
    def ask(page: Page) -> T:
        if question.__name__ not in page.answers:
            page.answers[question.__name__] = question(page)
        answer: T = page.answers[question.__name__]
        return answer

    return ask


def parse(
    html: bytes | str, url: str | None = None, *, fetched: datetime | None = None, anchor: str = ""
) -> Page:
    """Raises PageRefused."""
    text = html.removeprefix("\ufeff") if isinstance(html, str) else decode(html, url=url)
    if len(text) > MOST_CHARACTERS:
        raise PageRefused(f"more than {MOST_CHARACTERS:,} characters")
    if len(text) > MOST_TAGS and text.count("<") > MOST_TAGS:
        raise PageRefused(f"more than {MOST_TAGS:,} tags")
    return Page(text, url, fetched, anchor)
