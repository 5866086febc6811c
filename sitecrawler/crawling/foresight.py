"""Asks of a page, before its turn, all that the crawl will ask. The page and the model keep the answers."""

from contextlib import suppress

from sitecrawler.article import find_part
from sitecrawler.crawling import shells, walls
from sitecrawler.page import Page
from sitecrawler.template import SiteModel
from sitecrawler.template.page_type import PageType


def read_ahead(model: SiteModel, page: Page, cards: bool) -> PageType | None:
    """The type that has read the page, if one has. The page's tree is then freed."""
    with suppress(Exception):  # The pipelines will meet it too, and count the page.
        for page_type in model.fitting(page)[:1]:
            model.read(page, page_type, cards=cards)
            walls.wall(page)
            shells.is_shell(page)
            if page_type.kind == "article":
                find_part(page)
            page.unload()
            return page_type
    return None
