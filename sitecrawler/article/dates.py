"""When an article was published."""

from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.title import Title
from sitecrawler.page import Page, Text


def find_published(page: Page, title: Title | None, body: list[Text], clues: Clues = NO_CLUES) -> str | None:
    return page.meta.get("article:published_time")
