"""Fills a record's built-in keys from one page."""

from sitecrawler.article.authors import find_authors
from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.dates import find_published
from sitecrawler.article.hubs import hub_entries
from sitecrawler.article.images import article_images
from sitecrawler.article.language import find_language
from sitecrawler.article.links import as_links
from sitecrawler.article.metadata import own_nodes
from sitecrawler.article.site_names import site_names
from sitecrawler.article.surroundings import Surroundings
from sitecrawler.article.text import main_text
from sitecrawler.article.title import Title, find_title
from sitecrawler.page import Page, Text, join, parse
from sitecrawler.record import Record


def read_article(page: Page, clues: Clues = NO_CLUES, method: str = "auto") -> Record:
    """The record of a page that is known to be an article."""
    title = find_title(page, clues)
    return _article(page, title, main_text(page, title, clues, method), clues)


def read_page(page: Page, method: str = "auto") -> Record:
    """The record of one page with no model: an article, or a hub with its links."""
    title = find_title(page, NO_CLUES)
    body = main_text(page, title, NO_CLUES, method)
    article = _article(page, title, body, NO_CLUES)
    is_signed = bool(article.published or article.authors)
    if links := as_links(page, hub_entries(page, title.end if title else None, body, is_signed)):
        language = find_language(page, "\n".join(link["title"] for link in links))
        return Record(url=page.url, title=article.title, language=language, links=links, page_type="hub")
    return article


def _article(page: Page, title: Title | None, body: list[Text], clues: Clues) -> Record:
    text = join(body) or _declared_text(page)
    around = Surroundings(page, title, body)
    return Record(
        url=page.url,
        title=title.text if title else None,
        authors=find_authors(around, site_names(page, clues)),
        published=find_published(around),
        text=text or None,
        language=find_language(page, text),
        images=article_images(page, title.end if title else None, body),
        page_type="article",
    )


def _declared_text(page: Page) -> str:
    """A page that is drawn by script may still give its text to search engines, plain or as HTML."""
    bodies = (node.get("articleBody") for node in own_nodes(page))
    body = next((body for body in bodies if isinstance(body, str)), "")
    return join(parse(body if "</" in body else body.replace("\n", "<br>")).texts)
