"""What is extracted from one page: a row of the table."""

from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

PageKind = Literal["detail", "article", "hub"]
Value = str | list[str]
RELATIVE_DATE = "relative_date"
"""In `metadata`: the words from which `published` was worked out."""


class Image(TypedDict):
    url: str
    caption: str | None


class Link(TypedDict):
    url: str
    title: str
    summary: NotRequired[str]
    thumbnail: NotRequired[str]


@dataclass(slots=True)
class Record:
    """docs/records.md gives the meaning of each key. What does not apply to a page stays empty."""

    url: str | None = None
    title: str | None = None
    fields: dict[str, Value] = field(default_factory=dict)
    authors: list[str] = field(default_factory=list)
    published: str | None = None
    text: str | None = None
    language: str | None = None
    images: list[Image] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    page_type: PageKind = "detail"
    metadata: dict[str, Any] = field(default_factory=dict)
