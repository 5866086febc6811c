"""Reads a news page: its title, authors, date, text, language and images, or a hub's links."""

from sitecrawler.article.links import main_links
from sitecrawler.article.reader import read_article, read_page
from sitecrawler.article.text import TEXT_METHODS

__all__ = ["TEXT_METHODS", "main_links", "read_article", "read_page"]
