"""What passes through the pipelines: a page goes in, and records come out."""

from dataclasses import dataclass

from sitecrawler.page import Page
from sitecrawler.record import Record

__all__ = ["PageItem", "Record"]


@dataclass(slots=True)
class PageItem:
    """A page to learn from and extract. It does not refer to its Response, which Scrapy rations."""

    page: Page
