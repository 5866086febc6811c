"""Fills a record's built-in keys from one page."""

from sitecrawler.article.authors import find_authors
from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.dates import find_published
from sitecrawler.article.images import find_images
from sitecrawler.article.language import find_language
from sitecrawler.article.text import main_text
from sitecrawler.article.title import find_title
from sitecrawler.page import Page, join
from sitecrawler.record import Record


def read_article(page: Page, clues: Clues = NO_CLUES, method: str = "auto") -> Record:
    """The record of a page that is known to be an article."""
    title = find_title(page, clues)
    body = main_text(page, title, clues, method)
    text = join(body)
    return Record(
        url=page.url,
        title=title.text if title else None,
        authors=find_authors(page, title, body, clues),
        published=find_published(page, title, body, clues),
        text=text or None,
        language=find_language(page, text),
        images=find_images(page, body[0].box.around(body[-1].box)) if body else [],
        page_type="article",
    )


def read_page(page: Page, method: str = "auto") -> Record:
    """The record of one page with no model."""
    return read_article(page, NO_CLUES, method)
