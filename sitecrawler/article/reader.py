"""Fills a record's built-in keys from one page."""

from sitecrawler.article.authors import find_authors
from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.dates import Published, find_published
from sitecrawler.article.hubs import hub_entries
from sitecrawler.article.images import article_images
from sitecrawler.article.language import find_language
from sitecrawler.article.links import as_links
from sitecrawler.article.metadata import own_nodes
from sitecrawler.article.site_names import site_names
from sitecrawler.article.surroundings import Surroundings
from sitecrawler.article.text import main_text
from sitecrawler.article.title import find_title
from sitecrawler.page import Page, join, parse
from sitecrawler.record import RELATIVE_DATE, Record


def read_article(page: Page, clues: Clues = NO_CLUES, method: str = "auto") -> Record:
    """The record of a page that is known to be an article."""
    title = find_title(page, clues)
    around = Surroundings(page, title, main_text(page, title, clues, method))
    return _article(around, find_authors(around, site_names(page, clues)), find_published(around))


def read_page(page: Page, method: str = "auto") -> Record:
    """The record of one page with no model: an article, or a hub with its links."""
    title = find_title(page, NO_CLUES)
    around = Surroundings(page, title, main_text(page, title, NO_CLUES, method))
    authors, published = find_authors(around, site_names(page, NO_CLUES)), find_published(around)
    if links := as_links(
        page, hub_entries(page, around.headline_end, around.body, bool(authors or published.date))
    ):
        language = find_language(page, "\n".join(link["title"] for link in links))
        name = title.text if title else None
        return Record(url=page.url, title=name, language=language, links=links, page_type="hub")
    return _article(around, authors, published)


def _article(around: Surroundings, authors: list[str], published: Published) -> Record:
    page = around.page
    text = join(around.body) or _declared_text(page)
    return Record(
        url=page.url,
        title=around.title.text if around.title else None,
        authors=authors,
        published=published.date,
        text=text or None,
        language=find_language(page, text),
        images=article_images(page, around.headline_end, around.body),
        page_type="article",
        metadata={RELATIVE_DATE: published.relative} if published.relative else {},
    )


def _declared_text(page: Page) -> str:
    """A page that is drawn by script may still give its text to search engines, plain or as HTML."""
    bodies = (node.get("articleBody") for node in own_nodes(page))
    body = next((body for body in bodies if isinstance(body, str)), "")
    return join(parse(body if "</" in body else body.replace("\n", "<br>")).texts)
