"""Who wrote an article."""

from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.title import Title
from sitecrawler.page import Page, Text


def find_authors(page: Page, title: Title | None, body: list[Text], clues: Clues = NO_CLUES) -> list[str]:
    return [author] if (author := page.meta.get("author")) else []
